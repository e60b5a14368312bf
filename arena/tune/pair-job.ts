/** Plays one opening with both colours, between two processes of one engine whose tuned options differ. */
import * as v from 'valibot';
import type { Game } from '../../core/chess/game.ts';
import type { JobKind } from '../../jobs/executor.ts';
import { game } from '../../jobs/schemas.ts';
import type { WorkerSlot } from '../../jobs/worker-slot.ts';
import type { GameRecord, GameRules } from '../match/game.ts';
import { playerSchema, rulesSchema } from '../match/game-job.ts';
import { playGame } from '../match/play-game.ts';
import type { NamedPlayer } from '../player.ts';

export interface PairJob {
  player: NamedPlayer;
  /** The plus player's options come first. It has White in the first game. */
  tuned: [Record<string, number>, Record<string, number>];
  opening: Game;
  rules: GameRules;
}

export type PairGame = Omit<GameRecord, 'moves'>;

const tunedOptions = v.record(v.string(), v.pipe(v.number(), v.safeInteger()));

export const PAIR_JOB: JobKind<PairJob, PairGame[]> = {
  name: 'tuning pair',
  schema: v.strictObject({
    player: playerSchema,
    tuned: v.strictTuple([tunedOptions, tunedOptions]),
    opening: game,
    rules: rulesSchema,
  }),
  run: playPair,
};

async function playPair({ player, tuned, opening, rules }: PairJob, slot: WorkerSlot): Promise<PairGame[]> {
  // These options are set after the engine has started, so the allowlist would not otherwise see them.
  for (const options of tuned) slot.launch.allowlist?.({ engine: player.engine, options });
  // The extra fields give each side its own process, which only a run that sets the same options will use again.
  const handles = await slot.acquire(tuned.map((options, side) => ({ ...player, side, sets: Object.keys(options) })));
  const games: PairGame[] = [];
  for (const index of [0, 1]) {
    const sides = [index, 1 - index];
    const { moves: _moves, ...ending } = await playGame(
      { index, opening, players: [player, player], rules },
      sides.map((side) => handles[side]),
      sides.map((side) => tuned[side]),
    );
    games.push(ending);
  }
  return games;
}
