import * as v from 'valibot';
import type { JobKind } from '../../jobs/executor.ts';
import { count, game } from '../../jobs/schemas.ts';
import { playerEntries } from '../player.ts';
import type { GameJob, GameRecord } from './game.ts';
import { playGame } from './play-game.ts';

export const playerSchema = v.strictObject({
  ...playerEntries,
  timeControl: v.optional(v.strictObject({ baseMs: count, incrementMs: count, moves: v.optional(count) })),
});

const adjudication = v.strictObject({
  win: v.optional(v.strictObject({ cp: count, moves: count })),
  draw: v.optional(v.strictObject({ cp: count, moves: count, fromMove: count })),
  tablebases: v.optional(v.boolean()),
});

export const rulesSchema = v.strictObject({ maxPlies: count, timeMarginMs: count, adjudication });

export const GAME_JOB: JobKind<GameJob, GameRecord> = {
  name: 'game',
  schema: v.strictObject({
    index: count,
    opening: game,
    players: v.strictTuple([playerSchema, playerSchema]),
    rules: rulesSchema,
  }),
  run: async (job, slot) => playGame(job, await slot.acquire(job.players)),
};
