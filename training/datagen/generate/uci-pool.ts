/** Runs a UCI engine as the teacher, on this machine or on a queue's workers. */
import * as v from 'valibot';
import type { OptionValues } from '../../../core/options.ts';
import { HASH, MULTI_PV } from '../../../core/standard-options.ts';
import { type EngineInfo, type EngineSpec, newPinnedGame, type PinnedSpec } from '../../../jobs/engine-handle.ts';
import type { Executor, JobKind } from '../../../jobs/executor.ts';
import { probeOn } from '../../../jobs/probe-job.ts';
import { count, fixedLimits, game, pinnedSpec } from '../../../jobs/schemas.ts';
import { type GamesToLabel, labelGames } from './games.ts';
import { LABEL_TARGETS } from './records.ts';
import type { TeacherPool } from './teacher-pool.ts';
import { type UciSearch, UciTeacher } from './uci-teacher.ts';

/** Shallow searches hardly use the hash table, and a small one clears quickly. */
const HASH_MB = 4;
const SHALLOW_SEARCHES_PER_JOB = 4000;
const DEEP_SEARCHES_PER_JOB = 200;

interface GenerateJob extends GamesToLabel, UciSearch {
  teacher: PinnedSpec;
}

const playedGame = v.strictObject({
  roots: v.array(v.strictObject({ fen: v.string(), played: count })),
  chess960: v.boolean(),
  result: v.optional(v.picklist([1, 0, -1])),
});

/** The result is training records, in base 64. */
export const GENERATE_JOB: JobKind<GenerateJob, string> = {
  name: 'generate',
  schema: v.strictObject({
    teacher: pinnedSpec,
    limits: fixedLimits,
    contempt: v.number(),
    label: v.picklist(LABEL_TARGETS),
    sample: v.optional(count),
    plies: count,
    randomMoves: v.number(),
    seed: count,
    firstGame: count,
    games: v.array(v.union([playedGame, v.strictObject({ start: v.optional(game) })])),
  }),
  async run(job, slot) {
    const [handle] = await slot.acquire([job.teacher]);
    const teacher = new UciTeacher(await newPinnedGame(handle), job);
    return (await labelGames(teacher, job)).toString('base64');
  },
};

/** The engine scores `lines` moves in each search, if it has MultiPV. */
export async function uciPool(
  executor: Executor,
  spec: EngineSpec,
  search: UciSearch,
  lines: number,
): Promise<TeacherPool> {
  const info = await probeOn(executor, spec);
  const { name, fingerprint } = info;
  const teacher = { engine: spec.engine, name, options: { ...usualOptions(info, lines), ...spec.options } };
  return {
    name,
    size: executor.size,
    questionsPerJob: search.limits.depth === 1 ? SHALLOW_SEARCHES_PER_JOB : DEEP_SEARCHES_PER_JOB,
    settings: [name, teacher.options, search],
    fingerprints: { 'the engine': fingerprint },
    label: async (job) => Buffer.from(await executor.run(GENERATE_JOB, { teacher, ...search, ...job }), 'base64'),
  };
}

/** Sets only the options that the engine has, within their ranges. */
function usualOptions({ options }: EngineInfo, lines: number): OptionValues {
  const wanted = { [MULTI_PV.name.toLowerCase()]: lines, [HASH.name.toLowerCase()]: HASH_MB };
  const values = options.flatMap((option) => {
    const name = option.name.toLowerCase();
    if (!Object.hasOwn(wanted, name) || option.type !== 'spin') return [];
    return [[option.name, Math.max(option.min, Math.min(option.max, wanted[name]))]];
  });
  return Object.fromEntries(values);
}
