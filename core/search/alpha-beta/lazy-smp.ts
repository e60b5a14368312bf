/**
 * Lazy SMP: several threads search the same position, and share only the transposition table. Each finds there
 * what the others have settled, and goes on to something else. The main thread alone keeps time, reports and chooses.
 */

import type { Choice, Engine, EngineHost, Helper, ThinkContext, ThinkRequest } from '../../engine.ts';
import { makeRequest } from '../../request.ts';
import type { HelperThreads } from './iterative-deepening.ts';
import type { AlphaBeta } from './search.ts';
import { TranspositionTable } from './transposition-table.ts';

type Search = (tree: AlphaBeta, request: ThinkRequest, context: ThinkContext, helperThreads?: HelperThreads) => Choice;

type Helping = NonNullable<EngineHost['helping']>;

interface Shared {
  hash: ArrayBufferLike;
  cells: ArrayBufferLike;
  /** This is whatever the threads' evaluators have in common, such as a network's weights. */
  evaluation: unknown;
}

// Beside the table the threads share an array of float64: the table's age, then each helper's nodes and tablebase hits.
const AGE = 0;
/** Each helper's counter has a cache line to itself, to avoid false sharing. */
const CELL_SPACING = 8;
const HITS_AFTER_NODES = 1;

function nodesCell(helper: number): number {
  return CELL_SPACING * (helper + 1);
}

/** The engine that the main search thread runs, which starts and stops the helper threads. */
export class ThreadPool implements Engine {
  /** This settles once the helpers have left the last search. The best move is returned without waiting for it. */
  private helpersIdle: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly tree: AlphaBeta,
    private readonly helpers: readonly Helper[],
    private readonly cells: Float64Array,
    private readonly search: Search,
  ) {}

  /** `hash` is the memory of the tree's table. The helpers get `evaluation` through `sharedEvaluation`. */
  static async start(
    tree: AlphaBeta,
    hash: ArrayBufferLike,
    helperCount: number,
    host: EngineHost,
    search: Search,
    evaluation?: unknown,
  ): Promise<ThreadPool> {
    const cells = host.allocate(nodesCell(helperCount) * Float64Array.BYTES_PER_ELEMENT);
    const shared: Shared = { hash, cells, evaluation };
    const helpers = (await host.startHelpers?.(helperCount, shared)) ?? [];
    const pool = new ThreadPool(tree, helpers, new Float64Array(cells), search);
    // The helpers' warm-up searches have left entries in the table.
    tree.clear();
    return pool;
  }

  async think(request: ThinkRequest, context: ThinkContext): Promise<Choice> {
    await this.helpersIdle;
    const { tree, helpers, cells } = this;
    cells.fill(0);
    const sumOfCells = (offset: number): number =>
      helpers.reduce((sum, _, helper) => sum + cells[nodesCell(helper) + offset], 0);
    let stops: (() => Promise<void>)[] = [];
    const helperThreads: HelperThreads = {
      start({ game, limits: { searchMoves }, options }) {
        cells[AGE] = tree.table.currentAge;
        const endless = makeRequest({ game, limits: { searchMoves }, multiPv: 1, options });
        stops = helpers.map((helper) => helper.think(endless));
      },
      get nodes() {
        return sumOfCells(0);
      },
      get tablebaseHits() {
        return sumOfCells(HITS_AFTER_NODES);
      },
    };
    try {
      return this.search(tree, request, context, helperThreads);
    } finally {
      this.helpersIdle = Promise.all(stops.map((stop) => stop()));
    }
  }

  newGame(): void {
    this.tree.clear();
    for (const helper of this.helpers) helper.newGame();
  }
}

export function sharedEvaluation({ shared }: Helping): unknown {
  return (shared as Shared).evaluation;
}

/** Makes the engine that a helper thread runs. */
export function helperEngine(
  newTree: (table: TranspositionTable) => AlphaBeta,
  { index, shared }: Helping,
  search: Search,
): Engine {
  const memory = shared as Shared;
  const cells = new Float64Array(memory.cells);
  const tree = newTree(new TranspositionTable(memory.hash, () => cells[AGE] | 0));
  return {
    think: (request, context) =>
      search(tree, request, {
        now: context.now,
        report: () => {},
        shouldStop() {
          cells[nodesCell(index)] = tree.nodes;
          cells[nodesCell(index) + HITS_AFTER_NODES] = tree.prober?.hits ?? 0;
          return context.shouldStop();
        },
      }),
    newGame: () => tree.clear(),
  };
}
