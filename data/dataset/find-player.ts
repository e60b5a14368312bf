import { quote, UserError } from '../../core/errors.ts';
import { isNamed } from './player-names.ts';
import { readDataset } from './reader.ts';
import { moverRating } from './sample.ts';

const NAMES_SUGGESTED = 5;

export interface PlayerRecord {
  moves: number;
  /** The mean covers the player's rated moves, if there are any. */
  rating?: number;
}

/** Throws a `UserError` that lists the commonest names if the files have no move by the player. */
export async function findPlayer(files: readonly string[], name: string): Promise<PlayerRecord> {
  const isPlayer = isNamed(name);
  const others = new Map<string, number>();
  let [moves, ratedMoves, ratingSum] = [0, 0, 0];
  for await (const { samples } of readDataset(files, { onSkip: () => {} })) {
    for (const sample of samples) {
      const { player } = sample;
      if (isPlayer(player)) {
        moves++;
        ratedMoves += Number(moverRating(sample) !== undefined);
        ratingSum += moverRating(sample) ?? 0;
      } else if (moves === 0 && player && player !== '?') others.set(player, (others.get(player) ?? 0) + 1);
    }
  }
  if (moves > 0) return { moves, rating: ratedMoves > 0 ? Math.round(ratingSum / ratedMoves) : undefined };
  const commonest = [...others].sort(([, a], [, b]) => b - a).slice(0, NAMES_SUGGESTED);
  const hint =
    commonest.length > 0
      ? `the commonest names are ${commonest.map(([other]) => quote(other)).join(', ')}`
      : "only a PGN's White and Black tags name players, and there are none";
  throw new UserError(`no move in ${files.join(', ')} is by ${quote(name)}: ${hint}`);
}
