/** Monte Carlo tree search by the PUCT rule, with leaves valued in batches, and with mates proved as they are met. */
import { isPromotion, type Move, promotionType } from '../../chess/move.ts';
import { isDrawInSearch } from '../../chess/outcome.ts';
import { QUEEN } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import type { CachedEvaluation, EvaluationQueue } from '../evaluation-queue.ts';
import { DRAW, flip, MATE, MAX_PLY } from '../score.ts';
import type { ValueScale } from './value-scale.ts';

/** `cpuct` grows by the logarithm of the visits in units of this. */
const CPUCT_BASE = 10_000;
/** A playout that waits for its batch counts as this much worse than its node, which sends the next elsewhere. */
const VIRTUAL_LOSS = 0.1;
/** For each place in a batch, this many playouts may collide or end in known nodes before the batch runs unfilled. */
const ATTEMPTS_PER_PLACE = 4;
/** A policy may give all four promotions one probability. */
const UNDERPROMOTION_SHARE = 0.1;

export interface PuctSettings {
  /** This weighs the priors against the values, at few visits. */
  cpuct: number;
  /** First play urgency (FPU): an unvisited move is taken to be this much worse than its parent, once all the likely ones have been tried. */
  fpuReduction: number;
}

/** A node's values and scores are for its own side to move. */
export class MctsNode {
  /** Children are indexed as the moves are. A child exists once it has been visited. */
  children: (MctsNode | undefined)[] | undefined;
  visits = 0;
  valueSum = 0;
  /** This many playouts through the node wait for their batch. */
  inFlight = 0;

  constructor(
    /** A node that is drawn by rule has no evaluation. */
    readonly evaluation: CachedEvaluation | undefined,
    /** A proof is the true score: a draw, or a mate counted from this node. */
    public proof: number | undefined,
  ) {}

  get value(): number {
    return this.proof === undefined ? this.valueSum / this.visits : Math.sign(this.proof);
  }
}

export function priorOf({ moves, priors }: CachedEvaluation, at: number): number {
  const prior = priors ? priors[at] : 1 / moves.length;
  return isPromotion(moves[at]) && promotionType(moves[at]) !== QUEEN ? UNDERPROMOTION_SHARE * prior : prior;
}

/** Turns a child's proved score into its parent's, for which a mate is one ply further away. */
export function proofForParent(proof: number): number {
  return flip(proof) + Math.sign(proof);
}

export class MctsTree {
  playouts = 0;
  selectiveDepth = 0;
  /** The size counts the nodes in memory. */
  size: number;

  constructor(
    readonly root: MctsNode,
    private readonly position: Position,
    private readonly queue: EvaluationQueue,
    private readonly settings: PuctSettings,
    readonly scale: ValueScale,
  ) {
    this.size = countNodes(root, 0);
  }

  /** Gathers a batch, runs it, and backs its values up. It makes at most `mostPlayouts`. */
  async playBatch(batchSize: number, mostPlayouts: number): Promise<void> {
    const waiting: MctsNode[][] = [];
    const collided: MctsNode[][] = [];
    const lastPlayout = this.playouts + mostPlayouts;
    for (let left = ATTEMPTS_PER_PLACE * batchSize; left > 0; left--) {
      if (this.queue.length >= batchSize || this.playouts >= lastPlayout || this.root.proof !== undefined) break;
      const sizeBefore = this.size;
      const path = this.descend();
      const isPending = path[path.length - 1].evaluation?.isPending;
      const isCollision = isPending && this.size === sizeBefore;
      if (!isCollision) this.playouts++;
      if (isPending) (isCollision ? collided : waiting).push(path);
      else backpropagate(path, this.scale);
    }
    await this.queue.run();
    for (const path of collided) for (const node of path) node.inFlight--;
    for (const path of waiting) backpropagate(path, this.scale);
  }

  /** Lets go of what lies below the least visited nodes, until no more than `capacity` are left. */
  trim(capacity: number): void {
    for (let visits = 4; this.size > capacity && visits < this.root.visits; visits *= 2) {
      this.size = countNodes(this.root, visits);
    }
  }

