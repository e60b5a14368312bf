/** Batches for the policy network. The moves of all positions stand in one list, since their number varies widely. */
import { isLegal } from '../../core/chess/legality.ts';
import { MAX_MOVES, type Move } from '../../core/chess/move.ts';
import { ALL_MOVES, generateMoves } from '../../core/chess/movegen.ts';
import { Position } from '../../core/chess/position.ts';
import { emptySetup } from '../../core/chess/setup.ts';
import { logTime, usualLogTime, writeClockFacts } from '../../core/encoding/move-facts/clock.ts';
import { HISTORY_PLIES, MOVE_FACTS_SIZES, MoveFactsEncoder } from '../../core/encoding/move-facts/encoder.ts';
import type { Random } from '../../core/random.ts';
import { moverRating } from '../../data/dataset/sample.ts';
import { readGame, readLabels, readSetup } from '../../data/formats/rkd.ts';
import { readSample } from '../../data/formats/rkd-file.ts';
import { type BatchEncoder, tensor, writeWdl } from './tensors.ts';

/** The most moves of a policy that are used, unless an `.rkd` file holds more. */
export const POLICY_WIDTH = 16;

/** This share of positions is encoded without history, so that the network also learns to play from a bare FEN. */
const SHARE_WITHOUT_HISTORY = 0.15;

export interface Imitation {
  /** In a rated position that has a distribution, such as Maia's, the distribution has this share of the target. */
  softLabels?: number;
  /** Every mover is taken to have this rating. */
  rating?: number;
}

const setup = emptySetup();

/**
 * A record has no history, but the positions of a game are usually consecutive. This loads the record `plies` earlier
 * into `into`, plays the stored moves, and returns whether they lead to `position`.
 */
function reachFromEarlier(
  into: Position,
  position: Position,
  plies: number,
  view: DataView,
  at: number,
  recordBytes: number,
): boolean {
  const first = at - plies * recordBytes;
  if (first < 0 || readGame(view, first) !== readGame(view, at)) return false;
  into.load(readSetup(view, first, setup));
  for (let earlier = first; earlier < at; earlier += recordBytes) {
    const { move } = readLabels(view, earlier);
    if (move === undefined || !isLegal(into, move)) return false;
    into.play(move);
  }
  return into.keyLo === position.keyLo && into.keyHi === position.keyHi;
}

/** The `target` tensor holds the policy of an unrated position that has one, and otherwise the move played. */
export function moveFactsEncoder(rows: number, random: Random, imitation: Imitation = {}): BatchEncoder {
  const { boardSlots, boardFacts, clockFacts, moveSlots, moveFacts } = MOVE_FACTS_SIZES;
  const encoder = new MoveFactsEncoder(rows, rows * MAX_MOVES);
  const [moveCount, rating] = [tensor(Int16Array, rows), tensor(Int16Array, rows)];
  const wdl = tensor(Float32Array, rows, 3);
  const [clocks, thinkTime] = [tensor(Float32Array, rows, clockFacts), tensor(Float32Array, rows)];
  const target = tensor(Float32Array, rows * MAX_MOVES);
  const moves = new Int32Array(MAX_MOVES);
  const [stored, replayed] = [new Position(), new Position()];
  let movesSoFar = 0;
  const filled = (): number => movesSoFar;

  function withHistory(view: DataView, at: number, recordBytes: number): Position {
    for (let plies = HISTORY_PLIES; plies > 0; plies--) {
      if (reachFromEarlier(replayed, stored, plies, view, at, recordBytes)) return replayed;
    }
    return stored;
  }

  return {
    tensors: {
      board_features: { data: encoder.boardFeatures, shape: [rows, boardSlots] },
      board_facts: { data: encoder.boardFacts, shape: [rows, boardFacts] },
      move_count: moveCount,
      rating,
      wdl,
      clock_facts: clocks,
      think_time: thinkTime,
      move_features: { data: encoder.moveFeatures, shape: [rows * MAX_MOVES, moveSlots], filled },
      move_facts: { data: encoder.moveFacts, shape: [rows * MAX_MOVES, moveFacts], filled },
      target: { ...target, filled },
    },
    encode(row, { view, recordBytes, timings }, at) {
      if (row === 0) movesSoFar = 0;
      const sample = readSample(view, at, recordBytes, stored);
      const level = imitation.rating ?? moverRating(sample);
      const usesHistory = random.fraction() >= SHARE_WITHOUT_HISTORY;
      const position = usesHistory ? withHistory(view, at, recordBytes) : stored;
      const { policy = [] } = sample;
      const policyShare = policy.length === 0 ? 0 : level === undefined ? 1 : (imitation.softLabels ?? 0);
      const shareOf = (move: Move): number =>
        policyShare * (policy.find((entry) => entry.move === move)?.probability ?? 0) +
        (1 - policyShare) * Number(move === sample.move);
      const timing = level === undefined ? undefined : timings?.get(at);
      writeClockFacts(position, timing?.clock, clocks.data, row * clockFacts);
      thinkTime.data[row] = timing ? logTime(timing.spentMs) - usualLogTime(timing.clock) : Number.NaN;

      encoder.encodeBoard(position, row);
      const count = generateMoves(position, ALL_MOVES, moves, 0);
      for (let next = 0; next < count; next++) {
        target.data[movesSoFar] = shareOf(moves[next]);
        encoder.encodeMove(position, moves[next], movesSoFar++);
      }
      moveCount.data[row] = count;
      rating.data[row] = level ?? 0;
      writeWdl(sample, wdl.data, 3 * row);
    },
  };
}
