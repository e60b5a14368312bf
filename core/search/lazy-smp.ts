/**
 * Lazy SMP: several threads search the same position, and meet only in the hash table. Each finds there what the
 * others have settled, and goes on to something else. The first thread alone keeps time, reports and chooses.
 */
import type { Choice, Engine, EngineHost, Helper, ThinkContext, ThinkRequest } from '../engine.ts';
import type { Evaluator } from '../evaluation/evaluator.ts';
import { AlphaBeta } from './alpha-beta.ts';
import { HashTable } from './hash-table.ts';
import type { Company } from './iterative-deepening.ts';

type Search = (tree: AlphaBeta, request: ThinkRequest, context: ThinkContext, company?: Company) => Choice;

// Beside the table the threads share an array of float64: the table's age, then each helper's count of nodes.
const AGE = 0;
/** Each has a cache line to itself. */
const CELL_SPACING = 8;

function nodesCell(helper: number): number {
  return CELL_SPACING * (helper + 1);
}

/** The first thread's engine. */
export class Team implements Engine {
  /** Settles once the helpers have left the last search. The move does not wait for that. */
  private atRest: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly tree: AlphaBeta,
    private readonly helpers: readonly Helper[],
    private readonly cells: Float64Array,
    private readonly search: Search,
  ) {}

  /** `hash` is the memory of the tree's table. */
  static async start(
    tree: AlphaBeta,
    hash: ArrayBufferLike,
    helperCount: number,
    host: EngineHost,
    search: Search,
  ): Promise<Team> {
    const cells = host.allocate(nodesCell(helperCount) * Float64Array.BYTES_PER_ELEMENT);
    const helpers = (await host.startHelpers?.(helperCount, [hash, cells])) ?? [];
    const team = new Team(tree, helpers, new Float64Array(cells), search);
    // The helpers have warmed up in the table.
    tree.clear();
    return team;
  }

  async think(request: ThinkRequest, context: ThinkContext): Promise<Choice> {
    await this.atRest;
    const { tree, helpers, cells } = this;
    cells.fill(0);
    let stops: (() => Promise<void>)[] = [];
    const company: Company = {
      start({ game, limits: { searchMoves }, options }) {
        cells[AGE] = tree.table.currentAge;
        const endless = { game, limits: { searchMoves }, softMs: Infinity, lineCount: 1, options };
        stops = helpers.map((helper) => helper.think(endless));
      },
      get nodes() {
        let nodes = 0;
        for (let helper = 0; helper < helpers.length; helper++) nodes += cells[nodesCell(helper)];
        return nodes;
      },
    };
    try {
      return this.search(tree, request, context, company);
    } finally {
      this.atRest = Promise.all(stops.map((stop) => stop()));
    }
  }

  newGame(): void {
    this.tree.clear();
    for (const helper of this.helpers) helper.newGame();
  }
}

/** What a helper's thread runs. */
export function helperEngine(
  evaluator: Evaluator,
  { index, memory }: NonNullable<EngineHost['helping']>,
  search: Search,
): Engine {
  const cells = new Float64Array(memory[1]);
  const tree = new AlphaBeta(evaluator, new HashTable(memory[0], () => cells[AGE] | 0));
  return {
    think: (request, context) =>
      search(tree, request, {
        now: context.now,
        report: () => {},
        shouldStop() {
          cells[nodesCell(index)] = tree.nodes;
          return context.shouldStop();
        },
      }),
    newGame: () => tree.clear(),
  };
}
