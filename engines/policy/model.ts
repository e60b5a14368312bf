/** Opens a model for the policy engine: one of ours, which scores the legal moves, or any with a dense input and a policy. */
import { ENCODING_NAMES, openModel } from '../../core/adapter/layout.ts';
import { NetworkEvaluator } from '../../core/adapter/network-evaluator.ts';
import { ENCODER } from '../../core/adapter/options.ts';
import { PLANES_112 } from '../../core/encoding/lc0.ts';
import { MOVE_FACTS_ENCODING } from '../../core/encoding/move-facts/encoder.ts';
import type { EngineHost } from '../../core/engine.ts';
import { UserError } from '../../core/errors.ts';
import type { BatchEvaluator, Evaluation } from '../../core/evaluation/batch-evaluator.ts';
import { unpackToOnnx } from '../../core/lc0/unpack.ts';
import { loadNetwork } from '../../core/onnx/load-network.ts';
import { checkEncoding } from '../../core/onnx/model-file.ts';
import type { Network } from '../../core/onnx/network.ts';
import { readOnnx } from '../../core/onnx/reader.ts';
import { type OptionValues, optionValue } from '../../core/options.ts';
import { centipawnsFromChances } from '../../core/search/wdl.ts';
import { MoveFactsEvaluator, readLayout } from './move-facts-evaluator.ts';
import { checkIsNumber } from './outputs.ts';

export interface PolicyModel {
  evaluator: BatchEvaluator;
  network: Network;
  /** A network of Lc0's, such as Maia, has the strength on its label only if its likeliest move is played. */
  playsTopMove: boolean;
}

export async function openPolicyModel(
  packed: Uint8Array,
  host: EngineHost,
  options: OptionValues,
): Promise<PolicyModel> {
  const bytes = await unpackToOnnx(packed);
  const file = readOnnx(bytes);
  const isNamed = file.metadata.has('encoding') && !optionValue(options, ENCODER);
  if (isNamed && checkEncoding(file, [MOVE_FACTS_ENCODING, ...ENCODING_NAMES]) === MOVE_FACTS_ENCODING) {
    const layout = readLayout(file);
    const network = await loadNetwork(host, bytes, options);
    return { evaluator: new MoveFactsEvaluator(network, layout), network, playsTopMove: false };
  }
  const model = await openModel(bytes, file, options, host);
  if (!model.policy) {
    await model.network.close();
    throw new UserError('it has no policy output, so only convnet can play it');
  }
  const dense = new NetworkEvaluator(model, () => checkIsNumber(Number.NaN));
  const evaluator: BatchEvaluator = {
    hasPolicy: true,
    extraKey: dense.extraKey,
    add: (position, context) => dense.add(position, context),
    run: async () => (await dense.run()).map(onScaleOfChances),
  };
  return { evaluator, network: model.network, playsTopMove: model.input.encoding === PLANES_112 };
}

/** The engine adds material to the network's score, which must therefore say only what the chances say. */
function onScaleOfChances(evaluation: Evaluation): Evaluation {
  const { value = 0, wdl = [500 + 500 * value, 0, 500 - 500 * value] } = evaluation;
  const centipawns = centipawnsFromChances(wdl[0] / 1000, wdl[1] / 1000, wdl[2] / 1000);
  checkIsNumber(centipawns);
  return { ...evaluation, centipawns };
}