  /** Follows the best PUCT scores to a node that is new, pending or proved, and marks them as in flight. */
  private descend(): MctsNode[] {
    const path = [this.root];
    const moves: Move[] = [];
    let node = this.root;
    while (node.visits > 0 && node.proof === undefined && moves.length < MAX_PLY) {
      const evaluation = node.evaluation as CachedEvaluation;
      node.children ??= new Array(evaluation.moves.length).fill(undefined);
      const at = selectChild(node, evaluation, node.children, this.settings);
      moves.push(evaluation.moves[at]);
      node = node.children[at] ??= this.reach(moves);
      path.push(node);
    }
    for (const passed of path) passed.inFlight++;
    return path;
  }

  private reach(moves: readonly Move[]): MctsNode {
    const { position } = this;
    for (const move of moves) position.play(move);
    // Only a third repetition counts, since that stays true when a later search takes over the tree.
    const evaluation = isDrawInSearch(position, 0) ? undefined : this.queue.request(position);
    const isMated = evaluation?.moves.length === 0 && position.inCheck;
    for (const _ of moves) position.undo();
    this.size++;
    this.selectiveDepth = Math.max(this.selectiveDepth, moves.length);
    return new MctsNode(evaluation, evaluation?.moves.length ? undefined : isMated ? -MATE : DRAW);
  }
}

/** Gives the index of the move with the highest PUCT score, Q + U. */
function selectChild(
  node: MctsNode,
  evaluation: CachedEvaluation,
  children: readonly (MctsNode | undefined)[],
  settings: PuctSettings,
): number {
  const visits = node.visits + node.inFlight;
  const cpuct = settings.cpuct + Math.log1p(visits / CPUCT_BASE);
  const exploration = cpuct * Math.sqrt(visits);
  let visitedPolicy = 0;
  for (let at = 0; at < children.length; at++) if (children[at]) visitedPolicy += priorOf(evaluation, at);
  const fpu = node.value - settings.fpuReduction * Math.sqrt(visitedPolicy);

  let bestAt = 0;
  let bestPuctScore = -Infinity;
  for (let at = 0; at < children.length; at++) {
    const child = children[at];
    let puctScore = exploration * priorOf(evaluation, at);
    if (!child) puctScore += fpu;
    // There is nothing more to learn of a move that gets mated.
    else if (child.proof !== undefined && child.proof > DRAW) continue;
    else {
      const tries = child.visits + child.inFlight;
      const value = child.visits > 0 ? -child.value : fpu;
      puctScore = puctScore / (1 + tries) + value - (VIRTUAL_LOSS * child.inFlight) / tries;
    }
    if (puctScore > bestPuctScore) {
      bestPuctScore = puctScore;
      bestAt = at;
    }
  }
  return bestAt;
}

function backpropagate(path: readonly MctsNode[], scale: ValueScale): void {
  const leaf = path[path.length - 1];
  let value = leaf.proof === undefined ? scale.toValue((leaf.evaluation as CachedEvaluation).centipawns) : leaf.value;
  let isChildProved = false;
  for (let ply = path.length - 1; ply >= 0; ply--, value = -value) {
    const node = path[ply];
    node.inFlight--;
    node.visits++;
    node.valueSum += value;
    if (isChildProved) node.proof = proofFromChildren(node.children ?? []);
    isChildProved = node.proof !== undefined;
  }
}

/** A node is won if any move wins, and otherwise known only if all its moves are. */
function proofFromChildren(children: readonly (MctsNode | undefined)[]): number | undefined {
  let best = -MATE;
  let areAllProved = true;
  for (const child of children) {
    if (child?.proof === undefined) areAllProved = false;
    else best = Math.max(best, proofForParent(child.proof));
  }
  return areAllProved || best > DRAW ? best : undefined;
}

/** While counting, it drops the children of unproved nodes with fewer visits than given. */
function countNodes(node: MctsNode, fewestVisits: number): number {
  if (node.visits < fewestVisits && node.proof === undefined) node.children = undefined;
  let count = 1;
  for (const child of node.children ?? []) if (child) count += countNodes(child, fewestVisits);
  return count;
}
