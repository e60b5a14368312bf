/** Reads every kind of test suite into one kind of problem. */

import type { Game } from '../../core/chess/game.ts';
import { gamePly } from '../../core/chess/game.ts';
import { historyOf } from '../../core/chess/history.ts';
import type { Move } from '../../core/chess/move.ts';
import { countLegalMoves } from '../../core/chess/movegen.ts';
import type { Position } from '../../core/chess/position.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import { UserError } from '../../core/errors.ts';
import type { Sample } from '../../data/dataset/sample.ts';
import { moverRating } from '../../data/dataset/sample.ts';
import { csvEntries } from '../../data/formats/csv.ts';
import { type EpdRecord, epdEntries } from '../../data/formats/epd.ts';
import { isPuzzle, parsePuzzle } from '../../data/formats/puzzles.ts';
import { formatOf, sampleEntries } from '../../data/formats/registry.ts';
import { type Entry, type ReadOptions, readEntries } from '../../data/io/entries.ts';
import type { Row } from '../../data/table/columns.ts';
import { listOf, parseMove } from '../../data/table/fields.ts';
import { samplesOfRow } from '../../data/table/rows.ts';

/** A goal says which answers are right. Moves are in UCI notation. */
export type Goal =
  /** The move must be in `best`, unless that is empty, and not in `avoid`. Some suites give points for other moves. */
  | { kind: 'move'; best: string[]; avoid: string[]; points?: Record<string, number> }
  /** The engine must find every other move of the line, starting with the first. */
  | { kind: 'line'; moves: string[] }
  /** The engine must see a mate in this many moves or fewer. The number is negative if the side to move gets mated. */
  | { kind: 'mate'; moves: number }
  /** The engine must choose the move that was played in the game, good or bad. */
  | { kind: 'played'; move: string }
  /** The file gives no answer, so the engine must choose Stockfish's move. */
  | { kind: 'judge' };

export interface Problem {
  /** The id comes from the file, or else names the problem's line. */
  id: string;
  game: Game;
  goal: Goal;
  /** The rating is that of the puzzle, or of the human who moved. */
  rating?: number;
  themes: string[];
}

export interface ProblemOptions extends ReadOptions {
  /** This many plies are left out at the start of each game. */
  skipPlies: number;
  hasJudge: boolean;
}

const STS_ID = /^(STS.*?)[.\s]*\d+$/;

export async function* readProblems(path: string, options: ProblemOptions): AsyncGenerator<Problem> {
  const entries = problemEntries(path, { ...options, labels: ['move', 'puzzle', 'details'] });
  for await (const problems of readEntries(path, entries, options)) yield* problems;
}

async function* problemEntries(path: string, options: ProblemOptions): AsyncGenerator<Entry<Problem[]>> {
  async function* each<T>(entries: AsyncIterable<Entry<T>>, convert: (item: T, id: string) => Problem[]) {
    for await (const { line, read } of entries) {
      yield { line, read: () => convert(read(), `line ${line}`).map((problem) => checked(problem, options)) };
    }
  }
  switch (await formatOf(path)) {
    case 'epd':
      return yield* each(epdEntries(path, options), (record, id) => [fromEpd(record, id)]);
    case 'csv':
      return yield* each(csvEntries(path, options), (row, id) => fromRow(row, id, options));
    case 'pgn':
      return yield* each(sampleEntries(path, options), (samples, id) => fromGame(samples, id, options.skipPlies));
    default:
      return yield* each(sampleEntries(path, options), fromLabels);
  }
}

function checked(problem: Problem, { hasJudge }: ProblemOptions): Problem {
  if (problem.goal.kind !== 'judge' || hasJudge) return problem;
  throw new UserError('the position has no answer: give one, or let Stockfish choose with --judge');
}

function problemAt(position: Position, id: string, goal: Goal, more?: Partial<Problem>): Problem {
  if (countLegalMoves(position) === 0) throw new UserError('the side to move has no legal move');
  return { id, game: historyOf(position), goal, themes: [], ...more };
}

function uciMoves({ chess960 }: Position, moves: readonly Move[]): string[] {
  return moves.map((move) => makeUci(move, chess960));
}

function fromEpd(record: EpdRecord, lineId: string): Problem {
  const { position, bestMoves, avoidMoves, mateIn } = record;
  const id = record.id || lineId;
  if (bestMoves.length + avoidMoves.length > 0) {
    const [best, avoid] = [uciMoves(position, bestMoves), uciMoves(position, avoidMoves)];
    const themes = STS_ID.exec(id)?.slice(1) ?? [];
    return problemAt(position, id, { kind: 'move', best, avoid, points: stsPoints(record) }, { themes });
  }
  if (!mateIn) return problemAt(position, id, { kind: 'judge' });
  const theme = mateIn > 0 ? `mate in ${mateIn}` : `mated in ${-mateIn}`;
  return problemAt(position, id, { kind: 'mate', moves: mateIn }, { themes: [theme] });
}

/** The Strategic Test Suite scores several moves in a comment: `c0 "f5=10, Bf2=3"`. */
function stsPoints({ position, operations }: EpdRecord): Record<string, number> | undefined {
  const items = listOf(operations.get('c0'), 'c0').map((item) => /^(.+)=(\d+)$/.exec(item));
  if (items.length === 0 || !items.every((item) => item !== null)) return undefined;
  return Object.fromEntries(
    items.map(([, san, points]) => [makeUci(parseMove(position, san), position.chess960), Number(points)]),
  );
}

function fromRow(row: Row, lineId: string, options: ReadOptions): Problem[] {
  if (!isPuzzle(row)) return fromLabels(samplesOfRow(row, 0, options), lineId);
  const { id = lineId, position, solution, rating, themes } = parsePuzzle(row, options);
  return [problemAt(position, id, { kind: 'line', moves: uciMoves(position, solution) }, { rating, themes })];
}

function fromLabels(samples: Iterable<Sample>, id: string): Problem[] {
  return Array.from(samples, (sample) => {
    const { position, move } = sample;
    const goal: Goal =
      move === undefined ? { kind: 'judge' } : { kind: 'move', best: uciMoves(position, [move]), avoid: [] };
    return problemAt(position, id, goal, { rating: moverRating(sample) });
  });
}

function fromGame(samples: Iterable<Sample>, id: string, skipPlies: number): Problem[] {
  const problems: Problem[] = [];
  for (const sample of samples) {
    const { position, move } = sample;
    const ply = gamePly(position);
    if (move === undefined || ply < skipPlies) continue;
    const goal: Goal = { kind: 'played', move: makeUci(move, position.chess960) };
    problems.push(problemAt(position, `${id}, ply ${ply + 1}`, goal, { rating: moverRating(sample) }));
  }
  return problems;
}
