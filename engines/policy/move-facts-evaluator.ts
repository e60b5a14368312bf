import { MAX_MOVES } from '../../core/chess/move.ts';
import { legalMoves } from '../../core/chess/movegen.ts';
import type { Position } from '../../core/chess/position.ts';
import { writeClockFacts } from '../../core/encoding/move-facts/clock.ts';
import { MOVE_FACTS_SIZES, MOVE_FACTS_VERSION, MoveFactsEncoder } from '../../core/encoding/move-facts/encoder.ts';
import type { BatchEvaluator, Evaluation, EvaluationContext } from '../../core/evaluation/batch-evaluator.ts';
import { checkFormatVersion, checkTensors, type ExpectedTensor } from '../../core/onnx/model-file.ts';
import type { Network, Tensor, TensorData } from '../../core/onnx/network.ts';
import type { OnnxFile } from '../../core/onnx/reader.ts';
import { readPolicy, readThinkTime, readValue } from './outputs.ts';

const { boardSlots, boardFacts, clockFacts, moveSlots, moveFacts } = MOVE_FACTS_SIZES;

/** The moves of all positions form one list, which `move_count` divides. A rating of 0 asks for best play. */
const INPUTS: readonly ExpectedTensor[] = [
  { name: 'board_features', type: 'int32', shape: ['batch', boardSlots] },
  { name: 'board_facts', type: 'int8', shape: ['batch', boardFacts] },
  { name: 'rating', shape: ['batch'] },
  { name: 'move_count', type: 'int32', shape: ['batch'] },
  { name: 'move_features', type: 'int32', shape: ['moves', moveSlots] },
  { name: 'move_facts', type: 'int8', shape: ['moves', moveFacts] },
];

const OUTPUTS: readonly ExpectedTensor[] = [
  { name: 'policy', shape: ['moves'] },
  { name: 'wdl', shape: ['batch', 3] },
];
const CLOCK_INPUT: ExpectedTensor = { name: 'clock_facts', shape: ['batch', clockFacts] };
const TIME_OUTPUT: ExpectedTensor = { name: 'think_time', shape: ['batch', 3] };

interface Layout {
  hasClock: boolean;
  /** A network that was tuned to one player has that player's style only at this rating. */
  playerRating?: number;
}

/** Throws a `UserError` unless the file has the tensors of its format version. */
export function readLayout(file: OnnxFile): Layout {
  checkFormatVersion(file, MOVE_FACTS_VERSION);
  const hasClock = file.metadata.get('format_version') !== '1';
  checkTensors(file, hasClock ? [...INPUTS, CLOCK_INPUT] : INPUTS, hasClock ? [...OUTPUTS, TIME_OUTPUT] : OUTPUTS);
  return { hasClock, playerRating: Number(file.metadata.get('player_rating')) || undefined };
}

function firstRows(data: TensorData, rows: number, width: number): Tensor {
  return { data: data.subarray(0, rows * width), shape: [rows, width] };
}

/** Runs the network that scores each legal move from its facts. */
export class MoveFactsEvaluator implements BatchEvaluator {
  readonly hasPolicy = true;
  private encoder = new MoveFactsEncoder(1, MAX_MOVES);
  private queued: { moveCount: number; rating: number; clock: Float32Array; wantsPriors: boolean }[] = [];
  private moveTotal = 0;

  constructor(
    private readonly network: Network,
    private readonly layout: Layout,
  ) {}

  add(position: Position, context: EvaluationContext): void {
    const moves = context.moves ?? legalMoves(position);
    this.encoder = this.encoder.withRoomFor(this.queued.length + 1, this.moveTotal + moves.length);
    this.encoder.encodeBoard(position, this.queued.length);
    for (const move of moves) this.encoder.encodeMove(position, move, this.moveTotal++);
    const clock = new Float32Array(clockFacts);
    writeClockFacts(position, context.clock, clock, 0);
    this.queued.push({
      moveCount: moves.length,
      rating: this.layout.playerRating ?? context.rating ?? 0,
      clock,
      wantsPriors: context.moves !== undefined,
    });
  }

  async run(): Promise<Evaluation[]> {
    const { encoder, queued, moveTotal } = this;
    this.queued = [];
    this.moveTotal = 0;
    if (queued.length === 0) return [];
    const shape = [queued.length];
    const clocks = Float32Array.from(queued.flatMap(({ clock }) => [...clock]));
    const {
      policy,
      wdl,
      think_time: times,
    } = await this.network.run({
      board_features: firstRows(encoder.boardFeatures, queued.length, boardSlots),
      board_facts: firstRows(encoder.boardFacts, queued.length, boardFacts),
      rating: { data: Float32Array.from(queued, ({ rating }) => rating), shape },
      move_count: { data: Int32Array.from(queued, ({ moveCount }) => moveCount), shape },
      move_features: firstRows(encoder.moveFeatures, moveTotal, moveSlots),
      move_facts: firstRows(encoder.moveFacts, moveTotal, moveFacts),
      ...(this.layout.hasClock && { clock_facts: firstRows(clocks, queued.length, clockFacts) }),
    });
    let end = 0;
    return queued.map(({ moveCount, wantsPriors }, row) => {
      end += moveCount;
      if (!wantsPriors) return readValue(wdl.data, row);
      const priors = policy.data.slice(end - moveCount, end);
      readPolicy(priors);
      return { ...readValue(wdl.data, row), priors, thinkTime: times && readThinkTime(times.data, row) };
    });
  }
}
