/** The root of the alpha-beta search: which depth and window come next, what to report, and when to stop. */

import { replay } from '../../chess/game.ts';
import type { Move } from '../../chess/move.ts';
import { makeUci } from '../../chess/uci-move.ts';
import type { Choice, Report, ThinkContext, ThinkRequest } from '../../engine.ts';
import { type MateLine, MateSearch } from '../mate-search.ts';
import { rootMoves } from '../root-moves.ts';
import { INFINITE, isDecisive, toScore } from '../score.ts';
import { timeScale } from '../time-manager.ts';
import { ASPIRATION_GROWTH, ASPIRATION_MIN_DEPTH, ASPIRATION_WINDOW, MAX_FAIL_HIGH_REDUCTION } from './margins.ts';
import { Prober } from './probing.ts';
import type { AlphaBeta } from './search.ts';

const MAX_DEPTH = 100;
/** For each node of this search, `go mate` gives the mate search this many, since its nodes are cheaper. */
const MATE_NODES_PER_NODE = 4;

interface RootMove {
  /** The PV starts with the root move. */
  moves: Move[];
  score: number;
  isLowerBound: boolean;
  depth: number;
  /** These nodes were spent on the root move, in all iterations. */
  nodes: number;
}

/** Helper threads search the same position into the same transposition table. */
export interface HelperThreads {
  /** The main thread calls this once it has aged the table. */
  start(request: ThinkRequest): void;
  /** The helpers have searched this many nodes since `start()`. */
  readonly nodes: number;
  readonly tablebaseHits: number;
}

export function searchIteratively(
  tree: AlphaBeta,
  request: ThinkRequest,
  context: ThinkContext,
  quiescenceDepth: number,
  helperThreads?: HelperThreads,
): Choice {
  const { limits } = request;
  const position = replay(request.game);
  const lines = rootMoves(position, limits.searchMoves).map(
    (move): RootMove => ({ moves: [move], score: -INFINITE, isLowerBound: false, depth: 0, nodes: 0 }),
  );
  const multiPv = Math.min(request.multiPv, lines.length);
  const uciOf = (line: RootMove): string[] => line.moves.map((move) => makeUci(move, position.chess960));

  const lastDepth = Math.min(MAX_DEPTH, limits.depth ?? Infinity);
  const mateSearch = limits.mate === undefined ? undefined : new MateSearch(limits.mate, request, context);
  const allNodes = (): number => tree.nodes + (helperThreads?.nodes ?? 0);
  const shouldStop = (): boolean => context.shouldStop() || allNodes() >= tree.nodeLimit;
  const prober = tree.tablebases && new Prober(tree.tablebases, request.options);
  const allHits = (): number | undefined => prober && prober.hits + (helperThreads?.tablebaseHits ?? 0);
  tree.start(position, { quiescenceDepth, fadesWithClock: true, prober, shouldStop });
  helperThreads?.start(request);

  const reportLines = (): void =>
    lines.slice(0, multiPv).forEach((line, index) => {
      if (line.depth > 0)
        context.report({ ...reportOf(tree, line, uciOf(line), index + 1, allNodes()), tablebaseHits: allHits() });
    });

  let stableIterations = 0;
  for (let depth = 1; ; depth++) {
    const [formerBest] = lines[0].moves;
    for (let pvIndex = 0; pvIndex < multiPv && !tree.aborted; pvIndex++)
      searchWithAspiration(tree, lines, pvIndex, depth);
    // Later lines are searched with more in the transposition table, and may come out ahead.
    if (!tree.aborted) lines.unshift(...lines.splice(0, multiPv).sort((a, b) => b.score - a.score));
    reportLines();
    // The first iteration is exempt, so that even a limit of one node gives a searched move.
    tree.nodeLimit = limits.nodes ?? Infinity;

    if (mateSearch?.isSolvedBy(lines[0].score)) break;
    const verdict = mateSearch?.advance(depth, depth === MAX_DEPTH ? Infinity : MATE_NODES_PER_NODE * tree.nodes);
    if (verdict && verdict !== 'none') {
      putFirst(lines, verdict, depth);
      reportLines();
    }

    const isForced =
      lines.length === 1 && !limits.searchMoves && request.softMs < Infinity && depth >= ASPIRATION_MIN_DEPTH;
    stableIterations = lines[0].moves[0] === formerBest ? stableIterations + 1 : 0;
    const scale = depth < ASPIRATION_MIN_DEPTH ? 1 : timeScale(stableIterations, lines[0].nodes / tree.nodes);
    const isSpent = context.now() >= request.softMs * scale || shouldStop();
    if (tree.aborted || depth >= lastDepth || verdict || isForced || isSpent) break;
  }
  const [move, ponder] = uciOf(lines[0]);
  return { move, ponder };
}

