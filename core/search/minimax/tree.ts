/**
 * Alpha-beta for batch evaluators. It cannot wait for each leaf in turn, so it passes over its tree again and again. A
 * pass queues each position that has no value yet, guesses the value, and goes on as if the guess were right until the
 * batch is full. Only results that rest on no guess are kept, so a pass without any gives the true minimax score.
 */

import { afterMove } from '../../chess/after-move.ts';
import { isPromotion, type Move, moveFrom, promotionType } from '../../chess/move.ts';
import { isNoisy } from '../../chess/movegen.ts';
import { isDrawInSearch } from '../../chess/outcome.ts';
import { PIECE_VALUES, QUEEN, typeOf } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { seeGe } from '../../chess/see.ts';
import type { CachedEvaluation, EvaluationQueue } from '../evaluation-queue.ts';
import { DRAW, flip, INFINITE, MATE, MAX_EVALUATION } from '../score.ts';
import { futilityMargin, reductionOf } from './selectivity.ts';

/** Quiescence follows captures for at most this many plies beyond the nominal depth. */
export const QUIESCENCE_PLIES = 8;
/** Nodes this near the root keep their children even when memory is short. */
const KEPT_PLIES = 2;
/** A pass that finds everything in the cache still ends after this many nodes, so that a stop is heard. */
const MAX_NODES_PER_PASS = 4096;
const NEVER_SEARCHED = -INFINITE;

export class MinimaxNode {
  /** A node has no evaluation until the search first reaches it. */
  evaluation: CachedEvaluation | undefined;
  /** The children stand in the order in which they are searched. */
  children: MinimaxNode[] | undefined;
  /** This is false if the children are only the captures that quiescence tries. */
  hasAllChildren = false;
  /** Without a policy, the children are ranked once by their own static values. */
  isRanked = false;
  best: MinimaxNode | undefined;
  /** The bounds hold for a search to this depth. */
  depth = NEVER_SEARCHED;
  lower = -INFINITE;
  upper = INFINITE;

  constructor(
    readonly move: Move,
    /** The policy gives the move this probability, or 0 if there is no policy. */
    readonly prior = 0,
  ) {}
}

export interface MinimaxSettings {
  /** Below the root, only this many moves of a node are searched. With `Infinity`, nothing is pruned or reduced. */
  beam: number;
  batchSize: number;
  /** Past this many nodes, a finished subtree is let go. */
  capacity: number;
}

export class MinimaxTree {
  nodes = 0;
  selectiveDepth = 0;
  /** A result is certain if this did not grow while it was worked out. */
  guesses = 0;
  /** Once the pass has been broken off, all further scores mean nothing. */
  isPassOver = false;
  private lastNodeOfPass = 0;
  private allocated = 0;

  constructor(
    private readonly position: Position,
    private readonly queue: EvaluationQueue,
    private readonly settings: MinimaxSettings,
  ) {}

  startPass(nodeLimit: number): void {
    this.guesses = 0;
    this.isPassOver = false;
    this.lastNodeOfPass = Math.min(nodeLimit, this.nodes + MAX_NODES_PER_PASS);
  }

  /** Searches an unlikely move less deep, and again in full only if it then beats `alpha`. */
  scoreByPrior(
    child: MinimaxNode,
    highestPrior: number,
    staticEval: number,
    depth: number,
    ply: number,
    alpha: number,
    beta: number,
  ): number {
    const isReducible = this.settings.beam < Infinity && alpha > -MAX_EVALUATION && child.depth < depth - 1;
    const reduction = isReducible ? reductionOf(child.prior, highestPrior, depth) : 0;
    if (reduction > 0) {
      const guessesBefore = this.guesses;
      const score = this.scoreMove(child, staticEval, depth - reduction, ply, alpha, beta);
      // A guess that a move is good does not earn it the full search, which would fill the batch with little of use.
      if (score <= alpha || this.guesses > guessesBefore) return Math.min(score, alpha);
    }
    return this.scoreMove(child, staticEval, depth, ply, alpha, beta);
  }

