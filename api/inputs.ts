/** Checks what a caller gives the library. Each function throws a `UserError` that names the fault. */
import { makeFen, START_FEN } from '../core/chess/fen.ts';
import { type Game, replay } from '../core/chess/game.ts';
import { type Move, NO_MOVE } from '../core/chess/move.ts';
import type { Position } from '../core/chess/position.ts';
import { parseSan } from '../core/chess/san.ts';
import { makeUci, parseUci } from '../core/chess/uci-move.ts';
import { quote, UserError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import type { ChessJsGame, GameInput, PositionInput, SearchOptions } from './types.ts';

/** The longest game that the rules allow has under 18,000 plies. */
const MAX_PLIES = 20_000;
const MOVE_NUMBER = /\b\d+\.+/g;

/** Each number has its name among the `Limits`, and its least value. A clock may have run out. */
const NUMBERS = {
  depth: ['depth', 1],
  nodes: ['nodes', 1],
  mate: ['mate', 1],
  movetime: ['moveTimeMs', 0],
  wtime: ['whiteTimeMs', -Infinity],
  btime: ['blackTimeMs', -Infinity],
  winc: ['whiteIncrementMs', 0],
  binc: ['blackIncrementMs', 0],
  movestogo: ['movesToGo', 0],
} as const;
const SEARCH_OPTIONS = [...Object.keys(NUMBERS), 'searchmoves', 'infinite', 'multipv', 'signal', 'onInfo'];

/** A misspelt field would otherwise be ignored in silence. */
export function checkFields(given: unknown, known: readonly string[], what: string): void {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw new UserError(`${what} must be an object, with some of ${known.join(', ')}`);
  }
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new UserError(`${what} may have ${known.join(', ')}, but not ${quote(unknown)}`);
}

function parseMove(position: Position, given: unknown): Move {
  const text = typeof given === 'string' ? given.trim() : '';
  const move = parseUci(position, text) || parseSan(position, text);
  if (move === NO_MOVE)
    throw new UserError(`illegal move ${quote(String(given), 20)} in position ${makeFen(position)}`);
  return move;
}

function listOf(moves: unknown, name: string): readonly unknown[] {
  const list = typeof moves === 'string' ? (moves.replace(MOVE_NUMBER, ' ').match(/[^\s,]+/g) ?? []) : moves;
  if (!Array.isArray(list)) throw new UserError(`${name} must be a list of moves`);
  if (list.length > MAX_PLIES) throw new UserError(`${name} may hold ${MAX_PLIES} moves at most`);
  return list;
}

function gameInputOf(given: PositionInput): GameInput {
  if (typeof given === 'string') return { fen: given };
  if (typeof given?.fen !== 'function') {
    checkFields(given, ['fen', 'moves', 'chess960'], 'a position');
    return given as GameInput;
  }
  const game = given as ChessJsGame;
  const history = game.history({ verbose: true });
  return { fen: history[0]?.before ?? game.fen(), moves: history.map(({ lan }) => lan) };
}

/** `usualVariant` tells whether a position that does not say is one of Chess960. */
export function gameOf(given: PositionInput, usualVariant: boolean): Game {
  const { fen = START_FEN, moves = [], chess960 = usualVariant } = gameInputOf(given);
  if (typeof fen !== 'string') throw new UserError('fen must be text');
  const position = replay({ fen, moves: [], chess960: Boolean(chess960) });
  const start = makeFen(position);
  const played = listOf(moves, 'moves').map((text) => {
    const move = parseMove(position, text);
    position.play(move);
    return makeUci(move, position.chess960);
  });
  return { fen: start, moves: played, chess960: position.chess960 };
}

export function limitsOf(given: SearchOptions, game: Game): Limits {
  checkFields(given, SEARCH_OPTIONS, "a search's options");
  const { searchmoves, infinite, signal, onInfo } = given;
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw new UserError('signal must be an AbortSignal');
  if (onInfo !== undefined && typeof onInfo !== 'function') throw new UserError('onInfo must be a function');
  const limits: Limits = infinite ? { infinite: true } : {};
  for (const [name, [field, least]] of Object.entries(NUMBERS)) {
    const value: unknown = given[name as keyof typeof NUMBERS];
    if (value === undefined) continue;
    if (typeof value !== 'number' || !Number.isSafeInteger(Math.round(value)) || value < least) {
      const range = least === -Infinity ? '' : ` of at least ${least}`;
      throw new UserError(
        `${name} takes a number${range}, not ${typeof value === 'string' ? quote(value) : String(value)}`,
      );
    }
    limits[field] = Math.round(value);
  }
  if (searchmoves !== undefined) {
    const position = replay(game);
    limits.searchMoves = listOf(searchmoves, 'searchmoves').map((text) =>
      makeUci(parseMove(position, text), game.chess960),
    );
    if (limits.searchMoves.length === 0) throw new UserError('searchmoves must hold at least one move');
  }
  return limits;
}

export function entriesOf(options: object): [name: string, value: string | number | boolean | URL][] {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new UserError("an engine's options must be an object, such as { Hash: 64 }");
  }
  return Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
}
