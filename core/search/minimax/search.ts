/** The root of the batched minimax: iterative deepening, what to report, and when to stop. */

import { replay } from '../../chess/game.ts';
import type { Move } from '../../chess/move.ts';
import { makeUci } from '../../chess/uci-move.ts';
import type { Choice, ThinkContext, ThinkRequest } from '../../engine.ts';
import type { EvaluationQueue } from '../evaluation-queue.ts';
import { MateSearch } from '../mate-search.ts';
import { rootMoves } from '../root-moves.ts';
import { INFINITE, isMate, MATE, toScore } from '../score.ts';
import { MinimaxNode, type MinimaxSettings, MinimaxTree } from './tree.ts';

const MAX_DEPTH = 64;
/** For each position evaluated, `go mate` gives the mate search this many nodes, since they need no network. */
const MATE_NODES_PER_NODE = 2000;

interface Line {
  node: MinimaxNode;
  /** The PV starts with the root move. */
  moves: Move[];
  score: number;
  depth: number;
}

export async function searchMinimax(
  queue: EvaluationQueue,
  settings: MinimaxSettings,
  request: ThinkRequest,
  context: ThinkContext,
): Promise<Choice> {
  const { limits } = request;
  const position = replay(request.game);
  const { moves, priors, centipawns } = await queue.start(position);
  const priorOf = (move: Move): number => priors?.[moves.indexOf(move)] ?? 0;
  let candidates = rootMoves(position, limits.searchMoves)
    .sort((a, b) => priorOf(b) - priorOf(a))
    .map((move) => new MinimaxNode(move, priorOf(move)));
  const multiPv = Math.min(request.multiPv, candidates.length);
  const uciOf = (line: readonly Move[]): string[] => line.map((move) => makeUci(move, position.chess960));

  const lastDepth = Math.min(MAX_DEPTH, limits.depth ?? Infinity);
  const tree = new MinimaxTree(position, queue, settings);
  const mateSearch = limits.mate === undefined ? undefined : new MateSearch(limits.mate, request, context);

  let lines: Line[] = [];
  const reportLines = (): void => {
    const { nodes, selectiveDepth } = tree;
    lines.forEach(({ moves, score, depth }, at) => {
      context.report({ pv: uciOf(moves), multipv: at + 1, score: toScore(score), depth, selectiveDepth, nodes });
    });
  };

  for (let depth = 1; ; depth++) {
    // The first iteration is exempt, so that even a limit of one node gives a searched move.
    const nodeLimit = depth > 1 ? (limits.nodes ?? Infinity) : Infinity;
    const isSpent = (): boolean => tree.nodes >= nodeLimit || context.shouldStop();
    let certain: Line[];
    do {
      tree.startPass(nodeLimit);
      certain = passOverRoot(tree, candidates, centipawns, depth, multiPv);
      await queue.run();
    } while (tree.guesses > 0 && !isSpent());

    // The lines of the last iteration are searched first, so once they are certain, any that beats them counts.
    if (certain.length === multiPv) lines = certain;
    candidates = [...new Set([...lines.map(({ node }) => node), ...candidates])];
    reportLines();

    const isSolved = lines.every(({ score }) => isMate(score) && MATE - Math.abs(score) <= depth);
    if (mateSearch?.isSolvedBy(lines[0]?.score ?? -INFINITE)) break;
    const isLastTurn = isSolved || depth === MAX_DEPTH;
    const verdict = mateSearch?.advance(
      isLastTurn ? MAX_DEPTH : depth,
      isLastTurn ? Infinity : MATE_NODES_PER_NODE * tree.nodes,
    );
    if (verdict && verdict !== 'none') {
      const others = lines.filter(({ moves }) => moves[0] !== verdict.moves[0]);
      lines = [{ ...verdict, node: new MinimaxNode(verdict.moves[0]), depth }, ...others].slice(0, multiPv);
      reportLines();
    }

    const isForced = candidates.length === 1 && !limits.searchMoves && request.softMs < Infinity;
    const isOver = tree.nodes >= (limits.nodes ?? Infinity) || context.now() >= request.softMs || context.shouldStop();
    if (depth >= lastDepth || isSolved || verdict || isForced || isOver) break;
  }
  const [move, ponder] = uciOf(lines[0]?.moves ?? [candidates[0].move]);
  return { move, ponder };
}

/** Gives the best lines among the moves that came before the first guess, best first. */
function passOverRoot(
  tree: MinimaxTree,
  candidates: readonly MinimaxNode[],
  staticEval: number,
  depth: number,
  multiPv: number,
): Line[] {
  let leaders: Line[] = [];
  let certain = leaders;
  const highestPrior = Math.max(...candidates.map(({ prior }) => prior));
  for (const node of candidates) {
    const alpha = leaders[multiPv - 1]?.score ?? -INFINITE;
    const score = tree.scoreByPrior(node, highestPrior, staticEval, depth, 0, alpha, INFINITE);
    if (tree.isPassOver) break;
    if (score <= alpha) continue;
    const line = { node, moves: lineFrom(node), score, depth };
    leaders = [...leaders, line].sort((a, b) => b.score - a.score).slice(0, multiPv);
    if (tree.guesses === 0) certain = leaders;
  }
  return certain;
}

function lineFrom(first: MinimaxNode): Move[] {
  const moves: Move[] = [];
  for (let node: MinimaxNode | undefined = first; node; node = node.best) moves.push(node.move);
  return moves;
}