function putFirst(lines: RootMove[], mate: MateLine, depth: number): void {
  const at = lines.findIndex(({ moves }) => moves[0] === mate.moves[0]);
  const [{ nodes }] = lines.splice(at, 1);
  lines.unshift({ ...mate, isLowerBound: false, depth, nodes });
}

function reportOf(tree: AlphaBeta, line: RootMove, pv: string[], multipv: number, nodes: number): Report {
  return {
    pv,
    multipv,
    score: toScore(line.score),
    bound: line.isLowerBound ? 'lower' : undefined,
    depth: line.depth,
    selectiveDepth: tree.selectiveDepth,
    nodes,
    hashFull: tree.table.hashfull(),
  };
}

/** Aspiration: a narrow window around the last score cuts more, and is widened whenever the score falls outside it. */
function searchWithAspiration(tree: AlphaBeta, lines: RootMove[], pvIndex: number, depth: number): void {
  const expected = lines[pvIndex].score;
  let width = depth < ASPIRATION_MIN_DEPTH || isDecisive(expected) ? 2 * INFINITE : ASPIRATION_WINDOW;
  let alpha = Math.max(-INFINITE, expected - width);
  let beta = Math.min(INFINITE, expected + width);
  // A move that has failed high is very likely best, so its score is settled by a shallower search.
  let reduction = 0;
  for (;;) {
    const score = searchRoot(tree, lines, pvIndex, depth, reduction, alpha, beta);
    if (tree.aborted || (score > alpha && score < beta)) return;
    width += (width * ASPIRATION_GROWTH) >> 6;
    if (score <= alpha) {
      beta = (alpha + beta) >> 1;
      alpha = Math.max(-INFINITE, score - width);
      reduction = 0;
    } else {
      beta = Math.min(INFINITE, score + width);
      reduction = isDecisive(score) ? 0 : Math.min(reduction + 1, MAX_FAIL_HIGH_REDUCTION, depth - 1);
    }
  }
}

/** Moves the best of the lines from `pvIndex` on to that index. A move that proves better counts even if time then runs out. */
function searchRoot(
  tree: AlphaBeta,
  lines: RootMove[],
  pvIndex: number,
  depth: number,
  reduction: number,
  alpha: number,
  beta: number,
): number {
  // The line that was best stays first, and the others are ordered as the moves of any node are.
  const order = tree.orderRootMoves();
  lines.push(...lines.splice(pvIndex + 1).sort((a, b) => order.indexOf(a.moves[0]) - order.indexOf(b.moves[0])));
  let bestScore = -INFINITE;
  for (let index = pvIndex; index < lines.length && bestScore < beta; index++) {
    const [move] = lines[index].moves;
    const raisedAlpha = Math.max(alpha, bestScore);
    const nodesBefore = tree.nodes;
    const score = tree.searchRootMove(move, index - pvIndex, depth - reduction, raisedAlpha, beta);
    lines[index].nodes += tree.nodes - nodesBefore;
    if (tree.aborted) break;
    bestScore = Math.max(bestScore, score);
    if (score <= raisedAlpha) continue;
    const [{ nodes }] = lines.splice(index, 1);
    lines.splice(pvIndex, 0, { moves: [move, ...tree.replies()], score, isLowerBound: score >= beta, depth, nodes });
  }
  return bestScore;
}
