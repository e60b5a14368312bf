/** A game is reviewed in stretches. Each starts from an empty hash table, so any engine can take any of them. */

import { makeFen } from '../../core/chess/fen.ts';
import { type Game, gameFrom, replay } from '../../core/chess/game.ts';
import { NO_MOVE } from '../../core/chess/move.ts';
import type { MoveNode } from '../../core/chess/move-tree.ts';
import { FIFTY_MOVES_IN_PLIES, outcomeOf } from '../../core/chess/outcome.ts';
import type { GameTree } from '../../core/chess/pgn-tree.ts';
import { BISHOP, BLACK, KNIGHT, QUEEN, ROOK, WHITE } from '../../core/chess/pieces.ts';
import type { Position } from '../../core/chess/position.ts';
import { makeSan } from '../../core/chess/san.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import type { Clock } from '../../core/clock.ts';
import type { Score } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import type { FixedLimits } from '../../core/limits.ts';
import { flipFor } from '../../data/dataset/sample.ts';
import { clockIn, ratingOf, timeControlOf, timingAt } from '../../data/formats/pgn-fields.ts';
import { incrementOf } from '../../data/table/time-control.ts';
import { sum } from '../stats/elo.ts';
import type { AnalysedLine, Analyst } from './analyst.ts';
import { nearestRating, pollPeople, probabilityOf, RATINGS, ratingEvidence } from './people.ts';
import type { MoveReview, Phase } from './types.ts';
import { cappedCentipawns, chancesLost, chancesOf, markOf } from './verdict.ts';

export const DEFAULT_JUDGE = 'mlp';
export const DEFAULT_LIMITS = { nodes: 40_000 };
/** The longest game on record has 538 plies. */
export const MAX_PLIES = 2000;

const STRETCH_PLIES = 12;
/** A move that seems to lose this much is searched again, this many times as long or this many plies deeper. */
const RECHECK = { loss: 0.04, times: 3, plies: 2 };
const LINE_PLIES = 8;
const OPENING_MOVES = 12;
/** A phase has begun once both sides together have no more than this many knights, bishops, rooks and queens. */
const PHASE_PIECES = { middlegame: 10, endgame: 6 };

export interface Stretch {
  /** The game ends with the stretch's last move. */
  game: Game;
  /** Each move of the stretch was made by such a player. */
  movers: { rating: number; clock?: Clock }[];
  isLast: boolean;
}

export interface Analysts {
  judge: Analyst;
  limits: FixedLimits;
  people: Analyst;
}

/** A review covers the main line up to any null move. */
export function reviewedLine(root: MoveNode): MoveNode[] {
  const nodes = root.continuation;
  const end = nodes.findIndex(({ move }) => !move);
  return end < 0 ? nodes : nodes.slice(0, end);
}

/** `rating` takes the place of the ratings in the tags. */
export function stretchesOf({ root, tags }: GameTree, rating?: number): Stretch[] {
  const nodes = reviewedLine(root);
  if (nodes.length > MAX_PLIES) throw new UserError(`a review covers games of up to ${MAX_PLIES} plies`);
  const ratings = ['BlackElo', 'WhiteElo'].map((tag) => rating ?? ratingOf(tags.get(tag)) ?? RATINGS.usual);
  const clocks = nodes.map(({ comments }) => clockIn(comments.join(' ')));
  const increment = incrementOf(timeControlOf(tags.get('TimeControl')));
  const movers = nodes.map(({ ply }, at) => ({
    rating: nearestRating(ratings[ply % 2]),
    clock: timingAt(clocks, at, increment)?.clock,
  }));
  return Array.from({ length: Math.ceil(nodes.length / STRETCH_PLIES) }, (_, index) => {
    const end = Math.min(nodes.length, (index + 1) * STRETCH_PLIES);
    return {
      game: nodes[end - 1].game,
      movers: movers.slice(index * STRETCH_PLIES, end),
      isLast: end === nodes.length,
    };
  });
}

/** Gives the game before each move of the stretch, and then the game after the last. */
export function gamesOf({ game, movers }: Stretch): Game[] {
  const first = game.moves.length - movers.length;
  return Array.from({ length: movers.length + 1 }, (_, at) => ({ ...game, moves: game.moves.slice(0, first + at) }));
}

export async function reviewStretch(stretch: Stretch, { judge, limits, people }: Analysts): Promise<MoveReview[]> {
  const all = gamesOf(stretch);
  const played = stretch.game.moves.slice(-stretch.movers.length);
  const games = all.map((game, at) => (stretch.isLast && at === played.length ? game : withoutClaim(game)));
  const lines = await judgePositions(games, played, judge, limits);
  const reviews: MoveReview[] = [];
  for (const [at, { rating, clock }] of stretch.movers.entries()) {
    const [game, move] = [games[at], played[at]];
    const verdict = verdictOn(replay(all[at]), move, lines[at], lines[at + 1]);
    const moves = [move, verdict.best.move];
    const isAsked = outcomeOf(replay(game)) === undefined;
    const poll = isAsked ? await pollPeople(people, { game, rating, clock, moves }) : [];
    reviews.push({
      ...verdict,
      people: { rating, played: probabilityOf(move, poll), best: probabilityOf(verdict.best.move, poll) },
      ratingEvidence: isAsked ? await ratingEvidence(people, game, move, clock) : 0,
    });
  }
  return reviews;
}

