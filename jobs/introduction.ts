import * as v from 'valibot';
import { engineChoiceEntries } from './schemas.ts';
import { type EngineChoice, type Introduction, introduce } from './seat.ts';
import type { JobKind, Workplace } from './workplace.ts';

export const INTRODUCTION_JOB: JobKind<EngineChoice, Introduction> = {
  name: 'introduction',
  schema: v.strictObject(engineChoiceEntries),
  run: (choice, { venue, signal }) => introduce(choice, venue, signal),
};

/** As `introduce`, on a machine that will run the engine. */
export function introduceAt(workplace: Workplace, { engine, options }: EngineChoice): Promise<Introduction> {
  return workplace.run(INTRODUCTION_JOB, { engine, options });
}
