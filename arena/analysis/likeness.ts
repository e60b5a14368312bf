/** Measures how like people an engine plays, in the positions of their own games. */
import { logTime } from '../../core/encoding/move-facts/clock.ts';
import { formatOf } from '../../data/formats/registry.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import { probeOn } from '../../jobs/probe-job.ts';
import { fingerprintFiles } from '../../runtime/os/fingerprint.ts';
import { PartialFile } from '../../runtime/os/partial-file.ts';
import { type Level, levelsOf, namePlayer, type Player, type PlayerSummary, summarisePlayer } from '../player.ts';
import { mean } from '../stats/elo.ts';
import { type ErrorSums, sumErrors } from './error-sums.ts';
import { drawHumanMoves, type HumanMove, type MoveSelection } from './human-moves.ts';
import { type JudgeSpec, STOCKFISH } from './judge.ts';
import { type Comparison, LIKENESS_JOB } from './likeness-job.ts';
import { type BandEdges, bandIndexOf, bandNames } from './rating-bands.ts';
import { collectRows, type RowRun } from './saved-rows.ts';

/** Fewer timed moves than this give no correlation. */
const FEWEST_TIMES = 10;

export interface LikenessSettings extends MoveSelection {
  player: Player;
  /** If this is set, the engine's `UCI_Elo` follows each mover's rating. */
  matchRating: boolean;
  judgeDepth: number;
}

export type LikenessRow = Comparison & HumanMove;

export interface BandLikeness {
  band: string;
  positions: number;
  meanRating: number;
  /** The engine played the person's move in this share of the positions. */
  sameMove: number;
  engine: Omit<ErrorSums, 'humanMoves'>;
  people: Omit<ErrorSums, 'humanMoves'>;
  /** The games give the time of this many moves. The correlation is Pearson's, between the times' `logTime`. */
  times?: { moves: number; correlation: number };
}

export interface Likeness {
  player: PlayerSummary;
  judge: JudgeSpec;
  /** A band without a position is left out. */
  bands: BandLikeness[];
  all: BandLikeness;
}

export async function measureLikeness(settings: LikenessSettings, run: ReadOptions & RowRun): Promise<Likeness> {
  const { executor, output } = run;
  // A missing file is reported before any engine starts.
  for (const path of settings.files) await formatOf(path);
  const [info, stockfish] = [await probeOn(executor, settings.player), await probeOn(executor, STOCKFISH)];
  const player = namePlayer(settings.player, info);
  const judge = { name: stockfish.name, depth: settings.judgeDepth };
  const range = settings.matchRating ? levelsOf(info) : undefined;
  const levelFor = (rating: number): Level =>
    range ? { UCI_LimitStrength: true, UCI_Elo: Math.max(range.min, Math.min(range.max, rating)) } : {};
  const compare = async (human: HumanMove): Promise<LikenessRow> => {
    const { game, move, rating, timing } = human;
    const job = { player, level: levelFor(rating), game, move, clock: timing?.clock, judge };
    return { ...human, ...(await executor.run(LIKENESS_JOB, job)) };
  };
  const open = async (path: string): Promise<PartialFile<null>> =>
    PartialFile.open(path, { ...settings, files: undefined }, null, run.force, {
      'the games': await fingerprintFiles(settings.files),
      'the engine': info.fingerprint,
      Stockfish: stockfish.fingerprint,
    });
  const file = output === undefined ? undefined : await open(output);
  const rows = await collectRows(run, file, () => drawHumanMoves(settings, run), compare);
  return { player: summarisePlayer(player), judge, ...sumByBand(rows, settings.bands) };
}

export function sumByBand(rows: readonly LikenessRow[], edges: BandEdges): Pick<Likeness, 'bands' | 'all'> {
  const bands = bandNames(edges).flatMap((name, index) => {
    const own = rows.filter(({ rating }) => bandIndexOf(rating, edges) === index);
    return own.length > 0 ? [sumBand(name, own)] : [];
  });
  return { bands, all: sumBand('all', rows) };
}

function sumBand(band: string, rows: readonly LikenessRow[]): BandLikeness {
  const { humanMoves: sameMove, ...engine } = sumErrors(rows);
  const { humanMoves: _, ...people } = sumErrors(rows.map((row) => ({ ...row, played: row.human })));
  const pairs = rows.flatMap(({ timing, engineMs }) => (timing ? [[logTime(timing.spentMs), logTime(engineMs)]] : []));
  const correlation = pairs.length < FEWEST_TIMES ? Number.NaN : correlationOf(pairs);
  const times = Number.isFinite(correlation) ? { moves: pairs.length, correlation } : undefined;
  const meanRating = Math.round(mean(rows.map(({ rating }) => rating)));
  return { band, positions: rows.length, meanRating, sameMove, engine, people, times };
}

function correlationOf(pairs: readonly number[][]): number {
  const means = [0, 1].map((at) => mean(pairs.map((pair) => pair[at])));
  const moment = (a: number, b: number): number =>
    mean(pairs.map((pair) => (pair[a] - means[a]) * (pair[b] - means[b])));
  return moment(0, 1) / Math.sqrt(moment(0, 0) * moment(1, 1));
}
