/** The engine that labels, wherever it runs. */
import * as v from 'valibot';
import { UserError } from '../core/errors.ts';
import type { Desk } from '../jobs/desk.ts';
import { engineChoiceEntries } from '../jobs/schemas.ts';
import type { EngineChoice } from '../jobs/seat.ts';
import type { UciClient } from '../protocol/client.ts';

export interface Teacher extends EngineChoice {
  /** The `id name` that it gave when the run began. */
  name: string;
}

export const teacherSchema = v.strictObject({ ...engineChoiceEntries, name: v.string() });

/** With a cleared hash table, so that no label depends on which jobs came before. */
export async function seatTeacher(teacher: Teacher, desk: Desk): Promise<UciClient> {
  const [seat] = await desk.seat([teacher]);
  const client = await seat.newGame();
  if (client.name === teacher.name) return client;
  throw new UserError(`its ${teacher.engine} is ${client.name}, and the other labels are by ${teacher.name}`);
}
