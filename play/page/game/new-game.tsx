import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import * as v from 'valibot';
import { BUILT_IN_BOOK } from '../../../arena/match/built-in-book.ts';
import { NAMED_OPENINGS } from '../../../core/chess/named-openings.ts';
import { BLACK, type Color, WHITE } from '../../../core/chess/pieces.ts';
import { messageOf, UserError } from '../../../core/errors.ts';
import { sentence } from '../messages.ts';
import { stored } from '../storage.ts';
import { FileButton } from '../widgets/buttons.tsx';
import { Choices } from '../widgets/choices.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { EngineForm } from './engine-form.tsx';
import type { GameSession } from './game-session.ts';
import { defaultPlayer } from './levels.ts';
import { OpeningPicker } from './opening-picker.tsx';
import { parseStart } from './pgn.ts';
import { type EnginePlayer, type GameRecord, newRecord, type Player } from './record.ts';

/** Each clock is the minutes for the game plus the seconds added for each move. */
const CLOCKS = ['None', '1+0', '3+2', '5+3', '10+5', '30+0'];
const SIDES = [
  [WHITE, 'White'],
  [undefined, 'Random'],
  [BLACK, 'Black'],
] as const;
/** Only a file's first game is used, so no more of the file than this is read. */
const MAX_PGN_BYTES = 256 * 1024;

const [FIRST_OPENING] = NAMED_OPENINGS.keys();

const START = v.object({
  origin: v.picklist(['usual', 'opening', 'named', 'text']),
  text: v.string(),
  name: v.optional(v.string()),
});
type Start = v.InferOutput<typeof START>;
/** The start last chosen in each view, with the FEN or PGN as it was typed, even if it was faulty. */
const STARTS = {
  play: stored<Start>('play-start', START, { origin: 'usual', text: '' }),
  watch: stored<Start>('watch-start', START, { origin: 'opening', text: '' }),
};

function timeControlOf(clock: string): GameRecord['timeControl'] {
  const [minutes, seconds] = clock.split('+').map(Number);
  return clock === CLOCKS[0] ? undefined : { baseMs: 60_000 * minutes, incrementMs: 1000 * seconds };
}

/** Unlike `Blob.text`, a `FileReader` heeds the byte order mark of UTF-16. */
function readText(blob: Blob): Promise<string> {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
}

function randomOpening(): string {
  return BUILT_IN_BOOK[Math.floor(Math.random() * BUILT_IN_BOOK.length)];
}

/** The form starts from the settings of the game on the board. In the Watch view both players are engines. */
export function NewGame({ session, onClose }: { session: GameSession; onClose(): void }): JSX.Element {
  const { controller } = session;
  const { engines } = controller.backend;
  const last = controller.record.peek();
  const isWatched = !last.players.includes(null);
  const [bots, setBots] = useState<EnginePlayer[]>(() =>
    last.players
      .filter((bot) => bot !== null)
      .map((bot) => (controller.descriptorFor(bot) ? bot : defaultPlayer(engines[0]))),
  );
  const [side, setSide] = useState<Color | undefined>(controller.userSide);
  const [clock, setClock] = useState(
    CLOCKS.find((each) => timeControlOf(each)?.baseMs === last.timeControl?.baseMs) ?? CLOCKS[0],
  );
  const start = STARTS[session.view];
  const { origin, text, name = FIRST_OPENING } = start.value;
  const startFields = useRef<HTMLDivElement>(null);
  const [fault, setFault] = useState('');

  const changeStart = (change: Partial<Start>): void => {
    start.value = { ...start.value, ...change };
    setFault('');
  };
  useLayoutEffect(() => void startFields.current?.scrollIntoView({ block: 'nearest' }), [origin, fault]);

  const begin = (): boolean => {
    const players: Player[] = [...bots];
    if (!isWatched) players.splice(side ?? Math.round(Math.random()), 0, null);
    try {
      const line = { usual: '', opening: randomOpening(), named: NAMED_OPENINGS.get(name), text }[origin];
      if (line === undefined) throw new UserError('choose an opening from the list');
      const game = parseStart(line);
      session.start(newRecord(game, [players[WHITE], players[BLACK]], timeControlOf(clock)));
      return true;
    } catch (error) {
      setFault(sentence(messageOf(error)));
      return false;
    }
  };

  return (
    <Dialog title="New game" action="Start" fault={fault} onSubmit={begin} onClose={onClose}>
      <div class="engine-forms">
        {bots.map((bot, index) => {
          const legend = isWatched ? ['White', 'Black'][index] : 'Opponent';
          const onChange = (player: EnginePlayer): void => setBots(bots.with(index, player));
          return <EngineForm key={legend} player={bot} {...{ legend, engines, onChange }} />;
        })}
      </div>
      {!isWatched && <Choices legend="Your colour" choices={SIDES} value={side} onChange={setSide} />}
      <Choices legend="Clock" choices={CLOCKS.map((each) => [each, each])} value={clock} onChange={setClock} />
      <Choices<typeof origin>
        legend="Start from"
        choices={[
          ['usual', 'Move one'],
          ['opening', 'Random opening'],
          ['named', 'Named opening'],
          ['text', 'FEN or PGN'],
        ]}
        value={origin}
        onChange={(chosen) => changeStart({ origin: chosen })}
      />
      {origin === 'named' && (
        <div ref={startFields}>
          <OpeningPicker name={name} onChange={(chosen) => changeStart({ name: chosen })} />
        </div>
      )}
      {origin === 'text' && (
        <div ref={startFields} class="start-text">
          <textarea
            aria-invalid={fault !== ''}
            aria-label="A FEN, or a game in PGN"
            placeholder="Paste a FEN, or a game in PGN"
            rows={3}
            required
            spellcheck={false}
            value={text}
            onInput={(event) => changeStart({ text: event.currentTarget.value })}
          />
          <FileButton
            accept=".pgn,.fen,.txt"
            onFile={async (file) => changeStart({ text: await readText(file.slice(0, MAX_PGN_BYTES)) })}
          >
            Open a file
          </FileButton>
        </div>
      )}
    </Dialog>
  );
}
