/** Where jobs run: on this machine, or on the workers of a queue. The same code does a job in either. */
import pLimit from 'p-limit';
import type { GenericSchema } from 'valibot';
import { Desk } from './desk.ts';
import type { Venue } from './seat.ts';

/** A job and its result are plain data, which survives JSON. A job may be run twice, so it has no other effect. */
export interface JobKind<Job, Result> {
  name: string;
  /** What a worker holds a job to. */
  schema: GenericSchema<unknown, Job>;
  run(job: Job, desk: Desk): Promise<Result>;
}

export interface Workplace {
  /** How many jobs to keep under way. */
  readonly size: number;
  /** Settles once for each call. */
  run<Job, Result>(kind: JobKind<Job, Result>, job: Job): Promise<Result>;
  /** Leaves no process or waiting job behind. The jobs under way fail. */
  close(): Promise<void>;
}

export function localWorkplace(size: number, venue: Venue): Workplace {
  const desks = Array.from({ length: size }, () => new Desk(venue));
  const idle = [...desks];
  const limit = pLimit(size);
  return {
    size,
    run: (kind, job) =>
      limit(async () => {
        const desk = idle.pop() as Desk;
        const result = await kind.run(job, desk).finally(() => idle.push(desk));
        // Closing fails an engine through no fault of its own, and that may pass for a result, such as a forfeit.
        desk.signal.throwIfAborted();
        return result;
      }),
    async close() {
      await Promise.all(desks.map((desk) => desk.close()));
    },
  };
}
