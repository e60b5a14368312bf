import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { parseFen, START_FEN } from '../../../core/chess/fen.ts';
import { type Game, gameFrom } from '../../../core/chess/game.ts';
import { NO_PIECE, parsePiece } from '../../../core/chess/pieces.ts';
import { fileOf, rankOf, squareName } from '../../../core/chess/squares.ts';
import { messageOf } from '../../../core/errors.ts';
import { sentence } from '../messages.ts';
import { Button } from '../widgets/buttons.tsx';
import { Choices } from '../widgets/choices.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { squareAt } from './geometry.ts';
import { pieceName } from './notation.ts';
import { PieceImage } from './pieces.tsx';

const EMPTY = '.';
const PALETTE = [...'KQRBNPkqrbnp'];
const RIGHTS = { K: 'White O-O', Q: 'White O-O-O', k: 'Black O-O', q: 'Black O-O-O' };
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

/** Gives the 64 letters of a FEN's first field in reading order, even if the FEN is half typed. */
function lettersOf(placement: string): string[] {
  const ranks = placement.split('/').map((rank) => rank.replace(/[1-8]/g, (gap) => EMPTY.repeat(Number(gap))));
  return Array.from(
    { length: 64 },
    (_, place) => PALETTE.find((letter) => letter === ranks[rankOf(place)]?.[fileOf(place)]) ?? EMPTY,
  );
}

function placementOf(letters: readonly string[]): string {
  return (letters.join('').match(/.{8}/g) ?? []).join('/').replace(/\.+/g, (gap) => String(gap.length));
}

interface EditorProps {
  fen: string;
  onDone(game: Game): void;
  onClose(): void;
}

/** The FEN in the text field is the editor's whole state, and each control rewrites a part of it. */
export function PositionEditor({ fen: firstFen, onDone, onClose }: EditorProps): JSX.Element {
  const [fen, setFen] = useState(firstFen);
  const [chosen, setChosen] = useState('P');
  const [focus, setFocus] = useState(0);
  const [fault, setFault] = useState('');
  const [placement, side = 'w', rights = '-'] = fen.trim().split(/\s+/);
  const letters = lettersOf(placement);

  const change = (text: string): void => {
    setFen(text);
    setFault('');
  };
  const rewrite = (newPlacement: string, newSide = side, newRights = rights): void =>
    change(`${newPlacement} ${newSide} ${newRights || '-'} - 0 1`);
  const place = (at: number, letter: string): void => rewrite(placementOf(letters.with(at, letter)));
  const toggleRight = (right: string): void =>
    rewrite(
      placement,
      side,
      Object.keys(RIGHTS)
        .filter((each) => rights.includes(each) !== (each === right))
        .join(''),
    );
  const onKeyDown = (event: KeyboardEvent, at: number): void => {
    const { key, currentTarget, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey) return;
    if (key in KEY_STEPS)
      ((currentTarget as Element).parentElement?.children[at + KEY_STEPS[key]] as HTMLElement)?.focus();
    else if (PALETTE.includes(key)) place(at, key);
    else if (key === 'Delete' || key === 'Backspace') place(at, EMPTY);
    else return;
    event.preventDefault();
  };
  const submit = (): boolean => {
    try {
      onDone(gameFrom(parseFen(fen)));
      return true;
    } catch (error) {
      setFault(sentence(messageOf(error)));
      return false;
    }
  };

  return (
    <Dialog title="Set up a position" action="Analyse" fault={fault} onSubmit={submit} onClose={onClose}>
      <div class="editor">
        <div class="editor-board">
          {letters.map((letter, at) => {
            const [square, piece] = [squareAt(at, false), parsePiece(letter)];
            return (
              <button
                key={at}
                type="button"
                class={(fileOf(square) + rankOf(square)) % 2 === 0 ? 'dark' : 'light'}
                tabIndex={at === focus ? 0 : -1}
                aria-label={`${squareName(square)}, ${piece === NO_PIECE ? 'empty' : pieceName(piece)}`}
                onFocus={() => setFocus(at)}
                onKeyDown={(event) => onKeyDown(event, at)}
                onClick={() => place(at, letter === chosen ? EMPTY : chosen)}
              >
                {piece !== NO_PIECE && <PieceImage piece={piece} />}
              </button>
            );
          })}
        </div>
        <div class="palette">
          {[...PALETTE, EMPTY].map((letter) => (
            <button
              key={letter}
              type="button"
              aria-label={letter === EMPTY ? 'Eraser' : sentence(pieceName(parsePiece(letter)))}
              aria-pressed={letter === chosen}
              onClick={() => setChosen(letter)}
            >
              {letter === EMPTY ? '✕' : <PieceImage piece={parsePiece(letter)} />}
            </button>
          ))}
        </div>
        <div class="row">
          <Choices
            legend="To move"
            choices={[
              ['w', 'White'],
              ['b', 'Black'],
            ]}
            value={side}
            onChange={(mover) => rewrite(placement, mover)}
          />
          <Button onClick={() => change(START_FEN)}>Reset</Button>
          <Button onClick={() => rewrite(placementOf(Array(64).fill(EMPTY)), side, '')}>Clear</Button>
        </div>
        <div class="rights">
          {Object.entries(RIGHTS).map(([right, label]) => (
            <label key={right}>
              <input type="checkbox" checked={rights.includes(right)} onChange={() => toggleRight(right)} /> {label}
            </label>
          ))}
        </div>
        <input
          class="fen"
          aria-label="FEN"
          spellcheck={false}
          value={fen}
          onInput={(event) => change(event.currentTarget.value)}
        />
      </div>
    </Dialog>
  );
}
