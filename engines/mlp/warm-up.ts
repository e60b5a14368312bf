/** The warm-up makes V8 compile the search before the first move is on the clock. */

import type { Engine } from '../../core/engine.ts';
import type { OptionValues } from '../../core/options.ts';
import { makeContext, makeRequest } from '../../core/request.ts';
import { BENCH_POSITIONS } from '../../core/search/bench-positions.ts';
import { PROBE_LIMIT } from '../../core/syzygy/options.ts';

/**
 * V8 compiles only the branches that it has seen taken, and deoptimises when it meets another. So the rare cases come
 * first: en passant, promotion and castling, mates, the fifty-move rule, and bare kings of either colour.
 */
const RARE_POSITIONS = [
  'r3k2r/1P3ppp/8/2pPp3/5p2/8/1p2P1PP/R3K2R w KQkq c6 0 20',
  '8/8/3k4/8/8/2BNK3/8/8 w - - 0 70',
  '8/8/3kr3/8/8/3K4/8/8 b - - 94 120',
  '7k/8/5K2/8/8/8/8/1Q6 w - - 97 120',
  '8/2b5/3k4/3n4/8/3K1N2/3B4/8 w - - 0 70',
];
const RARE_NODES = 1500;
/** With half as many, the first moves of a game are slower. More would only delay `readyok`. */
const BENCH_NODES = 3000;

/** The engine must think synchronously. */
export function warmedUp(engine: Engine, options: OptionValues): Engine {
  const unprobed = { ...options, [PROBE_LIMIT.name]: 0 };
  const think = (fen: string, nodes: number): unknown =>
    engine.think(
      makeRequest({ game: { fen, moves: [], chess960: false }, limits: { nodes }, multiPv: 1, options: unprobed }),
      makeContext(),
    );
  for (const fen of RARE_POSITIONS) think(fen, RARE_NODES);
  for (const fen of BENCH_POSITIONS) think(fen, BENCH_NODES);
  engine.newGame?.();
  return engine;
}
