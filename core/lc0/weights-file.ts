/** Reads the protobuf message of an Lc0 network, and refuses by name the kinds that Rookery cannot run. */
import { PbfReader } from 'pbf';
import { UserError } from '../errors.ts';

// These are the field tags of Lc0's net.proto.
const NET = { format: 4, weights: 10, onnx: 11 };
const FORMAT = { network: 2 };
const NETWORK_FORMAT = { input: 1, body: 3, policy: 4, value: 5, activation: 7 };
const WEIGHTS = {
  ...{ input: 1, residual: 2, firstPolicy: 11, policy: 3, policyWeights: 4, policyBiases: 5 },
  ...{ value: 6, hiddenWeights: 7, hiddenBiases: 8, valueWeights: 9, valueBiases: 10, encoder: 27 },
};
const RESIDUAL = { first: 1, second: 2, excitation: 3 };
const EXCITATION = { hiddenWeights: 1, hiddenBiases: 2, weights: 3, biases: 4 };
const CONVOLUTION = { weights: 1, biases: 2, means: 3, variances: 4, gammas: 5, betas: 6 };
const LAYER = { min: 1, max: 2, bytes: 3, encoding: 4 };
const ONNX_MODEL = { bytes: 1 };

const CLASSICAL_INPUT = 1;
const LAST_TOWER_BODY = 4;
const CONVOLUTIONAL_POLICY = 2;
const LINEAR_16 = 1;
const FLOAT_32 = 4;
const BATCH_NORM_EPSILON = 1e-5;

/** The weights have a row for each bias. Batch normalisation is folded in. */
export interface Layer {
  weights: Float32Array;
  biases: Float32Array;
}

export interface Tower {
  input: Layer;
  /** Squeeze-excitation has a hidden layer, and one that gives a gate and then a shift for each channel. */
  blocks: { first: Layer; second: Layer; excitation?: [Layer, Layer] }[];
  /** The policy head is two 3x3 convolutions, or a 1x1 convolution and a dense layer. */
  policy: { isConvolutional: boolean; layers: [Layer, Layer] };
  /** The value head is a 1x1 convolution and two dense layers. The last has one output, or three for WDL. */
  value: [Layer, Layer, Layer];
}

/** Gives the network's layers, or the ONNX file that it wraps. Throws a `UserError`. */
export function readLc0File(bytes: Uint8Array): Tower | Uint8Array {
  const net = new Message(bytes);
  const format = net.message(NET.format).message(FORMAT.network);
  const input = format.number(NETWORK_FORMAT.input) || CLASSICAL_INPUT;
  if (input !== CLASSICAL_INPUT) {
    throw new UserError(`it is an Lc0 network with input format ${input}, and Rookery encodes only the classical one`);
  }
  if (net.has(NET.onnx)) return net.message(NET.onnx).bytes(ONNX_MODEL.bytes);
  const weights = net.message(NET.weights);
  const unsupported = unsupportedPart(format, weights);
  if (unsupported) {
    throw new UserError(`it is an Lc0 network with ${unsupported}: convert it to ONNX with \`lc0 leela2onnx\``);
  }

  const convolution = (tag: number): Layer => readConvolution(weights.message(tag));
  const isConvolutional = format.number(NETWORK_FORMAT.policy) === CONVOLUTIONAL_POLICY;
  return {
    input: convolution(WEIGHTS.input),
    blocks: weights.messages(WEIGHTS.residual).map(readBlock),
    policy: {
      isConvolutional,
      layers: isConvolutional
        ? [convolution(WEIGHTS.firstPolicy), convolution(WEIGHTS.policy)]
        : [convolution(WEIGHTS.policy), readDense(weights, WEIGHTS.policyWeights, WEIGHTS.policyBiases)],
    },
    value: [
      convolution(WEIGHTS.value),
      readDense(weights, WEIGHTS.hiddenWeights, WEIGHTS.hiddenBiases),
      readDense(weights, WEIGHTS.valueWeights, WEIGHTS.valueBiases),
    ],
  };
}

