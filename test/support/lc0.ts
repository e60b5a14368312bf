/** Makes tiny networks in Lc0's format, and evaluates them in the plainest way. */
import { PbfWriter } from 'pbf';
import { Random } from '../../core/random.ts';

const CHANNELS = 4;

/** Writes `{ tag: value }`. A list repeats its field, and `[float]` in a Float32Array is a fixed32. */
export function protobuf(fields) {
  const writer = new PbfWriter();
  for (const [tag, given] of Object.entries(fields)) {
    for (const value of Array.isArray(given) ? given : [given]) {
      if (typeof value === 'number') writer.writeVarintField(Number(tag), value);
      else if (value instanceof Float32Array) writer.writeFloatField(Number(tag), value[0]);
      else if (value) writer.writeBytesField(Number(tag), value instanceof Uint8Array ? value : protobuf(value));
    }
  }
  return writer.finish();
}

export function lc0File(networkFormat, rest) {
  return Buffer.concat([Buffer.from([0x0d, 0xc0, 1, 0, 0]), protobuf({ 4: { 1: 1, 2: networkFormat }, ...rest })]);
}

export function tinyLc0({ hasExcitation = true, isConvolutional = true, isWdl = true, format = {}, extra = {} } = {}) {
  const random = new Random(1);
  const tensor = (length, min = -0.5, max = 0.5) => {
    const steps = Uint16Array.from({ length }, () => random.below(65_536));
    const field = { 1: Float32Array.of(min), 2: Float32Array.of(max), 3: new Uint8Array(steps.buffer) };
    return { field, values: Array.from(steps, (step) => min + ((max - min) * step) / 65_535) };
  };
  const dense = (inputs, outputs) => {
    const [weights, biases] = [tensor(inputs * outputs, -0.25, 0.25), tensor(outputs)];
    const run = (x) =>
      biases.values.map((bias, row) => x.reduce((sum, v, at) => sum + v * weights.values[row * inputs + at], bias));
    return { weights: weights.field, biases: biases.field, run };
  };
  const convolution = (inputs, outputs, size, hasNorm = true) => {
    const weights = tensor(inputs * outputs * size * size, -0.25, 0.25);
    const [biases, means, variances, gammas, betas] = [0, 0, 1, 1, 0].map((low) =>
      tensor(outputs, low - 0.5, low + 0.5),
    );
    const norm = hasNorm ? { 3: means.field, 4: variances.field, 5: gammas.field, 6: betas.field } : {};
    const run = (x) =>
      Array.from({ length: 64 * outputs }, (_, cell) => {
        const out = cell >> 6;
        let sum = biases.values[out];
        for (let tap = 0; tap < inputs * size * size; tap++) {
          const rank = ((cell >> 3) & 7) + (Math.floor(tap / size) % size) - (size >> 1);
          const file = (cell & 7) + (tap % size) - (size >> 1);
          if ((rank | file) >> 3 !== 0) continue;
          sum +=
            weights.values[out * inputs * size * size + tap] * x[64 * Math.floor(tap / size / size) + 8 * rank + file];
        }
        if (!hasNorm) return sum;
        return (
          ((sum - means.values[out]) / Math.sqrt(variances.values[out] + 1e-5)) * gammas.values[out] + betas.values[out]
        );
      });
    return { field: { 1: weights.field, 2: biases.field, ...norm }, run };
  };

  const input = convolution(112, CHANNELS, 3);
  const [first, second] = [0, 1].map(() => convolution(CHANNELS, CHANNELS, 3));
  const [squeeze, excite] = [dense(CHANNELS, 2), dense(2, 2 * CHANNELS)];
  const policyHidden = convolution(CHANNELS, 2, isConvolutional ? 3 : 1);
  const policy = isConvolutional ? convolution(2, 80, 3, false) : dense(128, 1858);
  const [valuePlanes, valueHidden, value] = [convolution(CHANNELS, 2, 1), dense(128, 8), dense(8, isWdl ? 3 : 1)];
  const excitation = { 1: squeeze.weights, 2: squeeze.biases, 3: excite.weights, 4: excite.biases };
  const weights = {
    1: input.field,
    2: [{ 1: first.field, 2: second.field, 3: hasExcitation && excitation }],
    ...(isConvolutional
      ? { 11: policyHidden.field, 3: policy.field }
      : { 3: policyHidden.field, 4: policy.weights, 5: policy.biases }),
    ...{ 6: valuePlanes.field, 7: valueHidden.weights, 8: valueHidden.biases, 9: value.weights, 10: value.biases },
    ...extra,
  };

  const relu = (x) => x.map((v) => Math.max(0, v));
  /** Gives the outputs of the two heads before any softmax, tanh or picking of cells. */
  const run = (planes) => {
    const x = relu(input.run([...planes]));
    let y = second.run(relu(first.run(x)));
    if (hasExcitation) {
      const means = Array.from(
        { length: CHANNELS },
        (_, at) => y.slice(64 * at, 64 * at + 64).reduce((a, b) => a + b) / 64,
      );
      const gates = excite.run(relu(squeeze.run(means)));
      y = y.map((v, at) => v / (1 + Math.exp(-gates[at >> 6])) + gates[CHANNELS + (at >> 6)]);
    }
    const body = relu(x.map((v, at) => v + y[at]));
    return {
      policy: policy.run(relu(policyHidden.run(body))),
      value: value.run(relu(valueHidden.run(relu(valuePlanes.run(body))))),
    };
  };
  const networkFormat = { 1: 1, 3: hasExcitation ? 4 : 3, 4: isConvolutional ? 2 : 1, 5: isWdl ? 2 : 1, ...format };
  return { bytes: lc0File(networkFormat, { 10: weights }), run };
}
