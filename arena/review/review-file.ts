/** Reviews the games of a PGN file on an executor, and writes the file again with the reviews in it. */

import type { PgnGame } from '../../core/chess/pgn-parser.ts';
import { SourceKeeper } from '../../core/chess/pgn-source.ts';
import { type GameTree, treeOf, writeTree } from '../../core/chess/pgn-tree.ts';
import { isUserError, LineError, TOO_LONG, UserError } from '../../core/errors.ts';
import { findPlayer } from '../../data/dataset/find-player.ts';
import { isNamed } from '../../data/dataset/player-names.ts';
import { readPgn } from '../../data/formats/pgn.ts';
import { formatOf } from '../../data/formats/registry.ts';
import type { Executor } from '../../jobs/executor.ts';
import { runInOrder } from '../../jobs/in-order.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { PartialFile } from '../../runtime/os/partial-file.ts';
import { savedRows, saveRow } from '../analysis/saved-rows.ts';
import { namePlayer, type Player, type PlayerSummary, summarisePlayer } from '../player.ts';
import { annotate } from './annotate.ts';
import { PEOPLE_ENGINE } from './people.ts';
import { REVIEW_JOB, type ReviewJob } from './review-job.ts';
import { type Stretch, stretchesOf } from './stretch.ts';
import { type Overview, overviewOf, type ReviewedGame, SIDES, summariseGame } from './summary.ts';
import type { MoveReview, Side } from './types.ts';

/** The journal's format version is saved among its settings, so that no other version resumes it. */
const FORMAT_VERSION = 1;
/** The reviews of this many games take about 300 MB of memory. */
const MAX_GAMES = 5000;

export interface ReviewPlan {
  file: string;
  judge: Player;
  player?: string;
  /** This takes the place of the ratings in the tags. */
  rating?: number;
}

export interface ReviewRun {
  executor: Executor;
  /** The annotated games go to this file. */
  output?: string;
  /** Each game's review goes to this file as it is made, so that a rerun can resume. */
  journal?: string;
  force: boolean;
  /** This hears of each bad game, and of resuming. */
  onNotice(text: string): void;
  onProgress(movesDone: number, moves: number): void;
  /** This writes the other outputs, while the journal is still there. */
  onResult(result: FileReview): Promise<void>;
}

export interface FileReview {
  judge: PlayerSummary;
  player: string | null;
  summary: Overview;
  games: ReviewedGame[];
  /** These games have a fault, and were passed through unchanged. */
  skipped: { number: number; line: number; cause: string }[];
}

interface Entry {
  number: number;
  game: PgnGame;
  /** A game has a tree only if it is to be reviewed. */
  tree?: GameTree;
  sides: Side[];
  stretches: Stretch[];
  fault?: { line: number; cause: string };
}

async function* entriesOf({ file, player, rating }: ReviewPlan, keeper: SourceKeeper): AsyncGenerator<Entry> {
  const isWanted = player === undefined ? (): boolean => true : isNamed(player);
  let number = 0;
  for await (const game of readPgn(file, keeper)) {
    // The reader has cut such a game short, so it could not be passed through whole.
    if (game.fault?.cause === TOO_LONG) throw new UserError(`${file}, game on line ${game.line}: ${TOO_LONG}`);
    const sides = SIDES.filter((side) => isWanted(game.tags.get(side === 'white' ? 'White' : 'Black')));
    const entry: Entry = { number: ++number, game, sides, stretches: [] };
    try {
      const tree = sides.length > 0 ? treeOf(game) : undefined;
      entry.stretches = tree ? stretchesOf(tree, rating) : [];
      if (entry.stretches.length > 0) entry.tree = tree;
    } catch (error) {
      if (!isUserError(error)) throw error;
      entry.fault = { line: error instanceof LineError ? error.line : game.line, cause: error.message };
    }
    yield entry;
  }
}