/** Engines take a position for the end of the game if a draw can be claimed in it, but people may play on. */
export function withoutClaim(game: Game): Game {
  const position = replay(game);
  const outcome = outcomeOf(position);
  if (outcome !== 'repetition' && outcome !== 'fifty moves') return game;
  position.halfmoveClock = Math.min(position.halfmoveClock, FIFTY_MOVES_IN_PLIES - 1);
  return gameFrom(position);
}

/** Goes from the last position to the first, so that the hash table tells each search how the game went on. */
async function judgePositions(
  games: readonly Game[],
  played: readonly string[],
  judge: Analyst,
  limits: FixedLimits,
): Promise<AnalysedLine[]> {
  let isFresh = true;
  const judgeGame = async (game: Game, within: FixedLimits): Promise<AnalysedLine> => {
    const position = replay(game);
    const outcome = outcomeOf(position);
    if (outcome) return { pv: [], score: outcome === 'checkmate' ? { mate: 0 } : { cp: 0 } };
    const [line] = await judge({ game, limits: within, isFresh });
    isFresh = false;
    const pv = legalStart(position, line?.pv ?? []);
    if (pv.length === 0) throw new UserError('the judge gave no legal move with a score, so it cannot review');
    return { pv, score: line.score };
  };
  const lines: AnalysedLine[] = [];
  for (let at = played.length; at >= 0; at--) lines[at] = await judgeGame(games[at], limits);

  const rechecked = new Set<number>();
  const needsRecheck = (move: string, at: number): boolean =>
    !(rechecked.has(at) && rechecked.has(at + 1)) &&
    move !== lines[at].pv[0] &&
    chancesLost(lines[at].score, forLastMover(lines[at + 1].score)) >= RECHECK.loss;
  for (let at = played.findLastIndex(needsRecheck); at >= 0; at = played.findLastIndex(needsRecheck)) {
    const next = rechecked.has(at + 1) ? at : at + 1;
    rechecked.add(next);
    lines[next] = await judgeGame(games[next], longer(limits));
  }
  // A search that is stopped just after it has found a better move has no line for that move yet.
  for (const at of [...rechecked].filter((each) => lines[each].pv.length === 1)) {
    const after = { ...games[at], moves: [...games[at].moves, ...lines[at].pv] };
    lines[at].pv.push(...(await judgeGame(after, limits)).pv.slice(0, LINE_PLIES - 1));
  }
  return lines;
}

function longer({ depth, nodes, moveTimeMs }: FixedLimits): FixedLimits {
  return {
    depth: depth && depth + RECHECK.plies,
    nodes: nodes && nodes * RECHECK.times,
    moveTimeMs: moveTimeMs && moveTimeMs * RECHECK.times,
  };
}

/** Plays the line on `position` as far as it is legal, and returns that part. */
function legalStart(position: Position, pv: readonly string[]): string[] {
  const moves: string[] = [];
  for (const text of pv.slice(0, LINE_PLIES)) {
    const move = parseUci(position, text);
    if (move === NO_MOVE) break;
    moves.push(makeUci(move, position.chess960));
    position.play(move);
  }
  return moves;
}

/** Turns a score for the side to move into one for the side that has just moved, before its move. */
export function forLastMover(score: Score): Score {
  return 'cp' in score ? { cp: 0 - score.cp } : { mate: score.mate > 0 ? -score.mate : 1 - score.mate };
}

function phaseOf(position: Position): Phase {
  const pieces = sum(
    [KNIGHT, BISHOP, ROOK, QUEEN].map((type) => position.count(WHITE, type) + position.count(BLACK, type)),
  );
  if (pieces <= PHASE_PIECES.endgame) return 'endgame';
  return pieces <= PHASE_PIECES.middlegame || position.fullmoveNumber > OPENING_MOVES ? 'middlegame' : 'opening';
}

function verdictOn(
  position: Position,
  move: string,
  before: AnalysedLine,
  after: AnalysedLine,
): Omit<MoveReview, 'people' | 'ratingEvidence'> {
  const [bestMove = move] = before.pv;
  const reached = forLastMover(after.score);
  // If the judge's own move turns out worse than it thought, that is no fault of the player's.
  const best = bestMove === move ? reached : before.score;
  const forWhite = (score: Score): Score => flipFor(position, score);
  const sanOf = (text: string): string => makeSan(position, parseUci(position, text));
  return {
    ply: position.ply + 1,
    number: position.fullmoveNumber,
    side: position.side === WHITE ? 'white' : 'black',
    phase: phaseOf(position),
    fen: makeFen(position),
    move,
    san: sanOf(move),
    score: forWhite('cp' in after.score ? reached : { mate: 0 - after.score.mate }),
    chances: [chancesOf(forWhite(before.score)), chancesOf(forWhite(reached))],
    loss: chancesLost(best, reached),
    centipawnLoss: Math.max(0, cappedCentipawns(best) - cappedCentipawns(reached)),
    mark: markOf(best, reached),
    best: { move: bestMove, san: sanOf(bestMove), score: forWhite(before.score), pv: before.pv },
  };
}