function unsupportedPart(format: Message, weights: Message): string | undefined {
  if (format.number(NETWORK_FORMAT.body) > LAST_TOWER_BODY || weights.has(WEIGHTS.encoder)) return 'a transformer body';
  if (format.number(NETWORK_FORMAT.policy) > CONVOLUTIONAL_POLICY) return 'an attention policy head';
  return format.number(NETWORK_FORMAT.activation) === 0 ? undefined : 'an activation other than ReLU';
}

function readBlock(block: Message): Tower['blocks'][number] {
  const excitation = block.message(RESIDUAL.excitation);
  return {
    first: readConvolution(block.message(RESIDUAL.first)),
    second: readConvolution(block.message(RESIDUAL.second)),
    excitation: block.has(RESIDUAL.excitation)
      ? [
          readDense(excitation, EXCITATION.hiddenWeights, EXCITATION.hiddenBiases),
          readDense(excitation, EXCITATION.weights, EXCITATION.biases),
        ]
      : undefined,
  };
}

function readDense(parent: Message, weightsTag: number, biasesTag: number): Layer {
  return { weights: readTensor(parent.message(weightsTag)), biases: readTensor(parent.message(biasesTag)) };
}

function readConvolution(message: Message): Layer {
  const [weights, biases, means, variances, gammas, betas] = Object.values(CONVOLUTION).map((tag) =>
    readTensor(message.message(tag)),
  );
  if (means.length === 0) return { weights, biases };
  const scales = variances.map((variance, at) => (gammas[at] ?? 1) / Math.sqrt(variance + BATCH_NORM_EPSILON));
  const rowLength = weights.length / means.length;
  return {
    weights: weights.map((weight, at) => weight * scales[Math.floor(at / rowLength)]),
    biases: means.map((mean, at) => ((biases[at] ?? 0) - mean) * scales[at] + (betas[at] ?? 0)),
  };
}

function readTensor(layer: Message): Float32Array {
  const encoding = layer.number(LAYER.encoding) || LINEAR_16;
  // The bytes are copied, since they need not be aligned within the file.
  const { buffer } = new Uint8Array(layer.bytes(LAYER.bytes));
  if (encoding === FLOAT_32) return new Float32Array(buffer, 0, buffer.byteLength >> 2);
  if (encoding !== LINEAR_16) throw new UserError('it is an Lc0 network with weights in 16-bit floats');
  const [min, max] = [layer.number(LAYER.min), layer.number(LAYER.max)];
  return new Float32Array(new Uint16Array(buffer, 0, buffer.byteLength >> 1)).map(
    (step) => min + ((max - min) * step) / 65_535,
  );
}

// These are protobuf's wire types.
const VARINT = 0;
const LENGTH_PREFIXED = 2;
const FIXED_32 = 5;

/** Holds one message's fields by their tags. As in protobuf, a field that is absent reads as zero or as empty. */
class Message {
  private readonly fields = new Map<number, (number | Uint8Array)[]>();

  constructor(bytes: Uint8Array) {
    const reader = new PbfReader(bytes);
    try {
      reader.readFields((tag) => {
        const values = this.fields.get(tag) ?? [];
        if (reader.type === VARINT) values.push(reader.readVarint());
        if (reader.type === FIXED_32) values.push(reader.readFloat());
        if (reader.type === LENGTH_PREFIXED) values.push(reader.readBytes());
        this.fields.set(tag, values);
      }, undefined);
    } catch {
      // The protobuf reader's message, about wire types, would mean nothing to a user.
      reader.pos = -1;
    }
    if (reader.pos !== bytes.length) throw new UserError('it is an Lc0 network that is damaged or cut short');
  }

  has(tag: number): boolean {
    return this.fields.has(tag);
  }

  number(tag: number): number {
    return this.fields.get(tag)?.find((value) => typeof value === 'number') ?? 0;
  }

  bytes(tag: number): Uint8Array {
    return this.allBytes(tag)[0] ?? new Uint8Array();
  }

  message(tag: number): Message {
    return new Message(this.bytes(tag));
  }

  messages(tag: number): Message[] {
    return this.allBytes(tag).map((bytes) => new Message(bytes));
  }

  private allBytes(tag: number): Uint8Array[] {
    return this.fields.get(tag)?.filter((value) => typeof value !== 'number') ?? [];
  }
}
