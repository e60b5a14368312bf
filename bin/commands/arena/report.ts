/** Implements `--report`, which `match`, `rate` and `suite` share. */
import { mkdirSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type JudgeSpec, probeJudge } from '../../../arena/analysis/judge.ts';
import {
  type JudgedGroup,
  judgeGroups,
  type MoveGroup,
  type QualityStudy,
  sampleHumanMoves,
} from '../../../arena/analysis/quality-study.ts';
import { type BandEdges, parseBandEdges } from '../../../arena/analysis/rating-bands.ts';
import { messageOf, UserError } from '../../../core/errors.ts';
import { writeWholeFile } from '../../../runtime/os/output.ts';
import { refuseToReplace } from '../../../runtime/os/partial-file.ts';
import { hasStockfish } from '../../../runtime/os/stockfish.ts';
import { withExecutor } from '../../executor-flags.ts';
import { integerFlag, textFlag } from '../../flags.ts';
import { withProgress } from '../../progress.ts';
import { parsedFlag } from './player-flags.ts';
import { logSkip } from './print.ts';

export const reportFlags = {
  report: textFlag('Write a page with charts to this HTML file'),
  humans: { ...textFlag("Rated games whose moves the report sets beside the engines'"), implies: 'report' },
  bands: {
    ...parsedFlag('Ratings at which a new band starts', parseBandEdges),
    default: '1000,1500,2000,2500' as unknown as BandEdges,
  },
  'report-moves': { ...integerFlag('report-moves', 'Moves judged for each player and band', 1, 100_000), default: 300 },
  'judge-depth': { ...integerFlag('judge-depth', 'Depth at which Stockfish judges a move', 1, 60), default: 10 },
};

interface ReportArgs {
  report?: string;
  humans?: string;
  bands: BandEdges;
  reportMoves: number;
  judgeDepth: number;
  concurrency?: number;
  queue?: string;
  stockfish?: string;
  hangTimeout: number;
  force: boolean;
}

export type DrawReport = (reports: typeof import('../../../arena/report/index.ts'), study?: QualityStudy) => string;

export class Report {
  private constructor(
    private readonly path: string,
    private readonly args: ReportArgs,
    /** There is no judge if Stockfish is not available. */
    readonly judgeSpec: JudgeSpec | undefined,
    private readonly humans: MoveGroup[],
  ) {}

  /**
   * Returns `undefined` unless a report was asked for. Everything that could make the report fail is tried here, before
   * the long work. `otherPaths` are the command's other files, and `games` replaces a missing `--humans`.
   */
  static async prepare(
    args: ReportArgs,
    otherPaths: (string | undefined)[],
    games?: string,
  ): Promise<Report | undefined> {
    const { report: path, humans, bands, reportMoves } = args;
    if (path === undefined) return undefined;
    refuseToShare(path, [...otherPaths, humans]);
    refuseToReplace(path, args.force);
    await mkdir(dirname(path), { recursive: true });
    const judge = await findJudge(args);
    if (!judge) return new Report(path, args, undefined, []);
    const source = humans ?? games;
    const groups = source
      ? await sampleHumanMoves(source, bands, reportMoves, { onSkip: humans ? logSkip : () => {} })
      : [];
    if (humans && groups.every(({ moves }) => moves.length === 0)) {
      throw new UserError(`${humans} has no move after the opening by a player with a rating (WhiteElo, BlackElo)`);
    }
    return new Report(path, args, judge, groups);
  }

  async judge(groups: readonly MoveGroup[]): Promise<JudgedGroup[]> {
    const { judgeSpec, args } = this;
    if (!judgeSpec) return [];
    const total = groups.reduce((count, { moves }) => count + moves.length, 0);
    return withExecutor(args, (executor) =>
      withProgress('moves judged', total, (progress) => judgeGroups(groups, judgeSpec, executor, progress.update)),
    );
  }

  async write(engines: readonly JudgedGroup[], draw: DrawReport): Promise<void> {
    const study = this.judgeSpec && { judge: this.judgeSpec, groups: [...engines, ...(await this.judge(this.humans))] };
    writeWholeFile(this.path, draw(await import('../../../arena/report/index.ts'), study));
  }
}

/** A report does without a judge if there is no Stockfish where the engines run, unless a flag asks for one. */
async function findJudge(args: ReportArgs): Promise<JudgeSpec | undefined> {
  const isOptional = !args.humans && !args.stockfish;
  if (isOptional && args.queue === undefined && !hasStockfish()) return undefined;
  return withExecutor(args, (executor) =>
    probeJudge(executor, args.judgeDepth).catch((error) => {
      if (!isOptional || args.queue === undefined) throw error;
      console.error(`the report will judge no moves: ${messageOf(error)}`);
      return undefined;
    }),
  );
}

/** Even `--force` must not write an output over an input, or over another output. */
export function refuseToShare(output: string | undefined, otherPaths: readonly (string | undefined)[]): void {
  if (output !== undefined && otherPaths.some((path) => path !== undefined && resolve(path) === resolve(output))) {
    throw new UserError(`${output} is named twice: give each output a file of its own`);
  }
}

/** Checks the paths that were given and creates their folders, so that a mistake in a name is found before the work. */
export function prepareOutputs(
  paths: readonly (string | undefined)[],
  inputs: readonly string[],
  force: boolean,
): void {
  const outputs = paths.filter((path) => path !== undefined);
  for (const [index, path] of outputs.entries()) {
    refuseToShare(path, [...inputs, ...outputs.slice(index + 1)]);
    refuseToReplace(path, force);
    mkdirSync(dirname(path), { recursive: true });
  }
}
