/** Gives each position of a dataset an Lc0 network's value and move distribution. It runs here, in batches. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { takesLc0Input } from '../../core/adapter/layout.ts';
import type { Move } from '../../core/chess/move.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import type { Evaluation } from '../../core/evaluation/batch-evaluator.ts';
import { unpackToOnnx } from '../../core/lc0/unpack.ts';
import { loadModel } from '../../core/onnx/model-file.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { type Transfer, transfer } from '../../data/dataset/convert.ts';
import { type Cursor, readDataset } from '../../data/dataset/reader.ts';
import { copySample, MATE_SCORE, type Sample } from '../../data/dataset/sample.ts';
import type { DatasetWriter } from '../../data/dataset/writer.ts';
import { openPolicyModel } from '../../engines/policy/model.ts';
import { MODEL } from '../../engines/policy/options.ts';
import { nodeHost } from '../../runtime/node/host.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { checkRegularFile } from '../../runtime/os/regular-file.ts';
import { type LabelSettings, type LabelSummary, labelledTransfer } from './label.ts';

/** All batches but the last have one size, since cuDNN plans its convolutions anew whenever the size changes. */
const CPU_BATCH_SIZE = 64;
const GPU_BATCH_SIZE = 512;

interface Entry {
  sample: Sample;
  moves: Move[];
  /** A position where the game is over has no evaluation. */
  evaluation?: Evaluation;
}

/** A file that cannot be read is left to the engine, which names the fault. */
export async function isLc0Network(path: string): Promise<boolean> {
  try {
    await checkRegularFile(path);
    return takesLc0Input(readOnnx(await unpackToOnnx(await readFile(path))));
  } catch {
    return false;
  }
}

/** `options` are the policy engine's. Unlike a UCI teacher, the network sees the moves that led to each position. */
export async function labelByNetwork(
  job: Transfer,
  settings: LabelSettings,
  options: OptionValues,
  notify: (text: string) => void,
): Promise<LabelSummary> {
  const { lines, keepMove } = settings;
  const path = optionValue(options, MODEL);
  const host = nodeHost(notify);
  const { evaluator, network } = await loadModel(host, path, path, (bytes) => openPolicyModel(bytes, host, options));
  const batchSize = network.device === 'cpu' ? CPU_BATCH_SIZE : GPU_BATCH_SIZE;
  const { reading, output } = labelledTransfer(job, settings);
  const fill = async (writer: DatasetWriter<Cursor>): Promise<Cursor> => {
    let cursor = writer.state;
    const batch: Entry[] = [];
    // A run can be resumed only between two steps, so a step is written once all of it has been evaluated.
    const wholeSteps: { entries: Entry[]; cursor: Cursor }[] = [];
    const flush = async (): Promise<void> => {
      const evaluations = await evaluator.run();
      for (const [at, entry] of batch.splice(0).entries()) entry.evaluation = evaluations[at];
      for (const step of wholeSteps.splice(0)) {
        for (const entry of step.entries) writer.add(labelled(entry, settings));
        cursor = step.cursor;
      }
      if (writer.isCommitDue) await writer.commit(cursor);
      job.onProgress?.(writer.positions);
    };
    for await (const step of readDataset(job.inputs, reading, cursor)) {
      const entries: Entry[] = [];
      for (const sample of step.samples) {
        const entry = { sample: copySample(sample), moves: legalMoves(sample.position) };
        entries.push(entry);
        if (entry.moves.length === 0) continue;
        evaluator.add(sample.position, entry);
        if (batch.push(entry) === batchSize) await flush();
      }
      wholeSteps.push({ entries, cursor: step.cursor });
    }
    await flush();
    return cursor;
  };
  try {
    const fingerprints = { 'the network': await fingerprintFiles([path]) };
    const summary = await transfer({ ...job, output }, ['network', lines, keepMove], fill, fingerprints);
    return { ...summary, teacher: basename(path), lines };
  } finally {
    await network.close();
  }
}

function labelled({ sample, moves, evaluation }: Entry, settings: LabelSettings): Sample {
  if (!evaluation)
    return { ...sample, move: undefined, value: undefined, score: sample.position.inCheck ? -MATE_SCORE : 0 };
  const { value, priors = [] } = evaluation;
  const ranked = moves
    .map((move, at) => ({ move, probability: priors[at] }))
    .sort((a, b) => b.probability - a.probability);
  return {
    ...sample,
    ...(value !== undefined && { value, score: undefined }),
    ...(settings.lines > 1 && { policy: ranked.slice(0, settings.lines) }),
    move: (settings.keepMove ? sample.move : undefined) ?? ranked[0].move,
  };
}
