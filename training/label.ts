/** Gives each position of a dataset an engine's value, best move and move distribution. */
import type { Limits } from '../core/limits.ts';
import { type Transfer, type TransferSummary, transfer } from '../data/convert.ts';
import { type Cursor, readDataset, type Step } from '../data/dataset.ts';
import { keep, policyFromScores, type Sample } from '../data/sample.ts';
import type { UciClient } from '../protocol/client.ts';
import { runInOrder } from '../runtime/jobs.ts';
import { type Judge, judge, withEngines } from './judge.ts';

/** One engine labels about this many from a cleared hash table, so that no label depends on the concurrency. */
const SAMPLES_PER_JOB = 32;

export interface LabelSettings {
  teacher: Judge;
  limits: Limits;
  /** How many moves the distribution covers. With one there is none. */
  lines: number;
  /** Centipawns: see `policyFromScores`. */
  temperature: number;
  /** Keeps the move that the input has, such as a human's. */
  keepMove: boolean;
}

export interface LabelSummary extends TransferSummary {
  teacher: string;
  /** Fewer than were asked for, if the engine cannot report several. */
  lines: number;
}

interface Job {
  samples: Sample[];
  cursor: Cursor;
}

export function label(job: Transfer, settings: LabelSettings, concurrency: number): Promise<LabelSummary> {
  return withEngines(settings.teacher, concurrency, async (engines) => {
    const teacher = engines[0].name;
    const lines = engines[0].hasOption('MultiPV') ? settings.lines : 1;
    if (lines > 1) for (const engine of engines) engine.setOption('MultiPV', lines);
    const output = { ...job.output, policyMoves: job.output.policyMoves ?? (lines > 1 ? lines : undefined) };
    const summary = await transfer({ ...job, output }, [settings, teacher], async (writer) => {
      let cursor = writer.state;
      const jobs = jobsOf(readDataset(job.inputs, job.reading, cursor));
      for await (const done of runInOrder(jobs, engines, (next, idle) => runJob(next, idle, { ...settings, lines }))) {
        for (const sample of done.samples) writer.add(sample);
        cursor = done.cursor;
        if (writer.isCommitDue) await writer.commit(cursor);
        job.onProgress?.(writer.positions);
      }
      return cursor;
    });
    return { ...summary, teacher, lines };
  });
}

async function* jobsOf(steps: AsyncIterable<Step>): AsyncGenerator<Job> {
  let job: Job | undefined;
  for await (const { samples, cursor } of steps) {
    job ??= { samples: [], cursor };
    job.cursor = cursor;
    for (const sample of samples) job.samples.push(keep(sample));
    if (job.samples.length < SAMPLES_PER_JOB) continue;
    yield job;
    job = undefined;
  }
  if (job) yield job;
}

async function runJob(job: Job, engine: UciClient, settings: LabelSettings): Promise<Job> {
  await engine.newGame();
  for (const sample of job.samples) {
    const { move, score, lines } = await judge(engine, sample.position, settings.limits);
    sample.move = (settings.keepMove ? sample.move : undefined) ?? move;
    if (score !== undefined) Object.assign(sample, { score, value: undefined });
    if (settings.lines > 1 && lines.length > 0) sample.policy = policyFromScores(lines, settings.temperature);
  }
  return job;
}
