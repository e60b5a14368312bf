/** Sums reviewed moves up, for a side of one game and for many games. */
import { openingOf } from '../../core/chess/opening-name.ts';
import type { GameTree } from '../../core/chess/pgn-tree.ts';
import { parseResultText } from '../../core/chess/result.ts';
import { ratingOf } from '../../data/formats/pgn-fields.ts';
import { mean } from '../stats/elo.ts';
import { estimateRating } from './people.ts';
import type { GameReview, Mark, MoveReview, MoveSummary, Phase, RatingEstimate, Side, SideReview } from './types.ts';
import { accuracyOf } from './verdict.ts';

export const SIDES: readonly Side[] = ['white', 'black'];
const PHASES: readonly Phase[] = ['opening', 'middlegame', 'endgame'];

/** A review of many games says which sides of each it is about. */
export interface ReviewedGame extends GameReview {
  /** The file's first game is number 1. */
  number: number;
  sides: Side[];
}

/** A game counts once for each of its sides that is reviewed. */
export interface GamesSummary extends MoveSummary {
  games: number;
  /** This is the mean of the games' accuracies. */
  accuracy: number | null;
  /** The score is the points per finished game. */
  score: number | null;
}

export interface Overview extends GamesSummary {
  /** There is an estimate only for one player's games. */
  estimate: RatingEstimate | null;
  phases: (MoveSummary & { phase: Phase })[];
  /** The commonest opening comes first. Variations count with their opening, and each colour apart. */
  openings: (GamesSummary & { opening: string | null; side: Side })[];
}

function meanOrNull(values: readonly number[]): number | null {
  return values.length === 0 ? null : mean(values);
}

function summariseMoves(moves: readonly MoveReview[]): MoveSummary {
  const count = (wanted: Mark): number => moves.filter(({ mark }) => mark === wanted).length;
  return {
    moves: moves.length,
    meanLoss: meanOrNull(moves.map(({ loss }) => loss)) ?? 0,
    meanCentipawnLoss: meanOrNull(moves.map(({ centipawnLoss }) => centipawnLoss)) ?? 0,
    inaccuracies: count('inaccuracy'),
    mistakes: count('mistake'),
    blunders: count('blunder'),
  };
}

export function movesBy(sides: readonly Side[], moves: readonly MoveReview[]): MoveReview[] {
  return moves.filter(({ side }) => sides.includes(side));
}

/** Gives a tag's value, unless that says that the value is unknown. */
export function knownTag({ tags }: Pick<GameTree, 'tags'>, name: string): string | null {
  const value = tags.get(name)?.trim() ?? '';
  return /^[?.-]*$/.test(value) ? null : value;
}

export function summariseGame(tree: GameTree, moves: MoveReview[]): GameReview {
  const sideReview = (side: Side, tag: string): SideReview => ({
    name: knownTag(tree, tag),
    rating: ratingOf(tree.tags.get(`${tag}Elo`)) ?? null,
    accuracy: accuracyOf(moves, side),
    ...summariseMoves(movesBy([side], moves)),
    estimate: estimateRating(movesBy([side], moves).map(({ ratingEvidence }) => ratingEvidence)),
  });
  const game = { ...tree.root.game, moves: moves.map(({ move }) => move) };
  return {
    white: sideReview('white', 'White'),
    black: sideReview('black', 'Black'),
    opening: openingOf(game) ?? knownTag(tree, 'Opening'),
    result: tree.result,
    chess960: game.chess960,
    moves,
  };
}

type Seat = { game: ReviewedGame; side: Side };

function summariseSeats(seats: readonly Seat[]): GamesSummary {
  const points = seats.flatMap(({ game, side }) => {
    const result = parseResultText(game.result);
    return result === undefined ? [] : [(1 + (side === 'white' ? result : -result)) / 2];
  });
  return {
    games: seats.length,
    score: meanOrNull(points),
    accuracy: meanOrNull(seats.flatMap(({ game, side }) => game[side].accuracy ?? [])),
    ...summariseMoves(seats.flatMap(({ game, side }) => movesBy([side], game.moves))),
  };
}

export function overviewOf(games: readonly ReviewedGame[], isOnePlayer: boolean): Overview {
  const seats = games.flatMap((game) => game.sides.map((side) => ({ game, side })));
  const moves = games.flatMap((game) => movesBy(game.sides, game.moves));
  const familyOf = ({ game }: Seat): string | null => game.opening?.split(':')[0] ?? null;
  const groups = new Map<string, Seat[]>();
  for (const seat of seats) {
    const key = `${seat.side} ${familyOf(seat)}`;
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(seat);
  }
  return {
    ...summariseSeats(seats),
    estimate: isOnePlayer ? estimateRating(moves.map(({ ratingEvidence }) => ratingEvidence)) : null,
    phases: PHASES.map((phase) => ({ phase, ...summariseMoves(moves.filter((move) => move.phase === phase)) })),
    openings: [...groups.values()]
      .map((group) => ({ opening: familyOf(group[0]), side: group[0].side, ...summariseSeats(group) }))
      .sort((a, b) => b.games - a.games),
  };
}

/** Gives the mistakes and blunders, which are the errors worth a diagram or a puzzle. */
export function seriousErrors(moves: readonly MoveReview[]): MoveReview[] {
  return moves.filter(({ mark }) => mark === 'mistake' || mark === 'blunder');
}

/** Gives the `count` errors that lost most, in the order of the game. */
export function turningPoints(moves: readonly MoveReview[], count: number): MoveReview[] {
  const worstFirst = seriousErrors(moves).sort((a, b) => b.loss - a.loss);
  return worstFirst.slice(0, count).sort((a, b) => a.ply - b.ply);
}
