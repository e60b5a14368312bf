import type { JSX } from 'preact';
import { makeCoordinates } from '../../../core/chess/coordinates.ts';
import { NO_MOVE } from '../../../core/chess/move.ts';
import type { Position } from '../../../core/chess/position.ts';
import { parseSan } from '../../../core/chess/san.ts';
import { quote } from '../../../core/errors.ts';
import { sentence } from '../messages.ts';

/** Takes a move by name. It stays enabled between turns, so that it keeps the focus. */
export function MoveBox({ position, onMove }: { position: Position; onMove?(move: string): void }): JSX.Element {
  const submit = (input: HTMLInputElement): void => {
    const text = input.value.trim();
    // A small b is a pawn's file where it can be, and otherwise a bishop.
    const move = [text, sentence(text)].map((each) => parseSan(position, each)).find((each) => each !== NO_MOVE);
    if (onMove && move !== undefined) {
      input.value = '';
      input.setCustomValidity('');
      onMove(makeCoordinates(move, position.chess960));
    } else {
      input.setCustomValidity(onMove ? `${quote(text, 20)} is illegal or ambiguous here.` : 'It is not your move.');
      input.reportValidity();
    }
  };
  return (
    <input
      class="move-box"
      aria-label="Type a move"
      placeholder="Type a move"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      enterkeyhint="go"
      onInput={(event) => event.currentTarget.setCustomValidity('')}
      onKeyDown={(event) => event.key === 'Enter' && submit(event.currentTarget)}
    />
  );
}
