/** Writes an Lc0 tower as an ONNX graph, with the tensors that Lc0's own export has. */
import { convolutionalPolicyCells, MOVES_1858, PLANES_112 } from '../encoding/lc0.ts';
import { UserError } from '../errors.ts';
import { type Attributes, type OnnxGraph, writeOnnx } from '../onnx/writer.ts';
import type { Layer, Tower } from './weights-file.ts';

const POLICY_PLANES = 80;
const INPUT = '/input/planes';
const POLICY = '/output/policy';

/** A tensor has this many channels, or this many numbers once it is flat. */
interface Flow {
  name: string;
  width: number;
}

export function towerToOnnx({ input, blocks, policy, value }: Tower): Uint8Array {
  const graph = new GraphBuilder();
  const { relu, convolve, dense, flatten } = graph;
  let body = relu(convolve({ name: INPUT, width: PLANES_112.shape[0] }, input, 3));
  for (const { first, second, excitation } of blocks) {
    const residual = convolve(relu(convolve(body, first, 3)), second, 3);
    body = relu(graph.combine('Add', body, excitation ? graph.excite(residual, excitation) : residual));
  }

  const [policyHidden, policyLast] = policy.layers;
  if (policy.isConvolutional) {
    const planes = checkWidth(convolve(relu(convolve(body, policyHidden, 3)), policyLast, 3), POLICY_PLANES);
    graph.weights.cells = { shape: [MOVES_1858.size], data: BigInt64Array.from(convolutionalPolicyCells(), BigInt) };
    graph.nodes.push(['Gather', [flatten(planes).name, 'cells'], POLICY, { axis: 1 }]);
  } else {
    const logits = checkWidth(dense(flatten(relu(convolve(body, policyHidden, 1))), policyLast), MOVES_1858.size);
    graph.nodes.push(['Identity', [logits.name], POLICY]);
  }

  const outcome = dense(relu(dense(flatten(relu(convolve(body, value[0], 1))), value[1])), value[2]);
  const isWdl = outcome.width === 3;
  const output = isWdl ? '/output/wdl' : '/output/value';
  graph.nodes.push([isWdl ? 'Softmax' : 'Tanh', [checkWidth(outcome, isWdl ? 3 : 1).name], output]);

  const parts = [
    `${blocks.length} blocks of ${body.width} channels${blocks[0]?.excitation ? ' with squeeze-excitation' : ''}`,
    `a ${policy.isConvolutional ? 'convolutional' : 'dense'} policy`,
    isWdl ? 'WDL' : 'one value',
  ];
  return writeOnnx({
    inputs: [{ name: INPUT, shape: ['batch', ...PLANES_112.shape] }],
    outputs: [
      { name: POLICY, shape: ['batch', MOVES_1858.size] },
      { name: output, shape: ['batch', outcome.width] },
    ],
    nodes: graph.nodes,
    weights: graph.weights,
    metadata: { encoding: PLANES_112.name, architecture: `Lc0 tower: ${parts.join(', ')}` },
    hasChecksum: true,
  });
}

function misfit(): UserError {
  return new UserError('it is an Lc0 network that is damaged: its layers do not fit together');
}

function checkWidth(flow: Flow, width: number): Flow {
  if (flow.width !== width) throw misfit();
  return flow;
}

class GraphBuilder {
  readonly nodes: OnnxGraph['nodes'] = [];
  readonly weights: NonNullable<OnnxGraph['weights']> = {};

  readonly relu = (flow: Flow): Flow => this.add('Relu', [flow.name], flow.width);

  readonly flatten = (flow: Flow): Flow => this.add('Flatten', [flow.name], 64 * flow.width);

  readonly convolve = (flow: Flow, layer: Layer, size: number): Flow =>
    this.apply('Conv', flow, layer, [size, size], { pads: new Array(4).fill(size >> 1) });

  readonly dense = (flow: Flow, layer: Layer): Flow => this.apply('Gemm', flow, layer, [], { transB: 1 });

  combine(operator: string, a: Flow, b: Flow): Flow {
    return this.add(operator, [a.name, checkWidth(b, a.width).name], a.width);
  }

  /** The dense layers are written as 1x1 convolutions, so that their results need no reshaping. */
  excite(flow: Flow, [hiddenLayer, { weights, biases }]: [Layer, Layer]): Flow {
    const hidden = this.relu(this.convolve(this.add('GlobalAveragePool', [flow.name], flow.width), hiddenLayer, 1));
    const [gate, shift] = [0, 1].map((half) => {
      const halfOf = (all: Float32Array): Float32Array =>
        all.subarray((half * all.length) / 2, ((half + 1) * all.length) / 2);
      return this.convolve(hidden, { weights: halfOf(weights), biases: halfOf(biases) }, 1);
    });
    return this.combine('Add', this.combine('Mul', flow, this.add('Sigmoid', [gate.name], gate.width)), shift);
  }

  private apply(
    operator: string,
    flow: Flow,
    { weights, biases }: Layer,
    kernel: number[],
    attributes: Attributes,
  ): Flow {
    const rowShape = [flow.width, ...kernel];
    const width = weights.length / rowShape.reduce((size, side) => size * side);
    if (!Number.isInteger(width) || width === 0 || (biases.length > 0 && biases.length !== width)) throw misfit();
    const layer = `layer${this.nodes.length}`;
    this.weights[`${layer}.weights`] = { shape: [width, ...rowShape], data: weights };
    this.weights[`${layer}.biases`] = { shape: [width], data: biases.length > 0 ? biases : new Float32Array(width) };
    return this.add(operator, [flow.name, `${layer}.weights`, `${layer}.biases`], width, attributes);
  }

  private add(operator: string, inputs: string[], width: number, attributes?: Attributes): Flow {
    const name = `layer${this.nodes.length}`;
    this.nodes.push([operator, inputs, name, attributes]);
    return { name, width };
  }
}
