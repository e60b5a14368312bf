/** The board's sounds are short tones that the browser makes, so there is no file to load. */
import * as v from 'valibot';
import { stored } from '../storage.ts';

export const hasSound = stored('sound', v.boolean(), true, true);

/** Each sound is a few knocks, by their pitch in hertz. */
const KNOCKS = { move: [260], capture: [340, 220], check: [260, 520], end: [520, 390, 260] };
const KNOCK_SECONDS = 0.07;
const VOLUME = 0.25;

let audio: AudioContext | undefined;

export function playSound(sound: keyof typeof KNOCKS): void {
  // Until the user has touched the page, a browser would hold the sounds back and then play them all at once.
  if (!hasSound.peek() || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  for (const [at, frequency] of KNOCKS[sound].entries()) {
    const start = audio.currentTime + at * KNOCK_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { type: 'triangle', frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 100, start + KNOCK_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + KNOCK_SECONDS);
  }
}
