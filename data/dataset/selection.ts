/** Filters, samples and mirrors the positions of a dataset. */
import { gamePly } from '../../core/chess/game.ts';
import { BISHOP, BLACK, KNIGHT, QUEEN, ROOK, WHITE } from '../../core/chess/pieces.ts';
import { Position } from '../../core/chess/position.ts';
import { mirrorMove, mirrorSetup } from '../../core/encoding/mirror.ts';
import { Random } from '../../core/random.ts';
import { type Speed, speedOf } from '../table/time-control.ts';
import { isNamed } from './player-names.ts';
import { copySample, type Sample } from './sample.ts';

export const PHASES = ['opening', 'middlegame', 'endgame'] as const;
export type Phase = (typeof PHASES)[number];

export interface Selection {
  /** Both players must be rated within the bounds. */
  minRating?: number;
  maxRating?: number;
  /** Only the moves of the player with this name are kept. */
  player?: string;
  speeds?: readonly Speed[];
  phases?: readonly Phase[];
  /** Leaves out this many plies at the start of a game. */
  skipPlies?: number;
  /** This many positions are drawn at random from those of each game that pass the other filters. */
  positionsPerGame?: number;
  seed?: number;
  /** Mirrors positions with Black to move, so that White is always to move. */
  mirror?: boolean;
}

const NON_PAWN_TYPES = [KNIGHT, BISHOP, ROOK, QUEEN];
const MAX_ENDGAME_PIECES = 6;
const MIN_OPENING_PIECES = 11;
const LAST_OPENING_MOVE = 10;

export function phaseOf(position: Position): Phase {
  let nonPawnPieces = 0;
  for (const type of NON_PAWN_TYPES) nonPawnPieces += position.count(WHITE, type) + position.count(BLACK, type);
  if (nonPawnPieces <= MAX_ENDGAME_PIECES) return 'endgame';
  return nonPawnPieces >= MIN_OPENING_PIECES && position.fullmoveNumber <= LAST_OPENING_MOVE ? 'opening' : 'middlegame';
}

/** Returns `undefined` if every sample passes, so that the caller can skip the test. */
export function filterFor(selection: Selection): ((sample: Sample) => boolean) | undefined {
  const { minRating, maxRating, speeds, phases, skipPlies } = selection;
  const needsRating = (minRating ?? maxRating) !== undefined;
  const isPlayer = selection.player === undefined ? undefined : isNamed(selection.player);
  if (!needsRating && !speeds && !phases && !skipPlies && !isPlayer) return undefined;
  const isRated = (rating?: number): boolean =>
    rating !== undefined && rating >= (minRating ?? 0) && rating <= (maxRating ?? Infinity);
  return ({ position, whiteRating, blackRating, timeControl, player }) =>
    (!isPlayer || isPlayer(player)) &&
    (!needsRating || (isRated(whiteRating) && isRated(blackRating))) &&
    gamePly(position) >= (skipPlies ?? 0) &&
    (!speeds || speeds.includes(speedOf(timeControl))) &&
    (!phases || phases.includes(phaseOf(position)));
}

export function withWhiteToMove(sample: Sample): Sample {
  const { position, move, policy, result, whiteRating, blackRating } = sample;
  if (position.side === WHITE) return sample;
  return {
    ...sample,
    position: new Position().load(mirrorSetup(position)),
    move: move && mirrorMove(move),
    policy: policy?.map((entry) => ({ ...entry, move: mirrorMove(entry.move) })),
    result: result && -result,
    whiteRating: blackRating,
    blackRating: whiteRating,
  };
}

/** Draws positions uniformly from a game whose length is not known until it ends (reservoir sampling). */
export class GameReservoir {
  private readonly random: Random;
  private readonly drawn: { order: number; sample: Sample }[] = [];
  private offered = 0;

  constructor(
    readonly game: number,
    private readonly size: number,
    seed: number,
  ) {
    this.random = new Random(seed, game);
  }

  offer(sample: Sample): void {
    const order = this.offered++;
    const slot = order < this.size ? order : this.random.below(this.offered);
    if (slot < this.size) this.drawn[slot] = { order, sample: copySample(sample) };
  }

  /** The drawn samples, in the order in which they were played. */
  get samples(): Sample[] {
    return this.drawn.sort((a, b) => a.order - b.order).map(({ sample }) => sample);
  }
}
