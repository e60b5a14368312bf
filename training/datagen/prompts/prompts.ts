/** Turns games into the prompts and answers that a language model learns from. */
import { makeFen } from '../../../core/chess/fen.ts';
import { legalMoves } from '../../../core/chess/movegen.ts';
import { UserError } from '../../../core/errors.ts';
import { lossOf } from '../../../core/evaluation/move-loss.ts';
import { Random } from '../../../core/random.ts';
import { type Cursor, type DatasetOptions, readDataset, START } from '../../../data/dataset/reader.ts';
import { identifyRun, openRun } from '../../../data/dataset/run-identity.ts';
import type { Sample } from '../../../data/dataset/sample.ts';
import { appraiseEach, type Judge } from '../../../engines/potato/judge.ts';
import { makeAnswer } from '../../../engines/potato/prompt/answer.ts';
import { factsOf } from '../../../engines/potato/prompt/facts.ts';
import { BUILT_IN_TEMPLATES, buildPrompt, PROMPT_VERSION } from '../../../engines/potato/prompt/template.ts';
import type { PartialFile } from '../../../runtime/os/partial-file.ts';
import { type PromptRow, writeAsParquet } from './prompt-file.ts';
import { generateThought, thoughtInComment } from './thoughts.ts';

const OUTPUT_ENDING = /\.(?:jsonl|ndjson|(parquet)(?:\.gzip)?)$/i;
const COMMIT_INTERVAL_MS = 1000;

export const THOUGHT_SOURCES = ['auto', 'comments', 'generated'] as const;

export interface PromptJob {
  inputs: readonly string[];
  reading: DatasetOptions & { seed: number };
  /** The template is given as its text, not as a name or a path. */
  template: string;
  /** `auto` takes a move's comment if it has one. `comments` leaves out the moves that have none. */
  thoughts: (typeof THOUGHT_SOURCES)[number];
  /** Moves that lose more expected score than `maxLoss` are left out. `fingerprint` identifies the judge. */
  blunders?: { judge: Judge; fingerprint: string; depth: number; maxLoss: number };
  output: string;
  force: boolean;
  onProgress?(pairs: number): void;
}

export interface PromptSummary {
  pairs: number;
  /** This many of the pairs have generated thoughts. */
  generated: number;
  /** This many moves were left out as blunders. */
  blunders: number;
  /** This many games and rows could not be read. */
  skipped: number;
}

function rowOf(sample: Sample, { template, thoughts, reading }: PromptJob): PromptRow | undefined {
  const { position, move, whiteRating, blackRating, game } = sample;
  const comment = thoughts === 'generated' ? undefined : thoughtInComment(sample.comment);
  if (move === undefined || (thoughts === 'comments' && !comment)) return undefined;
  const random = new Random(reading.seed, game, position.keyLo);
  const facts = factsOf(position, move);
  return {
    prompt: buildPrompt(template, { position, moves: legalMoves(position), whiteRating, blackRating, random }),
    answer: makeAnswer(comment ?? generateThought(position, facts, random), facts.text),
    generated: !comment,
    fen: makeFen(position),
    move: facts.text,
    game,
    template: [...BUILT_IN_TEMPLATES].find(([, text]) => text === template)?.[0] ?? template,
    version: PROMPT_VERSION,
  };
}

async function isBlunder({ fen, move }: PromptRow, chess960: boolean, { blunders }: PromptJob): Promise<boolean> {
  if (!blunders) return false;
  const [best, played] = await appraiseEach(blunders.judge, { fen, moves: [], chess960 }, [move], blunders.depth);
  return lossOf(best.score, played.score) > blunders.maxLoss;
}

type State = Omit<PromptSummary, 'skipped'> & { cursor: Cursor };

async function fill(file: PartialFile<State>, job: PromptJob): Promise<void> {
  const state = { ...file.state };
  const lines: string[] = [];
  let committedAt = performance.now();
  const commit = async (): Promise<void> => {
    await file.append(Buffer.from(lines.splice(0).join('')), { ...state });
    committedAt = performance.now();
    job.onProgress?.(state.pairs);
  };
  const reading: DatasetOptions = { ...job.reading, labels: ['move', 'details'] };
  for await (const { samples, cursor } of readDataset(job.inputs, reading, state.cursor)) {
    for (const sample of samples) {
      const row = rowOf(sample, job);
      if (!row) continue;
      if (await isBlunder(row, sample.position.chess960, job)) {
        state.blunders++;
        continue;
      }
      lines.push(`${JSON.stringify(row)}\n`);
      state.pairs++;
      state.generated += Number(row.generated);
    }
    state.cursor = cursor;
    if (performance.now() - committedAt > COMMIT_INTERVAL_MS) await commit();
  }
  await commit();
}

/** The partial file is JSON lines whatever the output's format, since a rerun can resume that at any line. */
export async function writePrompts(job: PromptJob): Promise<PromptSummary> {
  const { inputs, output, blunders } = job;
  const ending = OUTPUT_ENDING.exec(output);
  if (!ending) throw new UserError(`cannot write ${output}: its name must end in .jsonl or .parquet`);
  const filter = blunders && [blunders.judge.name, blunders.depth, blunders.maxLoss];
  const settings = [job.reading, job.template, job.thoughts, filter];
  const identity = await identifyRun(inputs, settings, blunders && { Stockfish: blunders.fingerprint });
  const file = await openRun<State>(
    output,
    identity,
    { cursor: START, pairs: 0, generated: 0, blunders: 0 },
    job.force,
  );
  try {
    await fill(file, job);
    const { cursor, ...counts } = file.state;
    if (counts.pairs === 0)
      throw new UserError(`no move is left of ${inputs.join(', ')}: there are none, or the filters pass none`);
    if (ending[1]) await writeAsParquet(`${output}.partial`, output);
    await (ending[1] ? file.discard() : file.finish());
    return { ...counts, skipped: cursor.skipped };
  } finally {
    await file.close();
  }
}
