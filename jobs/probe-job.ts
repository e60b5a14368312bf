import * as v from 'valibot';
import { type EngineInfo, type EngineSpec, probeEngine } from './engine-handle.ts';
import type { Executor, JobKind } from './executor.ts';
import { engineSpecEntries } from './schemas.ts';

export const PROBE_JOB: JobKind<EngineSpec, EngineInfo> = {
  name: 'introduction',
  schema: v.strictObject(engineSpecEntries),
  run: (spec, { launch, signal }) => probeEngine(spec, launch, signal),
};

/** Runs `probeEngine` on one of the machines that will run the engine. */
export function probeOn(executor: Executor, { engine, options, folder }: EngineSpec): Promise<EngineInfo> {
  return executor.run(PROBE_JOB, { engine, options, folder });
}
