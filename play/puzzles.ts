/** Makes puzzles from games and from rows of a table, and judges a solver's moves. */

import { type Game, gameFrom, replay } from '../core/chess/game.ts';
import { historyOf } from '../core/chess/history.ts';
import { outcomeOf } from '../core/chess/outcome.ts';
import type { ReplayedGame } from '../core/chess/pgn-replay.ts';
import { WHITE } from '../core/chess/pieces.ts';
import { makeUci, parseUci } from '../core/chess/uci-move.ts';
import type { Puzzle as PuzzleRow } from '../data/formats/puzzles.ts';
import type { Puzzle } from './api.ts';
import { forcesMate, MAX_MATE_MOVES, mateLine, shortestMate } from './mate-search.ts';

const MATE_IN_TWO_PLIES = 3;
/** More plies than this after a FEN are a game from a set position, such as one from an opening book. */
const MAX_LINE_PLIES = 40;
/** The same limit where a TimeControl tag suggests that the moves were played and not composed. */
const MAX_PLAYED_LINE_PLIES = 15;
/** Matches the FEN of the usual start and of each start of Chess960. */
const START_POSITION = /^\w{8}\/p{8}\/8\/8\/8\/8\/P{8}\/\w{8} w/;
/**
 * A search for mate in 3 can take half a second, which is too long for each puzzle of a file. Reading therefore looks
 * only this far, and the page searches further as it shows a puzzle.
 */
const MAX_MATE_MOVES_ON_READING = 2;
const MAX_TITLE_LENGTH = 120;
const MAX_THEMES = 12;

function extended(game: Game, moves: readonly string[]): Game {
  return { ...game, moves: [...game.moves, ...moves] };
}

function titleOf(tags: ReplayedGame['tags']): string {
  const known = (...names: string[]): string[] =>
    names.map((name) => tags.get(name)?.trim() ?? '').filter((value) => !/^[?-]*$/.test(value));
  const [event = '', chapter = ''] = ['Event', 'ChapterName'].map((name) => known(name)[0]);
  const parts = [event, event.includes(chapter) ? '' : chapter, known('White', 'Black').join(' – ')];
  return parts.filter(Boolean).join(' · ').slice(0, MAX_TITLE_LENGTH);
}

/** How many of the game's moves come before the solver's first, or `undefined` if the game gives no puzzle. */
function pliesBeforeSolution({ position, tags, result }: ReplayedGame, { fen, moves }: Game): number | undefined {
  const isMate = outcomeOf(position) === 'checkmate';
  const wasPlayed = (tags.get('TimeControl') ?? '?') !== '?';
  const isLine =
    tags.has('FEN') &&
    !START_POSITION.test(fen) &&
    moves.length <= (wasPlayed ? MAX_PLAYED_LINE_PLIES : MAX_LINE_PLIES);
  if (moves.length === 0) return undefined;
  if (!isLine) return isMate && moves.length >= MATE_IN_TWO_PLIES ? moves.length - MATE_IN_TWO_PLIES : undefined;
  // A line that the second player wins opens with the mistake that sets the puzzle, as Lichess's do.
  const lastMoverWins = isMate || result === (position.side === WHITE ? -1 : 1);
  return moves.length % 2 === 0 && lastMoverWins ? 1 : 0;
}

/** A FEN with its line is a puzzle as it stands. A whole game gives one if it ends in mate: the last two moves. */
export function puzzleOfGame(played: ReplayedGame): Puzzle | undefined {
  const game = historyOf(played.position);
  const plies = pliesBeforeSolution(played, game);
  if (plies === undefined) return undefined;
  const firstShown = Math.max(0, plies - 1);
  const start = replay({ ...game, moves: game.moves.slice(0, firstShown) });
  return withShortestMate({
    game: extended(gameFrom(start), game.moves.slice(firstShown, plies)),
    solution: game.moves.slice(plies),
    title: titleOf(played.tags),
    themes: [],
  });
}

export function puzzleOfRow({ id = '', title, position, solution, rating, themes }: PuzzleRow): Puzzle {
  return withShortestMate({
    game: historyOf(position),
    solution: solution.map((move) => makeUci(move, position.chess960)),
    title: (title ?? id).slice(0, MAX_TITLE_LENGTH),
    rating,
    themes: themes.slice(0, MAX_THEMES).map((theme) => theme.slice(0, MAX_TITLE_LENGTH)),
  });
}

/** In how many moves the solution mates, if it does. */
export function mateLength(game: Game, solution: readonly string[]): number | undefined {
  const isMate = solution.length % 2 === 1 && outcomeOf(replay(extended(game, solution))) === 'checkmate';
  return isMate ? (solution.length + 1) / 2 : undefined;
}

/** Whether the solution mates only because of a poor defence. A mate too long to search is taken on trust. */
export function isUnforcedMate({ game, solution }: Puzzle): boolean {
  const moves = mateLength(game, solution);
  if (moves === undefined || moves > MAX_MATE_MOVES) return false;
  const position = replay(game);
  return !forcesMate(position, parseUci(position, solution[0]), moves);
}

/** Replaces a mating solution by a shorter mate, or by a forced one of the same length if it is not forced itself. */
export function withShortestMate(puzzle: Puzzle, maxMoves = MAX_MATE_MOVES_ON_READING): Puzzle {
  const moves = mateLength(puzzle.game, puzzle.solution);
  if (moves === undefined) return puzzle;
  const isSound = moves <= maxMoves && !isUnforcedMate(puzzle);
  const line = shortestMate(replay(puzzle.game), isSound ? moves - 1 : Math.min(moves, maxMoves));
  return line ? { ...puzzle, solution: line } : puzzle;
}

/**
 * Judges the solver's move in `game`, where `expected` is the rest of the solution. A mate as quick as the solution's
 * is as good. Gives the line that now remains, from the opponent's reply on, or `undefined` for a wrong move.
 */
export function lineAfter(game: Game, expected: readonly string[], played: string): string[] | undefined {
  const position = replay(game);
  const move = parseUci(position, played);
  if (forcesMate(position, move, 1)) return [];
  if (played === expected[0]) return expected.slice(1);
  const moves = Math.min(MAX_MATE_MOVES, mateLength(game, expected) ?? 1);
  return forcesMate(position, move, moves) ? mateLine(position, move, moves).slice(1) : undefined;
}
