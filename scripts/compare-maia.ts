/**
 * Counts how often policy's likeliest move is the person's, beside that of the Maia nearest to the person's rating. Both
 * get the same moves of blitz and slower games, made after ply 10 with 30 seconds or more, as in Maia's own tests.
 *
 * usage: npx tsx scripts/compare-maia.ts GAMES.pgn FOLDER_OF_MAIAS [MODEL.onnx]
 */
import { join } from 'node:path';
import { drawHumanMoves, type HumanMove } from '../arena/analysis/human-moves.ts';
import { bandIndexOf, bandNames, bandOf } from '../arena/analysis/rating-bands.ts';
import { mean, Z_95 } from '../arena/stats/elo.ts';
import { replay } from '../core/chess/game.ts';
import { legalMoves } from '../core/chess/movegen.ts';
import { makeUci } from '../core/chess/uci-move.ts';
import type { BatchEvaluator } from '../core/evaluation/batch-evaluator.ts';
import { policy } from '../engines/policy/definition.ts';
import { nodeHost } from '../runtime/node/host.ts';

const BANDS = [1100, 1500, 2000];
const MAIAS = [1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800, 1900];
const MAIA_EDGES = MAIAS.slice(1).map((rating) => rating - 50);
const POSITIONS_PER_BAND = 10_000;

async function open(Model: string): Promise<BatchEvaluator> {
  return (
    await policy.create(
      { Model },
      nodeHost(() => {}),
    )
  ).evaluator as BatchEvaluator;
}

/** Returns 1 if the network's likeliest move is the one played, and otherwise 0. */
async function hit(network: BatchEvaluator, { game, move, rating, timing }: HumanMove): Promise<number> {
  const position = replay(game);
  const moves = legalMoves(position);
  network.add(position, { moves, rating, clock: timing?.clock });
  const [{ priors = new Float32Array() }] = await network.run();
  return Number(makeUci(moves[priors.indexOf(Math.max(...priors))], position.chess960) === move);
}

const [file, folder, model = ''] = process.argv.slice(2);
const ours = await open(model);
const maias = await Promise.all(MAIAS.map((rating) => open(join(folder, `maia-${rating}.pb.gz`))));
const speeds = ['blitz', 'rapid', 'classical'] as const;
const selection = { bands: BANDS, positions: POSITIONS_PER_BAND, skipPlies: 10, speeds, minClock: 30, seed: 1 };
const trials = [];
for (const human of await drawHumanMoves({ files: [file], ...selection }, {})) {
  const nearest = maias[bandIndexOf(human.rating, MAIA_EDGES)];
  trials.push({ band: bandOf(human.rating, BANDS), ours: await hit(ours, human), maia: await hit(nearest, human) });
}

const percent = (share: number): string => (100 * share).toFixed(1);
for (const name of [...bandNames(BANDS), 'all']) {
  const own = trials.filter(({ band }) => name === 'all' || band === name);
  const leads = own.map(({ ours, maia }) => ours - maia);
  const error = Z_95 * Math.sqrt((mean(leads.map(Math.abs)) - mean(leads) ** 2) / leads.length);
  const shares = `policy ${percent(mean(own.map(({ ours }) => ours)))}%, Maia ${percent(mean(own.map(({ maia }) => maia)))}%`;
  console.log(`${name}: ${own.length} moves, ${shares}, a lead of ${percent(mean(leads))} ± ${percent(error)}`);
}
