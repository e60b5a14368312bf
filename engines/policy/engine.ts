import { afterMove } from '../../core/chess/after-move.ts';
import { NEW_GAME, replay } from '../../core/chess/game.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import { outcomeOf } from '../../core/chess/outcome.ts';
import { makeUci, parseUci } from '../../core/chess/uci-move.ts';
import { humanClockOf } from '../../core/clock.ts';
import type { Choice, Engine, EngineHost, ThinkContext, ThinkRequest, Wdl } from '../../core/engine.ts';
import { randomForMove } from '../../core/imitation.ts';
import { loadModel } from '../../core/onnx/model-file.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { makeContext, makeRequest } from '../../core/request.ts';
import { BOARD_ASSET } from '../../core/search/alpha-beta/board.ts';
import { isMate, toScore } from '../../core/search/score.ts';
import { type Candidate, sample, shortlist, towardsMate, withoutDraws } from './choose.ts';
import { levelOf } from './level.ts';
import { openPolicyModel, type PolicyModel } from './model.ts';
import { MODEL } from './options.ts';
import { MoveScorer } from './score.ts';

const SHIPPED_MODEL = 'models/policy.onnx';
/** This many moves let ONNX Runtime set itself up, and V8 compile the encoder. */
const WARM_UP_MOVES = 20;

export function createEngine(options: OptionValues, host: EngineHost): Promise<Engine> {
  return loadModel(host, optionValue(options, MODEL), SHIPPED_MODEL, async (bytes) => {
    const model = await openPolicyModel(bytes, host, options);
    const { evaluator, network } = model;
    const scorer = new MoveScorer(await host.readAsset(BOARD_ASSET));
    const request = makeRequest({ game: NEW_GAME, options });
    for (let move = 0; move < WARM_UP_MOVES; move++) await think(model, scorer, request, makeContext());
    return { evaluator, think: (...args) => think(model, scorer, ...args), close: () => network.close() };
  });
}

/** Runs one forward pass, whatever the limits. The first PV reported holds the move that is played. */
async function think(
  { evaluator, playsTopMove }: PolicyModel,
  scorer: MoveScorer,
  { game, limits, multiPv, options }: ThinkRequest,
  context: Pick<ThinkContext, 'report'>,
): Promise<Choice> {
  const position = replay(game);
  const moves = legalMoves(position);
  const { rating, temperature = playsTopMove ? 0 : undefined } = levelOf(options);
  // Best play is not hurried by the clock, as people are.
  const clock = rating === undefined ? undefined : humanClockOf(limits, position.side);
  evaluator.add(position, { moves, rating, clock });
  const [{ centipawns, wdl, priors = [] }] = await evaluator.run();

  const allowed = limits.searchMoves?.map((text) => parseUci(position, text));
  const ranked = moves
    .map((move, at) => ({ move, probability: priors[at] }))
    .filter(({ move }) => allowed?.includes(move) ?? true)
    .sort((a, b) => b.probability - a.probability);
  scorer.setPosition(position, centipawns);
  const isFullStrength = rating === undefined;
  const undrawn = playsTopMove ? ranked : withoutDraws(position, ranked, scorer, isFullStrength);
  const playable = isFullStrength && !playsTopMove ? towardsMate(position, undrawn) : undrawn;
  const random = randomForMove(options, position);
  const chosen =
    temperature === undefined
      ? random.pick(shortlist(playable, position.fullmoveNumber))
      : sample(playable, temperature, random);

  const isChosen = ({ move }: Candidate): number => Number(move === chosen.move);
  const lines = ranked.toSorted((a, b) => isChosen(b) - isChosen(a)).slice(0, multiPv);
  for (const [at, { move, probability }] of lines.entries()) {
    const pv = [makeUci(move, position.chess960)];
    const score = scorer.score(move);
    const chances = afterMove(position, move, outcomeOf) || isMate(score) ? terminalWdl(score) : wdl;
    context.report({ pv, probability, multipv: at + 1, score: toScore(score), wdl: chances, depth: 1, nodes: 1 });
  }
  return { move: makeUci(chosen.move, position.chess960) };
}

/** Returns the WDL, in permille, of a line that ends in a mate or a draw by rule. */
function terminalWdl(score: number): Wdl {
  return [score > 0 ? 1000 : 0, score === 0 ? 1000 : 0, score < 0 ? 1000 : 0];
}
