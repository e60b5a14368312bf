/** Where puzzles come from, and what solves one. */
import { historyOf } from '../arena/history.ts';
import { makeCoordinates, parseCoordinates } from '../core/chess/coordinates.ts';
import { type Game, gameFrom, replay } from '../core/chess/game.ts';
import type { Move } from '../core/chess/move.ts';
import { legalMoves } from '../core/chess/movegen.ts';
import { outcomeOf } from '../core/chess/outcome.ts';
import type { Position } from '../core/chess/position.ts';
import type { PlayedGame } from '../data/pgn-games.ts';
import type { Puzzle as PuzzleRow } from '../data/puzzles.ts';
import type { Puzzle } from './api.ts';

const MATE_IN_TWO_PLIES = 3;
const MAX_TITLE_LENGTH = 120;
const MAX_THEMES = 12;

function after<T>(position: Position, move: Move, look: () => T): T {
  position.play(move);
  const seen = look();
  position.undo();
  return seen;
}

function mates(position: Position, move: Move): boolean {
  return after(position, move, () => outcomeOf(position) === 'checkmate');
}

export function matingMove(position: Position): Move | undefined {
  return legalMoves(position).find((move) => mates(position, move));
}

/** Whether every reply to the move allows a mate. */
export function forcesMateInTwo(position: Position, move: Move): boolean {
  const allowsMate = (reply: Move): boolean => after(position, reply, () => matingMove(position) !== undefined);
  return after(position, move, () => !outcomeOf(position) && legalMoves(position).every(allowsMate));
}

function extended(game: Game, moves: readonly string[]): Game {
  return { ...game, moves: [...game.moves, ...moves] };
}

/** The position two moves before the mate, forced or not. `undefined` for a game that ends otherwise. */
export function puzzleOfGame({ position, tags }: PlayedGame): Puzzle | undefined {
  if (outcomeOf(position) !== 'checkmate') return undefined;
  const game = historyOf(position);
  if (game.moves.length < MATE_IN_TWO_PLIES) return undefined;
  const start = replay({ ...game, moves: game.moves.slice(0, -MATE_IN_TWO_PLIES - 1) });
  const players = ['White', 'Black'].map((side) => tags.get(side) || '?').join(' – ');
  return {
    game: extended(gameFrom(start), game.moves.slice(-MATE_IN_TWO_PLIES - 1, -MATE_IN_TWO_PLIES)),
    solution: game.moves.slice(-MATE_IN_TWO_PLIES),
    title: players === '? – ?' ? '' : players.slice(0, MAX_TITLE_LENGTH),
    themes: [],
  };
}

export function puzzleOfRow({ id = '', position, solution, rating, themes }: PuzzleRow): Puzzle {
  return {
    game: historyOf(position),
    solution: solution.map((move) => makeCoordinates(move, position.chess960)),
    title: id.slice(0, MAX_TITLE_LENGTH),
    rating,
    themes: themes.slice(0, MAX_THEMES).map((theme) => theme.slice(0, MAX_TITLE_LENGTH)),
  };
}

/** In how many moves the solution mates, if it does. */
export function mateLength(game: Game, solution: readonly string[]): number | undefined {
  const isMate = solution.length % 2 === 1 && outcomeOf(replay(extended(game, solution))) === 'checkmate';
  return isMate ? (solution.length + 1) / 2 : undefined;
}

/**
 * Judges the solver's move in `game`, where `expected` is the rest of the solution. A mate as quick as the solution's
 * is as good. Gives the line that now remains, from the opponent's reply on, or `undefined` for a wrong move.
 */
export function lineAfter(game: Game, expected: readonly string[], played: string): string[] | undefined {
  const position = replay(game);
  const move = parseCoordinates(position, played);
  if (mates(position, move)) return [];
  if (played === expected[0]) return expected.slice(1);
  const wantsMateInTwo = mateLength(game, expected) === 2;
  if (!wantsMateInTwo || !forcesMateInTwo(position, move)) return undefined;
  position.play(move);
  const [reply] = legalMoves(position);
  position.play(reply);
  return [reply, matingMove(position) as Move].map((each) => makeCoordinates(each, position.chess960));
}
