/**
 * Fits the temperature and the care of human's levels to the errors of people, and prints the best fits for each level.
 * The games must not be those that the engine is then measured on.
 *
 * usage: tsx scripts/calibrate-human.ts GAMES.pgn POSITIONS_PER_LEVEL
 */

import { BLUNDER_LOSS } from '../arena/analysis/error-sums.ts';
import { drawHumanMoves, type HumanMove } from '../arena/analysis/human-moves.ts';
import { judgeEach, judgePlayer, STOCKFISH } from '../arena/analysis/judge.ts';
import { JUDGE_OPTIONS } from '../arena/analysis/likeness-job.ts';
import { bandIndexOf } from '../arena/analysis/rating-bands.ts';
import { mean } from '../arena/stats/elo.ts';
import { replay } from '../core/chess/game.ts';
import { legalMoves } from '../core/chess/movegen.ts';
import { makeUci } from '../core/chess/uci-move.ts';
import type { Clock } from '../core/clock.ts';
import type { Score } from '../core/engine.ts';
import type { BatchEvaluator } from '../core/evaluation/batch-evaluator.ts';
import { lossOf } from '../core/evaluation/move-loss.ts';
import { Random } from '../core/random.ts';
import { checkMoves } from '../engines/human/check.ts';
import { CANDIDATES, choose, drawCandidates, temperatureAt } from '../engines/human/choose.ts';
import { SEARCH_OPTIONS } from '../engines/human/engine.ts';
import { hurried, LEVELS, type Level, levelAt } from '../engines/human/levels.ts';
import { mlp } from '../engines/mlp/definition.ts';
import { policy } from '../engines/policy/definition.ts';
import { EngineHandle, probeEngine } from '../jobs/engine-handle.ts';
import { nodeHost } from '../runtime/node/host.ts';

const JUDGE_DEPTH = 8;
/** The likeliest moves are all judged. One more is drawn from the rest, and stands for them all. */
const LIKELY_MOVES = 6;
const DRAWS_PER_POSITION = 12;
const TEMPERATURES = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3];
const CARES = [0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5];
const FITS_SHOWN = 6;

interface Study {
  /** Each legal move has the search's score and its loss by the judge. */
  moves: { probability: number; score: Score; loss: number }[];
  moveNumber: number;
  clock?: Clock;
  humanLoss: number;
}

const [file, positions] = process.argv.slice(2);
const host = nodeHost(() => {});
const evaluator = (await policy.create({}, host)).evaluator as BatchEvaluator;
const search = await mlp.create(SEARCH_OPTIONS, host);
const launch = { hangTimeoutMs: 60_000 };
const { name } = await probeEngine(STOCKFISH, launch);
const judge = new EngineHandle(judgePlayer({ name, depth: JUDGE_DEPTH }, JUDGE_OPTIONS), launch);
const random = new Random(1);

async function study({ game, move, rating, timing }: HumanMove, { nodes }: Level): Promise<Study> {
  const position = replay(game);
  const legal = legalMoves(position);
  evaluator.add(position, { moves: legal, rating, clock: timing?.clock });
  const [{ priors = [] }] = await evaluator.run();
  const ranked = legal
    .map((each, at) => ({ uci: makeUci(each, position.chess960), probability: priors[at] }))
    .sort((a, b) => b.probability - a.probability);
  const judged = [
    ...ranked.slice(0, LIKELY_MOVES),
    ...drawCandidates(ranked.slice(LIKELY_MOVES), 1, random).slice(0, 1),
  ];
  const lines = await checkMoves(search, game, judged, Math.round((nodes * judged.length) / CANDIDATES));
  const [best, human, ...verdicts] = await judgeEach(judge, game, [move, ...judged.map(({ uci }) => uci)]);
  const moves = ranked.map(({ probability }, rank) => {
    const verdict = verdicts[Math.min(rank, LIKELY_MOVES)];
    return { probability, score: lines.get(verdict.move)?.score as Score, loss: lossOf(best.score, verdict.score) };
  });
  const humanLoss = lossOf(best.score, human.score);
  return { moves, moveNumber: position.fullmoveNumber, clock: timing?.clock, humanLoss };
}

function errorsOf(losses: number[]): [meanLoss: number, blunders: number] {
  return [mean(losses), mean(losses.map((loss) => Number(loss >= BLUNDER_LOSS)))];
}

function fitsFor(studies: Study[], level: Level): string[] {
  const people = errorsOf(studies.map(({ humanLoss }) => humanLoss));
  const fits = TEMPERATURES.flatMap((temperature) => {
    const draws = studies.flatMap(({ moves, moveNumber, clock }) =>
      Array.from({ length: DRAWS_PER_POSITION }, () => {
        const atThisMove = temperatureAt(hurried({ ...level, temperature }, clock), moveNumber);
        return { candidates: drawCandidates(moves, atThisMove, random).slice(0, CANDIDATES), clock };
      }),
    );
    return CARES.map((care) => {
      const errors = errorsOf(
        draws.map(({ candidates, clock }) => choose(candidates, hurried({ ...level, care }, clock), false).loss),
      );
      const ratios = errors.map((error, at) => error / people[at]);
      return { temperature, care, ratios, miss: Math.hypot(...ratios.map(Math.log)) };
    });
  });
  const shown = fits.sort((a, b) => a.miss - b.miss).slice(0, FITS_SHOWN);
  return shown.map(
    ({ temperature, care, ratios: [loss, blunders] }) =>
      `  temperature ${temperature}, care ${care}: ${loss.toFixed(2)} of people's loss, ${blunders.toFixed(2)} of their blunders`,
  );
}

// Each level is fitted to the players who are nearer to it than to any other.
const bands = LEVELS.slice(1).map(({ rating }, at) => (rating + LEVELS[at].rating) / 2);
const speeds = ['blitz', 'rapid', 'classical'] as const;
const drawn = await drawHumanMoves(
  { files: [file], bands, positions: Number(positions), skipPlies: 10, speeds, minClock: 30, seed: 1 },
  {},
);
for (const [at, { rating }] of LEVELS.entries()) {
  const own = drawn.filter((human) => bandIndexOf(human.rating, bands) === at);
  const studies: Study[] = [];
  for (const human of own) studies.push(await study(human, levelAt(rating)));
  const meanRating = Math.round(mean(own.map((human) => human.rating)));
  console.log(
    [
      `${rating}: ${own.length} moves of players rated ${meanRating} on average`,
      ...fitsFor(studies, levelAt(rating)),
    ].join('\n'),
  );
}
await judge.close();
