/** Finds the engine's analysis that belongs to the position on the board, and turns it into arrows. */
import * as v from 'valibot';
import type { AnalysedLine } from '../../../arena/review/analyst.ts';
import { replay } from '../../../core/chess/game.ts';
import type { Position } from '../../../core/chess/position.ts';
import type { Arrow } from '../board/arrows.tsx';
import { stored } from '../storage.ts';
import { readNotes } from './attempts.ts';
import type { GameController } from './game-controller.ts';
import { gameOf, type Thinking } from './record.ts';
import { percentText } from './scores.ts';

/** Less likely moves would only clutter the board. */
const MIN_ARROW_PROBABILITY = 0.02;

export const showsThinking = stored('thinking', v.boolean(), true);

export interface Analysis {
  thinking: Thinking;
  /** The position that the engine analysed. */
  position: Position;
  /** How many plies the board's position lies after the analysed one. */
  age: number;
  /** The move that the engine then played. A search in progress has none. */
  played?: string;
}

/** The search under way, or else the last one before the position shown. */
export function analysisOf(controller: GameController): Analysis | undefined {
  const live = controller.isBrowsing.value ? undefined : controller.thinking.value;
  const shownPly = controller.shownPly.value;
  const moves = controller.moves.value.slice(0, shownPly);
  const ply = live ? shownPly : moves.findLastIndex((move) => move.thinking);
  const thinking = live ?? moves[ply]?.thinking;
  if (!thinking) return undefined;
  const position = replay(gameOf(controller.record.value, ply));
  return { thinking, position, age: shownPly - ply, played: moves[ply]?.move };
}

export function arrowsOf({ thinking: { lines, notes }, age, played }: Analysis): Arrow[] {
  if (age > 1) return [];
  const deliberation = readNotes(notes);
  const { attempts } = deliberation;
  if (attempts.length > 0) {
    // A rejected move may still be played: the model can propose it again, or it can be the best of the rejected.
    const chosen = played ?? deliberation.played?.move ?? attempts.find(({ verdict }) => verdict === 'accepted')?.move;
    const rejected = attempts.flatMap(({ move, verdict }) =>
      move && move !== chosen && verdict === 'rejected' ? [move] : [],
    );
    return [...new Set(rejected)].map((move) => ({ move, kind: 'rejected', weight: 0.35, label: '✕' }));
  }
  const likely = likelyArrows(lines);
  if (likely.length > 0 || age > 0 || lines.length === 0) return likely;
  return [{ move: lines[0].pv[0], kind: 'best', weight: 0.6 }];
}

export function likelyArrows(lines: readonly AnalysedLine[]): Arrow[] {
  return lines.flatMap(({ pv: [move], probability = 0 }): Arrow[] =>
    probability < MIN_ARROW_PROBABILITY
      ? []
      : [{ move, kind: 'likely', weight: probability, label: percentText(probability) }],
  );
}
