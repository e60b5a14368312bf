/** Gives each position of a dataset an Lc0 network's value and move distribution. It runs here, in batches. */
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { takesLc0Input } from '../../core/adapter/layout.ts';
import type { Move } from '../../core/chess/move.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import type { BatchEvaluator, Evaluation } from '../../core/evaluation/batch-evaluator.ts';
import { unpackToOnnx } from '../../core/lc0/unpack.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { type Transfer, transfer } from '../../data/dataset/convert.ts';
import { type Cursor, readDataset } from '../../data/dataset/reader.ts';
import { copySample, MATE_SCORE, type Sample } from '../../data/dataset/sample.ts';
import type { DatasetWriter } from '../../data/dataset/writer.ts';
import { policy } from '../../engines/policy/definition.ts';
import { MODEL } from '../../engines/policy/options.ts';
import { nodeHost } from '../../runtime/node/host.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { checkRegularFile } from '../../runtime/os/regular-file.ts';
import { type LabelSettings, type LabelSummary, labelledTransfer } from './label.ts';

/** A batch ends with the first game that makes it this large. */
const BATCH_SIZE = 64;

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
  const engine = await policy.create(options, nodeHost(notify));
  const evaluator = engine.evaluator as BatchEvaluator;
  const { reading, output } = labelledTransfer(job, settings);
  const fill = async (writer: DatasetWriter<Cursor>): Promise<Cursor> => {
    let cursor = writer.state;
    const batch: { sample: Sample; moves: Move[] }[] = [];
    const flush = async (): Promise<void> => {
      const evaluations = (await evaluator.run()).reverse();
      for (const { sample, moves } of batch.splice(0)) {
        writer.add(labelled(sample, moves, moves.length > 0 ? evaluations.pop() : undefined, settings));
      }
      if (writer.isCommitDue) await writer.commit(cursor);
      job.onProgress?.(writer.positions);
    };
    for await (const step of readDataset(job.inputs, reading, cursor)) {
      for (const sample of step.samples) {
        const moves = legalMoves(sample.position);
        if (moves.length > 0) evaluator.add(sample.position, { moves });
        batch.push({ sample: copySample(sample), moves });
      }
      cursor = step.cursor;
      if (batch.length >= BATCH_SIZE) await flush();
    }
    await flush();
    return cursor;
  };
  try {
    const fingerprints = { 'the network': await fingerprintFiles([path]) };
    const summary = await transfer({ ...job, output }, ['network', lines, keepMove], fill, fingerprints);
    return { ...summary, teacher: basename(path), lines };
  } finally {
    await engine.close?.();
  }
}

/** A position where the game is over has no evaluation. */
function labelled(sample: Sample, moves: Move[], evaluation: Evaluation | undefined, settings: LabelSettings): Sample {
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
