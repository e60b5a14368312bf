/** A game's job and its record are plain data, so that the game can be played on any worker. */
import type { Game } from '../../core/chess/game.ts';
import type { Color } from '../../core/chess/pieces.ts';
import type { Score } from '../../core/engine.ts';
import type { NamedPlayer } from '../player.ts';
import type { Adjudication } from './adjudication.ts';

export interface GameRules {
  /** A game is drawn after this many plies, including those of the opening. */
  maxPlies: number;
  /** A clock may run this far below zero without a loss on time. */
  timeMarginMs: number;
  adjudication: Adjudication;
}

export interface GameJob {
  /** Games are counted from 0. Games 2n and 2n + 1 are a pair, and player A has White in the even one. */
  index: number;
  opening: Game;
  /** White comes first. */
  players: [NamedPlayer, NamedPlayer];
  rules: GameRules;
}

export type GameResult = '1-0' | '0-1' | '1/2-1/2';

/** An engine can forfeit in these ways. A hang counts as a time forfeit, and a flood of output as a crash. */
export type Forfeit = 'time forfeit' | 'illegal move' | 'abandoned';

export interface Ending {
  result: GameResult;
  /** PGN's Termination tag takes this value, in the words that cutechess-cli and fastchess use. */
  termination: 'normal' | 'adjudication' | Forfeit;
  reason: string;
  /** The offender in a forfeit loses, unless its flag fell and the other side cannot mate. */
  offender?: Color;
  /** This is true if the game was drawn by `maxPlies`. */
  isCutShort?: boolean;
}

export interface PlayedMove {
  san: string;
  /** A book move has no search. The score is from the mover's view. */
  search?: { score?: Score; depth?: number; elapsedMs: number };
}

export interface GameRecord extends Ending {
  /** Each engine that started gives its `id name` here, White's first. */
  engineNames: string[];
  moves: PlayedMove[];
}

/** A game that is played on this machine tells of each move as it is made. */
export interface MoveEvent {
  job: GameJob;
  /** The move is in UCI notation, and its score is from the mover's view. */
  move: string;
  score?: Score;
  depth?: number;
  /** White's time comes first. A player may have no clock. */
  clocksMs: (number | undefined)[];
}
