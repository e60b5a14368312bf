/** The root of the Monte Carlo search: taking over the last tree, what to report, and when to stop. */

import { type Game, replay } from '../../chess/game.ts';
import type { Move } from '../../chess/move.ts';
import type { Position } from '../../chess/position.ts';
import { makeUci, parseUci } from '../../chess/uci-move.ts';
import type { Choice, ThinkContext, ThinkRequest } from '../../engine.ts';
import type { CachedEvaluation, EvaluationQueue } from '../evaluation-queue.ts';
import { rootMoves } from '../root-moves.ts';
import { toScore } from '../score.ts';
import { MctsNode, MctsTree, type PuctSettings, priorOf, proofForParent } from './tree.ts';
import { type ValueScale, valueScaleOf } from './value-scale.ts';

/** MCTS has no depth of its own, so each further ply of `go depth` stands for twice as many playouts. */
const PLAYOUTS_AT_DEPTH_1 = 32;
const REPORT_INTERVAL_MS = 1000;

export interface MctsSettings extends PuctSettings {
  batchSize: number;
  /** The tree keeps at most this many nodes. */
  capacity: number;
}

interface Edge {
  move: Move;
  child: MctsNode | undefined;
  prior: number;
}

export class Mcts {
  private last: { game: Game; root: MctsNode } | undefined;

  constructor(private readonly queue: EvaluationQueue) {}

  clear(): void {
    this.last = undefined;
  }

  async search(settings: MctsSettings, request: ThinkRequest, context: ThinkContext): Promise<Choice> {
    const { batchSize, capacity } = settings;
    const { game, limits } = request;
    const scale = valueScaleOf(this.queue.evaluator);
    const position = replay(game);
    const evaluation = await this.queue.start(position);
    const kept = limits.searchMoves ? undefined : this.reusedRoot(game);
    // A search that throws leaves its tree unfit for another.
    this.clear();
    const root = kept ?? newRoot(evaluation, rootMoves(position, limits.searchMoves), scale);
    const tree = new MctsTree(root, position, this.queue, settings, scale);
    // The root's own evaluation counts as the first playout.
    tree.playouts = 1;

    const mostPlayouts = Math.min(
      limits.nodes ?? Infinity,
      PLAYOUTS_AT_DEPTH_1 * 2 ** ((limits.depth ?? Infinity) - 1),
    );
    const isForced = evaluation.moves.length === 1 && request.softMs < Infinity;
    let reported = { depth: 0, at: 0 };
    while (tree.playouts < mostPlayouts && root.proof === undefined && !context.shouldStop()) {
      await tree.playBatch(batchSize, mostPlayouts - tree.playouts);
      if (tree.size > capacity) tree.trim(capacity / 2);
      if (isForced || context.now() >= request.softMs) break;
      if (depthOf(tree) === reported.depth && context.now() < reported.at + REPORT_INTERVAL_MS) continue;
      reported = { depth: depthOf(tree), at: context.now() };
      report(tree, position, request, context);
    }
    if (!limits.searchMoves) this.last = { game, root };
    const [move, ponder] = report(tree, position, request, context);
    return { move, ponder };
  }

  /** Tree reuse: finds the node of the last search's tree that the game has reached, if it was expanded. */
  private reusedRoot({ fen, moves, chess960 }: Game): MctsNode | undefined {
    if (!this.last) return undefined;
    const { game } = this.last;
    const goesOn = game.fen === fen && game.chess960 === chess960 && game.moves.every((move, at) => move === moves[at]);
    if (!goesOn) return undefined;
    const position = replay(game);
    let node: MctsNode | undefined = this.last.root;
    for (const text of moves.slice(game.moves.length)) {
      const move = parseUci(position, text);
      node = node?.evaluation && node.children?.[node.evaluation.moves.indexOf(move)];
      position.play(move);
    }
    return node?.children && node;
  }
}

/** Makes a root that has only the moves given, in their order. */
function newRoot(whole: CachedEvaluation, moves: readonly Move[], scale: ValueScale): MctsNode {
  const priors = whole.priors && Float32Array.from(moves, (move) => whole.priors?.[whole.moves.indexOf(move)] ?? 0);
  const total = priors?.reduce((sum, prior) => sum + prior) ?? 0;
  const shares = total > 0 ? priors?.map((prior) => prior / total) : undefined;
  const root = new MctsNode({ ...whole, moves, priors: shares }, undefined);
  root.visits = 1;
  root.valueSum = scale.toValue(whole.centipawns);
  return root;
}

function depthOf({ playouts }: MctsTree): number {
  return 1 + Math.max(0, Math.floor(Math.log2(playouts / PLAYOUTS_AT_DEPTH_1)));
}

/** Edges are sorted best first: the quickest mates, then the most visited, and last those that get mated. */
function edgesOf({ evaluation, children }: MctsNode): Edge[] {
  if (!evaluation) return [];
  const proofOf = ({ child }: Edge): number => proofForParent(child?.proof ?? 0);
  const visitsOf = ({ child }: Edge): number => child?.visits ?? 0;
  const meritOf = ({ child, prior }: Edge): number => (child ? -child.value : prior);
  return evaluation.moves
    .map((move, at) => ({ move, child: children?.[at], prior: priorOf(evaluation, at) }))
    .sort((a, b) => proofOf(b) - proofOf(a) || visitsOf(b) - visitsOf(a) || meritOf(b) - meritOf(a));
}

/** Reports the `MultiPV` lines, and returns the best one. */
function report(tree: MctsTree, position: Position, { multiPv }: ThinkRequest, context: ThinkContext): string[] {
  const { root, playouts, selectiveDepth } = tree;
  const edges = edgesOf(root).slice(0, multiPv);
  const lines = edges.map(({ move, child }, at) => {
    const moves = [move];
    for (let node = child; node?.children; ) {
      const [best] = edgesOf(node);
      moves.push(best.move);
      node = best.child;
    }
    const pv = moves.map((next) => makeUci(next, position.chess960));
    const score =
      child?.proof === undefined ? tree.scale.toScore(child ? -child.value : root.value) : proofForParent(child.proof);
    context.report({
      pv,
      multipv: at + 1,
      score: toScore(score),
      depth: depthOf(tree),
      selectiveDepth,
      nodes: playouts,
    });
    return pv;
  });
  return lines[0];
}
