/** Compares the moves of engines with those of humans, on samples of their games. */

import crc32 from 'crc-32';
import type { Game } from '../../core/chess/game.ts';
import { gamePly } from '../../core/chess/game.ts';
import { historyOf } from '../../core/chess/history.ts';
import { WHITE } from '../../core/chess/pieces.ts';
import { makeUci } from '../../core/chess/uci-move.ts';
import type { Sample } from '../../data/dataset/sample.ts';
import { moverRating } from '../../data/dataset/sample.ts';
import { readGames, samplesOfGame } from '../../data/formats/pgn.ts';
import { readSamples } from '../../data/formats/registry.ts';
import type { ReadOptions } from '../../data/io/entries.ts';
import type { Executor } from '../../jobs/executor.ts';
import { runInOrder } from '../../jobs/in-order.ts';
import { BOOK_PLIES_TAG } from '../match/game-pgn.ts';
import { JUDGE_JOB, type JudgeSpec } from './judge.ts';
import { addVerdict, emptyMoveQuality, type MoveQuality } from './move-quality.ts';
import { type BandEdges, bandNames, bandOf } from './rating-bands.ts';
import { Sampler } from './sampler.ts';

/** These first plies are left out, since humans play them from memory as engines do from a book. */
const OPENING_PLIES = 10;
/** Reading the rest of a large database would take minutes, and change no chart. */
const MAX_HUMAN_POSITIONS = 2_000_000;

interface PlayedMove {
  game: Game;
  move: string;
}

/** A group is a sample of the moves of one engine, or of one rating band of humans. */
export interface MoveGroup {
  name: string;
  isHuman: boolean;
  moves: PlayedMove[];
}

export type JudgedGroup = Omit<MoveGroup, 'moves'> & MoveQuality;

export interface QualityStudy {
  judge: JudgeSpec;
  /** The engines' groups come before the humans'. */
  groups: JudgedGroup[];
}

/** Keeps a sample of each name's moves. */
class MoveSampler {
  private readonly samplers: Map<string, Sampler<PlayedMove>>;

  constructor(names: readonly string[], size: number) {
    this.samplers = new Map(names.map((name) => [name, new Sampler(size, 0)]));
  }

  /** The key alone decides whether the move is kept. */
  offer(name: string | undefined, key: number, { position, move }: Sample): void {
    if (name === undefined || move === undefined) return;
    const make = (): PlayedMove => ({ game: historyOf(position), move: makeUci(move, position.chess960) });
    this.samplers.get(name)?.offer(key, make);
  }

  groups(): Omit<MoveGroup, 'isHuman'>[] {
    return [...this.samplers].map(([name, sampler]) => ({ name, moves: sampler.items() }));
  }
}

/** Samples up to `size` moves of each named player from a match's PGN. */
export async function sampleEngineMoves(pgn: string, names: readonly string[], size: number): Promise<MoveGroup[]> {
  const sampler = new MoveSampler(names, size);
  for await (const game of readGames(pgn)) {
    // Games stand in the order in which they ended, which varies from run to run, so a move's key comes from the tags.
    const gameKey = crc32.str(['White', 'Black', 'Round'].map((tag) => game.tags.get(tag)).join());
    for (const sample of samplesOfGame(game, 0)) {
      if (sample.position.ply < Number(game.tags.get(BOOK_PLIES_TAG))) continue;
      sampler.offer(
        game.tags.get(sample.position.side === WHITE ? 'White' : 'Black'),
        gameKey + sample.position.ply,
        sample,
      );
    }
  }
  return sampler.groups().map((group) => ({ ...group, isHuman: false }));
}

/** Samples up to `size` moves for each rating band. */
export async function sampleHumanMoves(
  path: string,
  bands: BandEdges,
  size: number,
  options: ReadOptions,
): Promise<MoveGroup[]> {
  const sampler = new MoveSampler(bandNames(bands), size);
  let positions = 0;
  for await (const sample of readSamples(path, options)) {
    if (++positions > MAX_HUMAN_POSITIONS) break;
    const rating = moverRating(sample);
    if (rating !== undefined && gamePly(sample.position) >= OPENING_PLIES)
      sampler.offer(bandOf(rating, bands), positions, sample);
  }
  return sampler.groups().map(({ name, moves }) => ({ name: `Humans ${name}`, isHuman: true, moves }));
}

export async function judgeGroups(
  groups: readonly MoveGroup[],
  judge: JudgeSpec,
  executor: Executor,
  onProgress: (moves: number) => void,
): Promise<JudgedGroup[]> {
  const judged = groups.map(({ name, isHuman }) => ({ name, isHuman, ...emptyMoveQuality() }));
  const jobs = groups.flatMap(({ moves }, at) => moves.map((played) => ({ ...played, quality: judged[at] })));
  const verdicts = runInOrder(executor, jobs, ({ game, move }) => executor.run(JUDGE_JOB, { judge, game, move }));
  let done = 0;
  for await (const verdict of verdicts) {
    addVerdict(jobs[done].quality, verdict);
    onProgress(++done);
  }
  return judged;
}