  /**
   * Scores a move for the side that plays it, from a position `ply` below the root with the static value `staticEval`.
   * It fails soft: a score outside the window is a bound on the true one.
   */
  private scoreMove(
    child: MinimaxNode,
    staticEval: number,
    depth: number,
    ply: number,
    alpha: number,
    beta: number,
  ): number {
    if (child.depth >= depth - 1) {
      if (flip(child.upper) >= beta || child.lower === child.upper) return flip(child.upper);
      if (flip(child.lower) <= alpha) return flip(child.lower);
    }
    const guess = staticEval + PIECE_VALUES[this.position.victimOf(child.move)];
    this.position.play(child.move);
    const score = this.search(child, flip(guess), depth - 1, ply + 1, flip(beta), flip(alpha));
    this.position.undo();
    return flip(score);
  }

  private search(node: MinimaxNode, guess: number, depth: number, ply: number, alpha: number, beta: number): number {
    const evaluation = node.evaluation ?? this.reach(node, ply);
    if (!evaluation || evaluation.isPending) {
      this.guesses++;
      return guess;
    }
    if (evaluation === DRAWN) return DRAW;
    if (evaluation.moves.length === 0) return this.position.inCheck ? ply - MATE : DRAW;
    // Mate distance pruning: nothing here can beat a mate that is already nearer.
    if (MATE - ply - 1 <= alpha) return MATE - ply - 1;

    const guessesBefore = this.guesses;
    const isQuiescent = depth <= 0 && !this.position.inCheck;
    let bestScore = isQuiescent ? evaluation.centipawns : -INFINITE;
    if (bestScore >= beta || depth <= -QUIESCENCE_PLIES) return evaluation.centipawns;

    const { centipawns, priors } = evaluation;
    const margin = priors && this.settings.beam < Infinity && !this.position.inCheck ? futilityMargin(depth) : Infinity;
    if (centipawns - margin >= beta && beta > -MAX_EVALUATION) return centipawns - margin;

    const children = this.childrenOf(node, evaluation, isQuiescent);
    const needsRanking = !evaluation.priors && depth > 1 && !node.isRanked;
    if (needsRanking && !this.rank(node, children, ply)) return evaluation.centipawns;
    const width = !isQuiescent && (evaluation.priors || node.isRanked) ? this.settings.beam : Infinity;

    const highestPrior = priors && depth > 1 ? Math.max(...priors) : 0;
    let bestAt = -1;
    for (let at = 0; at < children.length && bestScore < beta; at++) {
      // The beam leaves out no capture that quiescence would try, and no mate is believed until every move has been tried.
      if (at >= width && bestScore >= -MAX_EVALUATION && !isSoundCapture(this.position, children[at].move)) continue;
      const floor = Math.max(alpha, bestScore);
      const hope = centipawns + gainOf(this.position, children[at].move) + margin;
      const score =
        hope <= floor && !afterMove(this.position, children[at].move, isInCheck)
          ? hope
          : this.scoreByPrior(children[at], highestPrior, centipawns, depth, ply, floor, beta);
      if (this.isPassOver) return DRAW;
      if (score <= bestScore) continue;
      bestScore = score;
      if (score > alpha) bestAt = at;
    }
    if (this.guesses === guessesBefore) {
      keepBounds(node, depth, bestScore, alpha, beta);
      node.best = bestAt < 0 ? undefined : children[bestAt];
      if (bestAt > 0) children.unshift(...children.splice(bestAt, 1));
      if (this.allocated > this.settings.capacity && ply > KEPT_PLIES) forgetChildren(node);
    }
    return bestScore;
  }

  /** The position must be the node's. Gives `undefined`, and ends the pass, if there is no room for it in this one. */
  private reach(node: MinimaxNode, ply: number): CachedEvaluation | undefined {
    this.isPassOver = this.queue.length >= this.settings.batchSize || this.nodes >= this.lastNodeOfPass;
    if (this.isPassOver) return undefined;
    this.nodes++;
    this.selectiveDepth = Math.max(this.selectiveDepth, ply);
    node.evaluation = isDrawInSearch(this.position, ply) ? DRAWN : this.queue.request(this.position);
    return node.evaluation;
  }