/** Reads the file once before the long work, to count its moves and to refuse a file that has no game. */
async function survey(plan: ReviewPlan): Promise<{ moves: number; skipped: FileReview['skipped'] }> {
  const { file, player } = plan;
  if ((await formatOf(file)) !== 'pgn') throw new UserError(`a review needs games in PGN, which ${file} is not`);
  const skipped: FileReview['skipped'] = [];
  let [read, games, moves] = [0, 0, 0];
  for await (const { number, stretches, fault } of entriesOf(plan, new SourceKeeper())) {
    read++;
    if (fault) skipped.push({ number, ...fault });
    moves += stretches.at(-1)?.game.moves.length ?? 0;
    if (stretches.length > 0 && ++games > MAX_GAMES) {
      throw new UserError(`a review covers up to ${MAX_GAMES} games: split ${file}, or choose some with --player`);
    }
  }
  if (read === 0) throw new UserError(`${file} holds no game`);
  if (games === 0 && player !== undefined && skipped.length === 0) await findPlayer([file], player);
  return { moves, skipped };
}

export async function reviewFile(plan: ReviewPlan, run: ReviewRun): Promise<FileReview> {
  const { executor, force, onNotice } = run;
  const { file, player = null, rating } = plan;
  const { moves, skipped } = await survey(plan);
  for (const { number, line, cause } of skipped)
    onNotice(`${file}, line ${line}: game ${number} is not reviewed: ${cause}`);
  const peopleSpec = { engine: PEOPLE_ENGINE, options: {}, limits: {} };
  const [aboutJudge, aboutPeople] = await Promise.all([probeOn(executor, plan.judge), probeOn(executor, peopleSpec)]);
  const engines = { judge: namePlayer(plan.judge, aboutJudge), people: namePlayer(peopleSpec, aboutPeople) };

  const settings = { reviewFormat: FORMAT_VERSION, judge: plan.judge, player, rating };
  const inputs = { 'the input': await fingerprintFiles([file]), 'the judge': aboutJudge.fingerprint };
  const journal =
    run.journal === undefined ? undefined : await PartialFile.open(run.journal, settings, null, force, inputs);
  let output: PartialFile<null> | undefined;
  try {
    const games = journal ? await savedRows<ReviewedGame>(journal) : [];
    if (games.length > 0) onNotice(`resuming after ${games.length} games`);
    // The journal has all that the annotated games need, so they are written afresh.
    if (run.output !== undefined) output = await PartialFile.open(run.output, settings, null, force, inputs);
    await output?.restart(null);

    const keeper = new SourceKeeper();
    const known = new Map(games.map((game) => [game.number, game.moves]));
    const onProgress = (done: number): void => run.onProgress(done, moves);
    for await (const [entry, reviews] of reviewEntries(entriesOf(plan, keeper), known, engines, executor, onProgress)) {
      const { number, game, tree, sides } = entry;
      if (tree && !known.has(number)) {
        games.push({ number, sides, ...summariseGame(tree, reviews) });
        if (journal) await saveRow(journal, games.at(-1));
      }
      if (tree) annotate(tree, reviews, sides);
      await output?.append(Buffer.from(tree ? writeTree(tree) : `${game.source?.head}${game.source?.movetext}`), null);
    }
    const summary = overviewOf(games, player !== null);
    const result = { judge: summarisePlayer(engines.judge), player, summary, games, skipped };
    await run.onResult(result);
    await output?.finish(Buffer.from(keeper.text));
    await journal?.discard();
    return result;
  } finally {
    await output?.close();
    await journal?.close();
  }
}

/** Yields every entry in order, with the reviews of its moves. `known` has those of earlier runs, by game number. */
async function* reviewEntries(
  entries: AsyncIterable<Entry>,
  known: ReadonlyMap<number, MoveReview[]>,
  engines: Omit<ReviewJob, 'stretch'>,
  executor: Executor,
  onProgress: (movesDone: number) => void,
): AsyncGenerator<[Entry, MoveReview[]]> {
  async function* tasks(): AsyncGenerator<{ entry: Entry; stretch?: Stretch }> {
    for await (const entry of entries) {
      if (known.has(entry.number) || !entry.tree) yield { entry };
      else for (const stretch of entry.stretches) yield { entry, stretch };
    }
  }
  const results = runInOrder(executor, tasks(), async ({ entry, stretch }) => ({
    entry,
    isLast: stretch?.isLast ?? true,
    moves: stretch ? await executor.run(REVIEW_JOB, { stretch, ...engines }) : (known.get(entry.number) ?? []),
  }));
  const reviews: MoveReview[] = [];
  let done = 0;
  for await (const { entry, isLast, moves } of results) {
    reviews.push(...moves);
    done += moves.length;
    onProgress(done);
    if (isLast) yield [entry, reviews.splice(0)];
  }
}
