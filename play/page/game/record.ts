/** A game as the page keeps and saves it, and what follows from that. */
import * as v from 'valibot';
import { parseCoordinates } from '../../../core/chess/coordinates.ts';
import { type Game, replay } from '../../../core/chess/game.ts';
import { outcomeOf } from '../../../core/chess/outcome.ts';
import { BISHOP, type Color, colorName, KNIGHT, PAWN, QUEEN, ROOK, WHITE } from '../../../core/chess/pieces.ts';
import type { Position } from '../../../core/chess/position.ts';
import { makeSan } from '../../../core/chess/san.ts';
import type { Score } from '../../../core/engine.ts';
import { isLegal } from '../storage.ts';

export const ENGINE_PLAYER = v.object({
  engine: v.string(),
  /** A rating, or a step of the search's ladder: see levels.ts. Without it, full strength. */
  level: v.optional(v.number()),
  /** Those that differ from their defaults. */
  options: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
});
export type EnginePlayer = v.InferOutput<typeof ENGINE_PLAYER>;
/** `null` is the user. */
export type Player = EnginePlayer | null;

const THINKING = v.object({
  /** Best first. Scores are the mover's. */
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
  /** What the mover had left after it. */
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
  /** Gone from the mover's clock in this turn, before the clock was last stopped. */
  spentMs: v.number(),
  /** One that the board does not show: a resignation or a fallen flag. */
  ending: v.optional(ENDING),
  /** As YYYY-MM-DD. */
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
    const move = parseCoordinates(position, played.move);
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
  return rule && { result: '1/2-1/2', reason: `Draw by ${rule}` };
}

/** The mover's flag has fallen. That loses unless the opponent has a bare king. */
export function endingOnTime(position: Position): Ending {
  const opponent = position.side ^ 1;
  const hasForce = [PAWN, KNIGHT, BISHOP, ROOK, QUEEN].some((type) => position.count(opponent, type) > 0);
  return hasForce
    ? winFor(opponent, 'on time')
    : { result: '1/2-1/2', reason: 'Draw: time ran out against a bare king' };
}

/** The best line's score, from White's side. */
export function whiteScore(thinking: Thinking | undefined, mover: Color): Score | undefined {
  const score = thinking?.lines[0]?.score;
  return score && forWhite(score, mover);
}

export function forWhite(score: Score, mover: Color): Score {
  if (mover === WHITE) return score;
  return 'cp' in score ? { cp: 0 - score.cp } : { mate: 0 - score.mate };
}
