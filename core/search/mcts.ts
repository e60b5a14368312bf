/** Monte Carlo tree search by the PUCT rule, with leaves valued in batches, and with mates proved as they are met. */
import { isPromotion, type Move, promotionType } from '../chess/move.ts';
import { isDrawInSearch } from '../chess/outcome.ts';
import { QUEEN } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import type { Appraisal, EvaluationQueue } from './evaluation-queue.ts';
import { DRAW, flip, MATE, MAX_EVALUATION, MAX_PLY } from './score.ts';

/** How much the priors count against the values, at few visits. */
const EXPLORATION = 1.0;
/** That weight grows by the logarithm of the visits in units of this. */
const EXPLORATION_BASE = 10_000;
/** An untried move is taken to be this much worse than its parent, once all the likely ones have been tried. */
const FIRST_PLAY_PENALTY = 0.3;
/** A playout that waits for its batch counts as this much worse than its node, which sends the next elsewhere. */
const VIRTUAL_LOSS = 0.1;
/** For each place in a batch, this many playouts may come to nothing new before it is run as it is. */
const ATTEMPTS_PER_PLACE = 4;
/** The lead that is worth half a win. */
const HALF_VALUE_CP = 300;
/** A policy may give all four promotions one probability. */
const UNDERPROMOTION_SHARE = 0.1;

/** From -1 to 1. Its tails are long, so that the search still sees progress in a won game. */
export function valueOfScore(centipawns: number): number {
  return centipawns / (Math.abs(centipawns) + HALF_VALUE_CP);
}

export function scoreOfValue(value: number): number {
  const centipawns = Math.round((HALF_VALUE_CP * value) / (1 - Math.min(1, Math.abs(value))));
  return Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, centipawns)) | 0;
}

/** Its values and scores are for its own side to move. */
export class MctsNode {
  /** By the index of the move. A child exists once it has been tried. */
  children: (MctsNode | undefined)[] | undefined;
  visits = 0;
  valueSum = 0;
  /** Playouts through it that wait for their batch. */
  inFlight = 0;

  constructor(
    /** `undefined` for a draw by rule. */
    readonly appraisal: Appraisal | undefined,
    /** The true score, if known: a draw, or a mate counted from this node. */
    public proof: number | undefined,
  ) {}

  get value(): number {
    return this.proof === undefined ? this.valueSum / this.visits : Math.sign(this.proof);
  }
}

export function priorOf({ moves, priors }: Appraisal, at: number): number {
  const prior = priors ? priors[at] : 1 / moves.length;
  return isPromotion(moves[at]) && promotionType(moves[at]) !== QUEEN ? UNDERPROMOTION_SHARE * prior : prior;
}

/** A child's proof, as its parent counts it. */
export function proofForParent(proof: number): number {
  return flip(proof) + Math.sign(proof);
}

export class MctsTree {
  playouts = 0;
  selectiveDepth = 0;
  /** Nodes in memory. */
  size: number;

  constructor(
    readonly root: MctsNode,
    private readonly position: Position,
    private readonly queue: EvaluationQueue,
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
      const isPending = path[path.length - 1].appraisal?.isPending;
      const isCollision = isPending && this.size === sizeBefore;
      if (!isCollision) this.playouts++;
      if (isPending) (isCollision ? collided : waiting).push(path);
      else backUp(path);
    }
    await this.queue.run();
    for (const path of collided) for (const node of path) node.inFlight--;
    waiting.forEach(backUp);
  }

  /** Lets go of what lies below the least visited nodes, until no more than `capacity` are left. */
  trim(capacity: number): void {
    for (let visits = 4; this.size > capacity && visits < this.root.visits; visits *= 2) {
      this.size = countNodes(this.root, visits);
    }
  }

  /** Follows the most urgent moves to a node that is new, pending or proved, and marks them as in flight. */
  private descend(): MctsNode[] {
    const path = [this.root];
    const moves: Move[] = [];
    let node = this.root;
    while (node.visits > 0 && node.proof === undefined && moves.length < MAX_PLY) {
      const appraisal = node.appraisal as Appraisal;
      node.children ??= new Array(appraisal.moves.length).fill(undefined);
      const at = mostUrgent(node, appraisal, node.children);
      moves.push(appraisal.moves[at]);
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
    const appraisal = isDrawInSearch(position, 0) ? undefined : this.queue.request(position);
    const isMated = appraisal?.moves.length === 0 && position.inCheck;
    for (const _ of moves) position.undo();
    this.size++;
    this.selectiveDepth = Math.max(this.selectiveDepth, moves.length);
    return new MctsNode(appraisal, appraisal?.moves.length ? undefined : isMated ? -MATE : DRAW);
  }
}

/** The index of the move with the highest sum of value and promise. */
function mostUrgent(node: MctsNode, appraisal: Appraisal, children: readonly (MctsNode | undefined)[]): number {
  const visits = node.visits + node.inFlight;
  const curiosity = (EXPLORATION + Math.log1p(visits / EXPLORATION_BASE)) * Math.sqrt(visits);
  let triedShare = 0;
  for (let at = 0; at < children.length; at++) if (children[at]) triedShare += priorOf(appraisal, at);
  const untriedValue = node.value - FIRST_PLAY_PENALTY * Math.sqrt(triedShare);

  let bestAt = 0;
  let bestUrgency = -Infinity;
  for (let at = 0; at < children.length; at++) {
    const child = children[at];
    let urgency = curiosity * priorOf(appraisal, at);
    if (!child) urgency += untriedValue;
    // There is nothing more to learn of a move that gets mated.
    else if (child.proof !== undefined && child.proof > DRAW) continue;
    else {
      const tries = child.visits + child.inFlight;
      const value = child.visits > 0 ? -child.value : untriedValue;
      urgency = urgency / (1 + tries) + value - (VIRTUAL_LOSS * child.inFlight) / tries;
    }
    if (urgency > bestUrgency) {
      bestUrgency = urgency;
      bestAt = at;
    }
  }
  return bestAt;
}

function backUp(path: readonly MctsNode[]): void {
  const leaf = path[path.length - 1];
  let value = leaf.proof === undefined ? valueOfScore((leaf.appraisal as Appraisal).centipawns) : leaf.value;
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

/** On the way, it drops the children of nodes with fewer visits than given. A proof keeps its lines. */
function countNodes(node: MctsNode, fewestVisits: number): number {
  if (node.visits < fewestVisits && node.proof === undefined) node.children = undefined;
  let count = 1;
  for (const child of node.children ?? []) if (child) count += countNodes(child, fewestVisits);
  return count;
}
