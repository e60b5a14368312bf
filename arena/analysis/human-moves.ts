/** Draws the moves of people from rated games, evenly by rating band. */
import { type Game, gamePly } from '../../core/chess/game.ts';
import { historyOf } from '../../core/chess/history.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import { UserError } from '../../core/errors.ts';
import { moverRating, type Timing } from '../../data/dataset/sample.ts';
import { readSamples } from '../../data/formats/registry.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import { type Speed, speedOf } from '../../data/table/time-control.ts';
import { type BandEdges, bandIndexOf, bandNames } from './rating-bands.ts';
import { Sampler } from './sampler.ts';

export interface MoveSelection {
  files: readonly string[];
  bands: BandEdges;
  /** At most this many moves are drawn from each band. */
  positions: number;
  skipPlies: number;
  speeds?: readonly Speed[];
  /** Moves that are known to have been made with fewer seconds on the clock are left out. */
  minClock: number;
  seed: number;
}

export interface HumanMove {
  game: Game;
  move: string;
  rating: number;
  timing?: Timing;
}

/** The moves come band by band, from the lowest. */
export async function drawHumanMoves(selection: MoveSelection, options: ReadOptions): Promise<HumanMove[]> {
  const { files, bands, positions, skipPlies, speeds, minClock, seed } = selection;
  const samplers = bandNames(bands).map(() => new Sampler<HumanMove>(positions, seed));
  for (const path of files) {
    for await (const sample of readSamples(path, options)) {
      const { position, move, timing } = sample;
      const rating = moverRating(sample);
      if (move === undefined || rating === undefined || gamePly(position) < skipPlies) continue;
      if (speeds?.includes(speedOf(sample.timeControl)) === false || (timing && timing.clock.ownMs < 1000 * minClock))
        continue;
      const describe = (): HumanMove => ({
        game: historyOf(position),
        move: makeUci(move, position.chess960),
        rating,
        timing,
      });
      samplers[bandIndexOf(rating, bands)].offer(position.keyLo, describe);
    }
  }
  const drawn = samplers.flatMap((sampler) => sampler.items());
  if (drawn.length === 0)
    throw new UserError(`${files.join(', ')} has no move by a rated player that the filters pass`);
  return drawn;
}
