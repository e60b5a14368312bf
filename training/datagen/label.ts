/** Gives each position of a dataset an engine's value, best move and move distribution. */
import { gameFrom } from '../../core/chess/game.ts';
import type { FixedLimits } from '../../core/limits.ts';
import { MULTI_PV } from '../../core/standard-options.ts';
import { type Transfer, type TransferSummary, transfer } from '../../data/dataset/convert.ts';
import { type Cursor, readDataset, type Step } from '../../data/dataset/reader.ts';
import { copySample, policyFromScores, type Sample, type WeightedMove } from '../../data/dataset/sample.ts';
import { type DatasetWriter, labelsOf } from '../../data/dataset/writer.ts';
import type { EngineSpec } from '../../jobs/engine-handle.ts';
import type { Executor } from '../../jobs/executor.ts';
import { runInOrder } from '../../jobs/in-order.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import type { Analysis } from './analysis.ts';
import { LABEL_JOB } from './label-job.ts';

/** Each job labels about this many samples from a cleared hash table, so that no label depends on the concurrency. */
const SAMPLES_PER_JOB = 32;

export interface LabelSettings {
  teacher: EngineSpec;
  limits: FixedLimits;
  /** The distribution covers this many moves. With 1, no distribution is written. */
  lines: number;
  /** The temperature is in centipawns, as `policyFromScores` takes it. */
  temperature: number;
  /** If this is set, the input's move, such as a human's, is kept in place of the engine's. */
  keepMove: boolean;
}

export interface LabelSummary extends TransferSummary {
  teacher: string;
  /** This is 1 if the engine has no MultiPV option, however many lines were asked for. */
  lines: number;
}

interface Chunk {
  samples: Sample[];
  cursor: Cursor;
}

export async function label(job: Transfer, settings: LabelSettings, executor: Executor): Promise<LabelSummary> {
  const { engine, options } = settings.teacher;
  const { name, fingerprint, options: declared } = await probeOn(executor, settings.teacher);
  const hasLines = declared.some((option) => option.name.toLowerCase() === MULTI_PV.name.toLowerCase());
  const lines = hasLines ? settings.lines : 1;
  const teacher = { engine, name, options: lines > 1 ? { ...options, [MULTI_PV.name]: lines } : options };
  const labelChunk = async (chunk: Chunk): Promise<Chunk> => {
    const positions = chunk.samples.map(({ position }) => gameFrom(position));
    const analyses = await executor.run(LABEL_JOB, { teacher, limits: settings.limits, positions });
    for (const [at, sample] of chunk.samples.entries()) applyAnalysis(sample, analyses[at], { ...settings, lines });
    return chunk;
  };
  const { reading, output } = labelledTransfer(job, { ...settings, lines });
  const fill = async (writer: DatasetWriter<Cursor>): Promise<Cursor> => {
    let cursor = writer.state;
    const chunks = chunksOf(readDataset(job.inputs, reading, cursor));
    for await (const done of runInOrder(executor, chunks, labelChunk)) {
      for (const sample of done.samples) writer.add(sample);
      cursor = done.cursor;
      if (writer.isCommitDue) await writer.commit(cursor);
      job.onProgress?.(writer.positions);
    }
    return cursor;
  };
  const summary = await transfer({ ...job, output }, [settings, name], fill, { 'the engine': fingerprint });
  return { ...summary, teacher: name, lines };
}

/** Makes room in the output for the distributions, and reads none of the labels that the teacher replaces. */
export function labelledTransfer(job: Transfer, { lines, keepMove }: LabelSettings): Transfer {
  const output = { ...job.output, policyMoves: job.output.policyMoves ?? (lines > 1 ? lines : undefined) };
  const labels = labelsOf(output).filter((kind) => kind !== 'move' || keepMove);
  return { ...job, output, reading: { ...job.reading, labels, optionalLabels: ['score'] } };
}

async function* chunksOf(steps: AsyncIterable<Step>): AsyncGenerator<Chunk> {
  let chunk: Chunk | undefined;
  for await (const { samples, cursor } of steps) {
    chunk ??= { samples: [], cursor };
    chunk.cursor = cursor;
    for (const sample of samples) chunk.samples.push(copySample(sample));
    if (chunk.samples.length < SAMPLES_PER_JOB) continue;
    yield chunk;
    chunk = undefined;
  }
  if (chunk) yield chunk;
}

function applyAnalysis(sample: Sample, { move, score, lines }: Analysis, settings: LabelSettings): void {
  sample.move = (settings.keepMove ? sample.move : undefined) ?? move;
  if (score !== undefined) Object.assign(sample, { score, value: undefined });
  if (settings.lines > 1 && lines.length > 0)
    sample.policy = distributionOf(lines.slice(0, settings.lines), settings.temperature);
}

/** An engine that reports probabilities may give all its lines one score, so its probabilities take precedence. */
function distributionOf(lines: Analysis['lines'], temperature: number): WeightedMove[] {
  const given = lines.flatMap(({ move, probability }) => (probability === undefined ? [] : [{ move, probability }]));
  return given.length < lines.length ? policyFromScores(lines, temperature) : given;
}