  private childrenOf(node: MinimaxNode, { moves, priors }: CachedEvaluation, isQuiescent: boolean): MinimaxNode[] {
    if (node.children && (isQuiescent || node.hasAllChildren)) return node.children;
    const { position } = this;
    const children: MinimaxNode[] = [];
    const priorities: number[] = [];
    for (let at = 0; at < moves.length; at++) {
      const move = moves[at];
      if (isQuiescent && !isSoundCapture(position, move)) continue;
      // A policy may give all four promotions one probability, so the gain breaks its ties.
      const priority = mvvLva(position, move) + (priors ? priors[at] * 1e12 : 0);
      insertSorted(children, priorities, new MinimaxNode(move, priors?.[at]), priority);
    }
    this.allocated += children.length;
    node.children = children;
    node.hasAllChildren = !isQuiescent;
    return children;
  }

  /** Sorts the children by their own values. Gives false while some of those are still to come. */
  private rank(node: MinimaxNode, children: MinimaxNode[], ply: number): boolean {
    const { position } = this;
    for (const child of children) {
      if (child.evaluation || this.isPassOver) continue;
      position.play(child.move);
      this.reach(child, ply + 1);
      position.undo();
    }
    if (children.some(({ evaluation }) => !evaluation || evaluation.isPending)) {
      this.guesses++;
      return false;
    }
    const priorities: number[] = [];
    for (const child of children.splice(0)) {
      const { moves, centipawns } = child.evaluation as CachedEvaluation;
      // A static value does not see that the piece can be taken.
      const risk = seeGe(position, child.move, 0) ? 0 : moverValue(position, child.move);
      const mayMate = moves.length === 0 && child.evaluation !== DRAWN;
      insertSorted(children, priorities, child, child === node.best || mayMate ? INFINITE : flip(centipawns) - risk);
    }
    node.isRanked = true;
    return true;
  }
}

/** Stands for any position that is drawn by rule, which depends on the path and so is never cached. */
const DRAWN: CachedEvaluation = {
  keyLo: 0,
  keyHi: 0,
  moves: [],
  isPending: false,
  centipawns: DRAW,
  priors: undefined,
};

function keepBounds(node: MinimaxNode, depth: number, score: number, alpha: number, beta: number): void {
  if (node.depth !== depth) {
    node.depth = depth;
    node.lower = -INFINITE;
    node.upper = INFINITE;
  }
  if (score > alpha) node.lower = score;
  if (score < beta) node.upper = score;
}

function forgetChildren(node: MinimaxNode): void {
  node.children = undefined;
  node.isRanked = false;
}

function isSoundCapture(position: Position, move: Move): boolean {
  const isUnderpromotion = isPromotion(move) && promotionType(move) !== QUEEN;
  return isNoisy(position, move) && !isUnderpromotion && seeGe(position, move, 0);
}

function isInCheck(position: Position): boolean {
  return position.inCheck;
}

function gainOf(position: Position, move: Move): number {
  return PIECE_VALUES[position.victimOf(move)] + (isPromotion(move) ? PIECE_VALUES[promotionType(move)] : 0);
}

function moverValue(position: Position, move: Move): number {
  return PIECE_VALUES[typeOf(position.board[moveFrom(move)])];
}

/** MVV-LVA puts the most valuable victim first, and then the least valuable attacker. */
function mvvLva(position: Position, move: Move): number {
  const won = gainOf(position, move);
  return won > 0 ? 10 * won - moverValue(position, move) : 0;
}

/** Keeps both lists in falling order of priority. Among equals, the earlier stays ahead. */
function insertSorted(nodes: MinimaxNode[], priorities: number[], node: MinimaxNode, priority: number): void {
  let at = nodes.length;
  for (; at > 0 && priorities[at - 1] < priority; at--) {
    nodes[at] = nodes[at - 1];
    priorities[at] = priorities[at - 1];
  }
  nodes[at] = node;
  priorities[at] = priority;
}
