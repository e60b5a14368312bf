/** The policy network says which moves come to a person's mind, and a search says which of them that person sees through. */

import { afterMove } from '../../core/chess/after-move.ts';
import { replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { isRepetition } from '../../core/chess/outcome.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import { clockOf, humanClockOf } from '../../core/clock.ts';
import type {
  Choice,
  Engine,
  EngineDefinition,
  EngineHost,
  Report,
  ThinkContext,
  ThinkRequest,
} from '../../core/engine.ts';
import type { BatchEvaluator } from '../../core/evaluation/batch-evaluator.ts';
import { knownWinScore } from '../../core/evaluation/endgame.ts';
import { matchedRating, randomForMove } from '../../core/imitation.ts';
import { DEVICE } from '../../core/onnx/load-network.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { MOVE_OVERHEAD } from '../../core/standard-options.ts';
import { checkMoves } from './check.ts';
import { CANDIDATES, choose, drawCandidates, temperatureAt } from './choose.ts';
import { hurried, levelAt } from './levels.ts';
import { ELO, HUMAN_PACE, MODEL } from './options.ts';
import { affordableMs, drawThinkMs, waitUntil } from './pace.ts';

/** Depth 1 cannot see a rook drive a king back. A beginner still fails, by paying little heed to this search. */
const MATING_NODES = 3000;

/** The registry supplies these engines, since no engine imports another. */
export interface Parts {
  policy: EngineDefinition;
  search: EngineDefinition;
}

/** The table is cleared for each move, and a small one clears quickly. */
export const SEARCH_OPTIONS = { Hash: 1 };

export async function createEngine(options: OptionValues, host: EngineHost, parts: Parts): Promise<Engine> {
  const search = await parts.search.create(SEARCH_OPTIONS, host);
  const [Model, Device] = [MODEL, DEVICE].map((option) => optionValue(options, option));
  const policy = await parts.policy.create({ Model, Device }, host);
  return {
    pacesItself: true,
    think: (request, context) => think(policy.evaluator as BatchEvaluator, search, request, context),
    close: () => policy.close?.(),
  };
}

/** Limits of depth and nodes are ignored, so that a level is the same under any client. */
async function think(
  evaluator: BatchEvaluator,
  search: Engine,
  { game, limits, softMs, multiPv, options }: ThinkRequest,
  context: ThinkContext,
): Promise<Choice> {
  const position = replay(game);
  const rating = matchedRating(options, ELO) ?? optionValue(options, ELO);
  const [clock, humanClock] = [clockOf(limits, position.side), humanClockOf(limits, position.side)];
  const level = hurried(levelAt(rating), humanClock);
  const random = randomForMove(options, position);

  // Step 1. The network says how often people play each move.
  const legal = legalMoves(position);
  evaluator.add(position, { moves: legal, rating, clock: humanClock });
  const [{ priors = [], thinkTime }] = await evaluator.run();
  const allowed = limits.searchMoves?.map((text) => parseUci(position, text));
  const moves = legal
    .map((move, at) => ({ move, uci: makeUci(move, position.chess960), probability: priors[at] }))
    .filter(({ move }) => allowed?.includes(move) ?? true);

  // Step 2. A few moves come to mind, and the search checks them.
  const isMating = knownWinScore(position) > 0;
  const drawn = drawCandidates(moves, temperatureAt(level, position.fullmoveNumber), random);
  const candidates = isMating ? drawn : drawn.slice(0, CANDIDATES);
  const isOutOfTime = (): boolean => context.shouldStop() || context.now() >= softMs;
  const budget = isMating ? Math.max(level.nodes, MATING_NODES) : level.nodes;
  const lines = await checkMoves(search, game, candidates, budget, isOutOfTime);
  const checked = candidates.flatMap((candidate) => {
    const score = lines.get(candidate.uci)?.score;
    const repeats = afterMove(position, candidate.move, () => isRepetition(position, Infinity));
    return score ? [{ ...candidate, score, repeats }] : [];
  });
  const chosen = checked.length > 0 ? choose(checked, level, isMating) : drawn[0];

  // Step 3. The other lines are the moves that people play most. Scoring them now keeps MultiPV out of the choice.
  const others = moves.filter(({ move }) => move !== chosen.move).sort((a, b) => b.probability - a.probability);
  const shown = [chosen, ...others].slice(0, multiPv);
  const unchecked = shown.filter(({ uci }) => !lines.has(uci));
  if (unchecked.length > 0)
    for (const [uci, line] of await checkMoves(search, game, unchecked, 1)) lines.set(uci, line);
  for (const [at, { uci, probability }] of shown.entries()) {
    const { pv, score, depth, nodes } = lines.get(uci) as Report;
    context.report({ pv, score, depth, nodes, probability, multipv: at + 1 });
  }

  // Step 4. The move takes as long as a person would.
  const wantedMs = drawThinkMs(thinkTime, chosen.probability, clock, random);
  const thinkMs = Math.round(Math.min(wantedMs, affordableMs(clock, optionValue(options, MOVE_OVERHEAD))));
  if (clock) context.notify?.(`thinktime ${thinkMs}`);
  if (optionValue(options, HUMAN_PACE) && !limits.infinite) await waitUntil(thinkMs, context);
  return { move: chosen.uci, ponder: lines.get(chosen.uci)?.pv[1] };
}
