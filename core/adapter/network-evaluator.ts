import { BLACK } from '../chess/pieces.ts';
import { Position } from '../chess/position.ts';
import { mirrorMove, mirrorSetup } from '../encoding/mirror.ts';
import type { BatchEvaluator, Evaluation, EvaluationContext } from '../evaluation/batch-evaluator.ts';
import { materialBalance } from '../evaluation/material.ts';
import { softmax } from '../evaluation/softmax.ts';
import type { Tensor } from '../onnx/network.ts';
import { centipawnsOfValue } from '../search/score.ts';
import { wdlOfChances } from '../search/wdl.ts';
import { CENTIPAWNS_OUTPUT, type Model } from './layout.ts';

interface Row {
  /** Multiplying by the sign gives the network's value for the side to move. */
  sign: number;
  /** Material stands in for the value of a network that has only a policy. */
  material: number;
  /** These are the policy indices of the moves whose priors were requested. */
  indices: number[] | undefined;
  wantsUnmasked: boolean;
}

type Outputs = Record<string, Tensor<Float32Array>>;

/** Adapts any network with one dense input to the batch interface. */
export class NetworkEvaluator implements BatchEvaluator {
  readonly hasPolicy: boolean;
  readonly hasValue: boolean;
  readonly extraKey: BatchEvaluator['extraKey'];
  private planes = new Float32Array(0);
  private rows: Row[] = [];
  private readonly mirrored = new Position();

  /** Logits that are not numbers give uniform priors, unless `onBadPolicy` throws. */
  constructor(
    private readonly model: Model,
    private readonly onBadPolicy = (): void => {},
  ) {
    this.hasPolicy = model.policy !== undefined;
    this.hasValue = model.value === undefined ? model.wdl !== undefined : model.value !== CENTIPAWNS_OUTPUT;
    this.extraKey = model.input.encoding.counter;
  }

  add(position: Position, { moves, wantsUnmasked = false }: EvaluationContext): void {
    const { input, view, value, wdl, policy } = this.model;
    const isMirrored = view === 'mirrored' && position.side === BLACK;
    const seen = isMirrored ? this.mirrored.load(mirrorSetup(position)) : position;
    this.reserve(this.rows.length + 1);
    input.encoding.encode(seen, this.planes, this.rows.length * input.encoding.size);
    this.rows.push({
      sign: view === 'white' && position.side === BLACK ? -1 : 1,
      material: value || wdl ? 0 : materialBalance(position.board, position.side),
      indices: policy && moves?.map((move) => policy.encoding.indexOf(seen, isMirrored ? mirrorMove(move) : move)),
      wantsUnmasked,
    });
  }

  async run(): Promise<Evaluation[]> {
    const { rows } = this;
    this.rows = [];
    const rowsPerRun = this.model.input.fixedBatchSize ?? rows.length;
    const evaluations: Evaluation[] = [];
    for (let first = 0; first < rows.length; first += rowsPerRun) {
      evaluations.push(...(await this.evaluate(rows.slice(first, first + rowsPerRun), first, rowsPerRun)));
    }
    return evaluations;
  }

  /** Runs the network on `count` rows of the planes. Rows beyond `rows` only pad a batch of a fixed size. */
  private async evaluate(rows: readonly Row[], first: number, count: number): Promise<Evaluation[]> {
    const { network, input, value, wdl } = this.model;
    const policy = rows.some(({ indices }) => indices) ? this.model.policy : undefined;
    const names = [value, wdl?.name, policy?.name].filter((name) => name !== undefined);
    this.reserve(first + count);
    const data = this.planes.subarray(first * input.encoding.size, (first + count) * input.encoding.size);
    const outputs =
      names.length > 0 ? await network.run({ [input.name]: { data, shape: [count, ...input.shape] } }, names) : {};
    // One allocation serves the whole batch.
    const allPriors = new Float32Array(rows.reduce((sum, { indices }) => sum + (indices?.length ?? 0), 0));
    let used = 0;
    return rows.map((row, at) => {
      const evaluation = this.valueOf(row, at, outputs);
      if (!policy || !row.indices) return evaluation;
      const { size } = policy.encoding;
      const logits = outputs[policy.name].data.subarray(at * size, (at + 1) * size);
      const priors = allPriors.subarray(used, used + row.indices.length);
      used += priors.length;
      for (let move = 0; move < priors.length; move++) priors[move] = logits[row.indices[move]];
      const legalLogSum = softmax(priors);
      if (Number.isNaN(legalLogSum)) {
        this.onBadPolicy();
        priors.fill(1 / priors.length);
      }
      evaluation.priors = priors;
      if (row.wantsUnmasked) evaluation.unmasked = unmaskedOf(logits, row.indices, legalLogSum);
      return evaluation;
    });
  }

  private valueOf({ sign, material }: Row, at: number, outputs: Outputs): Evaluation {
    const { value: name, wdl } = this.model;
    const chances = wdl && outputs[wdl.name].data.slice(3 * at, 3 * at + 3);
    if (chances && wdl.isLogits) softmax(chances);
    if (sign < 0) chances?.reverse();
    const output = name === undefined ? chances && chances[0] - chances[2] : sign * outputs[name].data[at];
    const value = name === CENTIPAWNS_OUTPUT ? undefined : output;
    const centipawns = value === undefined ? (output ?? material) : centipawnsOfValue(value);
    return { centipawns, value, wdl: chances && wdlOfChances(chances[0], chances[2]), priors: undefined };
  }

  private reserve(rows: number): void {
    const length = rows * this.model.input.encoding.size;
    if (length <= this.planes.length) return;
    const larger = new Float32Array(2 * length);
    larger.set(this.planes);
    this.planes = larger;
  }
}

function unmaskedOf(logits: Float32Array, legal: readonly number[], legalLogSum: number): Evaluation['unmasked'] {
  const top = logits.reduce((best, logit, index) => (logit > logits[best] ? index : best), 0);
  return { legalShare: Math.exp(legalLogSum - softmax(logits.slice())), isTopLegal: legal.includes(top) };
}
