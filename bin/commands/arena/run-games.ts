/** Handles the book, the PGN, the progress bar, the live view and Ctrl-C for `match`, `tournament` and `rate`. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sampleEngineMoves } from '../../../arena/analysis/quality-study.ts';
import { describeProgress } from '../../../arena/match/describe.ts';
import type { GameRules, MoveEvent } from '../../../arena/match/game.ts';
import type { GameFile, Match, MatchRunner } from '../../../arena/match/match.ts';
import { oneLine } from '../../../arena/report/summary-rows.ts';
import type { Anchor } from '../../../arena/tournament/standings.ts';
import type { Executor } from '../../../jobs/executor.ts';
import type { LiveFeed } from '../../../play/server/live-feed.ts';
import { withExecutor } from '../../executor-flags.ts';
import { withInterrupt } from '../../interrupt.ts';
import { type Progress, withProgress } from '../../progress.ts';
import { type GameArgs, rulesOf } from './game-flags.ts';
import { startLiveView } from './live-view.ts';
import { chooseOpenings } from './openings.ts';
import { type DrawReport, Report, refuseToShare } from './report.ts';

export interface GamesReport {
  /** Stockfish judges the moves of the players with these names. */
  names: string[];
  draw: DrawReport;
}

export interface GameRun<Result> {
  /** The run takes at most this many games. The number is `Infinity` if an SPRT is expected to end the run. */
  games: number;
  /** The live view's ratings are relative to this. */
  anchor?: Anchor;
  /** `book` is a digest of the openings. A rerun resumes only with the same conditions. */
  open(pgn: string, conditions: { book: string; rules: GameRules }): Promise<GameFile>;
  play(conditions: Pick<Match, 'openings' | 'rules'>, runner: MatchRunner): Promise<Result>;
  /** Prints the result, whether it is complete or not. */
  print(result: Result): void;
  /** This is called only for a complete result. */
  report(result: Result, file: GameFile): GamesReport;
}

/** `prepare` probes the players, and says what to play. */
export async function runGames<Result extends { complete: boolean }>(
  args: GameArgs & { threads: number },
  prepare: (executor: Executor) => Promise<GameRun<Result>>,
): Promise<void> {
  const live = args.live || args.livePort !== undefined ? await startLiveView(args.livePort ?? 0) : undefined;
  const onProgress = live && ((event: unknown): void => live.feed.onMove(event as MoveEvent));
  try {
    await withExecutor({ ...args, onProgress }, async (executor) =>
      playAndPrint(args, executor, await prepare(executor), live?.feed),
    );
  } finally {
    await live?.close();
  }
}

async function playAndPrint<Result extends { complete: boolean }>(
  args: GameArgs,
  executor: Executor,
  run: GameRun<Result>,
  feed: LiveFeed | undefined,
): Promise<void> {
  feed?.begin(run.games, run.anchor);
  refuseToShare(args.pgn, [args.book, args.humans]);
  const { openings, book } = await chooseOpenings(args);
  const report = await Report.prepare(args, [args.pgn, args.book]);
  const rules = rulesOf(args);
  // Games are recorded even without --pgn, so that an interruption loses none.
  const scratch = args.pgn ? undefined : await mkdtemp(join(tmpdir(), 'rookery-'));
  const pgn = args.pgn || join(scratch ?? '', 'games.pgn');
  const file = await run.open(pgn, { book, rules });
  if (file.games > 0) console.error(`resuming after ${file.games} games`);

  let result: Result | undefined;
  try {
    result = await withInterrupt((signal) =>
      withProgress('games', run.games, (progress) => {
        const onProgress = showProgress(progress, file, feed);
        return run.play({ openings, rules }, { executor, signal, file, onProgress });
      }),
    );
  } finally {
    await (result?.complete ? file.finish() : file.close());
    if (!result?.complete && file.games > 0) {
      const flag = scratch ? ` with --pgn "${pgn}"` : '';
      console.error(`the games so far are in ${pgn}.partial: to go on, repeat the command${flag}`);
    }
    if (scratch && file.games === 0) await rm(scratch, { recursive: true });
  }
  // The report opens an executor of its own, so the players' processes can end now.
  await executor.close();
  run.print(result);
  if (!result.complete) return;
  if (report) {
    const { names, draw } = run.report(result, file);
    await report.write(await report.judge(await sampleEngineMoves(pgn, names.map(oneLine), args.reportMoves)), draw);
  }
  if (scratch) await rm(scratch, { recursive: true });
}

function showProgress(progress: Progress, file: GameFile, feed?: LiveFeed): MatchRunner['onProgress'] {
  const seen = new Set<string>();
  return (match, result, game) => {
    const pairing =
      seen.add(match.id).size > 1 ? `${match.players.map(({ name }) => oneLine(name)).join(' - ')}: ` : '';
    progress.update(file.games, pairing + describeProgress(result));
    feed?.onResult(match, result, game);
    if (!game) return;
    const { job, record } = game;
    const [white, black] = job.players;
    if (record.offender !== undefined) {
      progress.log(oneLine(`game ${job.index + 1}, ${white.name} - ${black.name}: ${record.reason}`));
    }
  };
}
