import * as v from 'valibot';
import { type Game, replay } from '../core/chess/game.ts';
import type { FixedLimits } from '../core/limits.ts';
import { fixedLimits, game } from '../jobs/schemas.ts';
import type { JobKind } from '../jobs/workplace.ts';
import { type Opinion, opinionOf } from './opinion.ts';
import { seatTeacher, type Teacher, teacherSchema } from './teacher.ts';

export interface LabelJob {
  teacher: Teacher;
  limits: FixedLimits;
  positions: Game[];
}

export const LABEL_JOB: JobKind<LabelJob, Opinion[]> = {
  name: 'label',
  schema: v.strictObject({ teacher: teacherSchema, limits: fixedLimits, positions: v.array(game) }),
  async run({ teacher, limits, positions }, desk) {
    const engine = await seatTeacher(teacher, desk);
    const opinions: Opinion[] = [];
    for (const position of positions) opinions.push(await opinionOf(engine, replay(position), limits));
    return opinions;
  },
};
