/** A game as the page keeps and saves it, with its move list and its ending. */
import * as v from 'valibot';
import { canStillMate, isDeadPosition } from '../../../core/chess/dead-position.ts';
import { type Game, replay } from '../../../core/chess/game.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { type Color, colorName, WHITE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { makeSan } from '../../../core/chess/san.ts';
import { parseUci } from '../../../core/chess/uci-move.ts';
import type { Score } from '../../../core/engine.ts';
import { forWhite } from '../../../core/search/score.ts';
import { isLegal } from '../storage.ts';

export const ENGINE_PLAYER = v.object({
  engine: v.string(),
  /** A rating or a step of the ladder of depths, as levels.ts defines them. Full strength has no level. */
  level: v.optional(v.number()),
  /** The options whose values differ from their defaults. */
  options: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
});
export type EnginePlayer = v.InferOutput<typeof ENGINE_PLAYER>;
/** A player is an engine, or `null` for the user. */
export type Player = EnginePlayer | null;

const THINKING = v.object({
  /** The engine's lines, best first. Scores are from the view of the side that moved. */
  lines: v.array(
    v.object({
      pv: v.array(v.string()),
      score: v.union([v.object({ cp: v.number() }), v.object({ mate: v.number() })]),
      depth: v.number(),
      nodes: v.number(),
      probability: v.optional(v.number()),
    }),
  ),
  notes: v.array(v.string()),
});
export type Thinking = v.InferOutput<typeof THINKING>;

const PLAYED_MOVE = v.object({
  move: v.string(),
  thinking: v.optional(THINKING),
  /** The time that the mover had left after the move, increment included. */
  clockMs: v.optional(v.number()),
});
export type PlayedMove = v.InferOutput<typeof PLAYED_MOVE>;

const ENDING = v.object({ result: v.picklist(['1-0', '0-1', '1/2-1/2']), reason: v.string() });
export type Ending = v.InferOutput<typeof ENDING>;

const FIELDS = v.object({
  fen: v.string(),
  chess960: v.boolean(),
  moves: v.array(PLAYED_MOVE),
  players: v.tuple([v.nullable(ENGINE_PLAYER), v.nullable(ENGINE_PLAYER)]),
  timeControl: v.optional(v.object({ baseMs: v.number(), incrementMs: v.number() })),
  /** The time that the side to move had used in this turn when the clock was last stopped. */
  spentMs: v.number(),
  /** An ending that does not follow from the position: a resignation or a fallen flag. */
  ending: v.optional(ENDING),
  /** The day on which the game began, as YYYY-MM-DD. */
  date: v.string(),
});
export type GameRecord = v.InferOutput<typeof FIELDS>;
export const GAME_RECORD: v.GenericSchema<GameRecord> = v.pipe(
  FIELDS,
  v.check((record) => isLegal(gameOf(record))),
);

export function newRecord(game: Game, players: [Player, Player], timeControl?: GameRecord['timeControl']): GameRecord {
  const { fen, chess960 } = game;
  // Sweden writes dates as ISO does, and unlike toISOString this keeps to local time.
  const date = new Date().toLocaleDateString('sv');
  return { fen, chess960, moves: game.moves.map((move) => ({ move })), players, timeControl, spentMs: 0, date };
}

export function gameOf({ fen, chess960, moves }: GameRecord, plies = moves.length): Game {
  return { fen, chess960, moves: moves.slice(0, plies).map(({ move }) => move) };
}

export interface ListedMove extends PlayedMove {
  san: string;
  side: Color;
  number: number;
}

export function listMoves(record: GameRecord): ListedMove[] {
  const position = replay(gameOf(record, 0));
  return record.moves.map((played) => {
    const move = parseUci(position, played.move);
    const listed = { ...played, san: makeSan(position, move), side: position.side, number: position.fullmoveNumber };
    position.play(move);
    return listed;
  });
}

export function winFor(winner: Color, how: string): Ending {
  return { result: winner === WHITE ? '1-0' : '0-1', reason: `${colorName(winner)} wins ${how}` };
}

export function endingOnBoard(position: Position): Ending | undefined {
  const outcome = outcomeOf(position);
  if (outcome === 'checkmate') return winFor(position.side ^ 1, 'by checkmate');
  const rule = outcome === 'fifty moves' ? 'the fifty-move rule' : outcome;
  if (rule) return { result: '1/2-1/2', reason: `Draw by ${rule}` };
  return isDeadPosition(position) ? { result: '1/2-1/2', reason: 'Draw: neither side can mate' } : undefined;
}

/** The flag of the side to move has fallen. That loses only if the opponent could still mate (FIDE 6.9). */
export function endingOnTime(position: Position): Ending {
  const opponent = position.side ^ 1;
  return canStillMate(position, opponent)
    ? winFor(opponent, 'on time')
    : { result: '1/2-1/2', reason: `Draw: time ran out, but ${colorName(opponent)} cannot mate` };
}

export function resultText({ result }: Ending): string {
  return result.replaceAll('1/2', '½').replace('-', '–');
}

/** The best line's score, from White's side. */
export function whiteScore(thinking: Thinking | undefined, mover: Color): Score | undefined {
  const score = thinking?.lines[0]?.score;
  return score && forWhite(score, mover);
}
