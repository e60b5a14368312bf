import { MAX_MOVES, type Move, NO_MOVE } from '../chess/move.ts';
import { isNoisy } from '../chess/movegen.ts';
import { isDrawInSearch } from '../chess/outcome.ts';
import { KING, PAWN } from '../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, Position } from '../chess/position.ts';
import type { Evaluator } from '../evaluation/evaluator.ts';
import { EXACT, type HashTable, LOWER_BOUND, UPPER_BOUND } from './hash-table.ts';
import { History } from './history.ts';
import * as margins from './margins.ts';
import { MovePicker } from './move-picker.ts';
import { DRAW, flip, INFINITE, isMate, MATE, MAX_EVALUATION, MAX_PLY } from './score.ts';

/** Under a millisecond of work. */
const NODES_PER_POLL = 512;
/** In place of the evaluation of a side in check. */
const NO_EVALUATION = -INFINITE;

export interface TreeSettings {
  /** Most plies of captures beyond the nominal depth. */
  quiescenceDepth: number;
  /** Whether to prune and reduce on guesses. Without that, a mate within the depth is never missed. */
  selective: boolean;
  shouldStop(): boolean;
}

/** What one ply of the current line keeps while its children are searched. */
class Frame {
  readonly picker: MovePicker;
  readonly quietsTried = new Int32Array(MAX_MOVES);
  /** The best line found from this node. */
  readonly line = new Int32Array(MAX_PLY + 1);
  lineLength = 0;
  evaluation = NO_EVALUATION;

  constructor(history: History) {
    this.picker = new MovePicker(history);
  }
}

/** Principal-variation search below the root. Scores are for the side to move, and fail soft. Nothing here allocates. */
export class AlphaBeta {
  /** Moves played, passes included. */
  nodes = 0;
  nodeLimit = Infinity;
  /** The deepest ply reached. */
  selectiveDepth = 0;
  /** Once set, every score on the way back up is meaningless. */
  aborted = false;

  private position = new Position();
  private quiescenceDepth = 0;
  private selective = true;
  private shouldStop = (): boolean => false;
  private nodesPerPoll = NODES_PER_POLL;
  private nodesUntilPoll = 0;
  private readonly history = new History();
  private readonly frames = Array.from({ length: MAX_PLY + 2 }, () => new Frame(this.history));

  constructor(
    private readonly evaluator: Evaluator,
    readonly table: HashTable,
  ) {}

  /** Forgets all that earlier searches learnt. */
  clear(): void {
    this.table.clear();
    this.history.clear();
  }

  start(root: Position, settings: TreeSettings): void {
    root.reserve(MAX_PLY + 2);
    this.position = root;
    this.quiescenceDepth = settings.quiescenceDepth;
    this.selective = settings.selective;
    this.shouldStop = settings.shouldStop;
    this.nodes = this.selectiveDepth = 0;
    this.nodeLimit = Infinity;
    this.nodesPerPoll = this.evaluator.mayBeSlow ? 1 : NODES_PER_POLL;
    this.nodesUntilPoll = this.nodesPerPoll;
    this.aborted = false;
    for (const frame of this.frames) frame.picker.clearKillers();
    this.table.startSearch();
    this.evaluator.reset?.(root);
    this.frames[0].evaluation = this.staticEvaluation(false);
  }

  /** The score of one root move, of which `movesTried` came before it. `replies` then gives the rest of its line. */
  searchRootMove(move: Move, movesTried: number, depth: number, alpha: number, beta: number): number {
    const isQuiet = !isNoisy(this.position, move);
    const reduction = isQuiet && movesTried > 2 ? this.reductionOf(move, depth, movesTried, true, true) : 0;
    return this.searchMove(move, movesTried === 0, depth, reduction, 0, alpha, beta);
  }

  replies(): Move[] {
    return [...this.frames[1].line.subarray(0, this.frames[1].lineLength)];
  }

  private search(nominalDepth: number, ply: number, alphaIn: number, betaIn: number): number {
    const { position, table } = this;
    const { inCheck } = position;
    // 1. A check is searched a ply deeper. At the horizon, only captures go on.
    const depth = inCheck ? nominalDepth + 1 : nominalDepth;
    if (depth <= 0) return this.quiesce(this.quiescenceDepth, ply, alphaIn, betaIn);
    const frame = this.frames[ply];
    if (this.endsHere(frame, ply)) return DRAW;

    // 2. Mate distance: nothing here can beat a mate that is already known to be nearer.
    const isPv = betaIn - alphaIn > 1;
    const beta = Math.min(betaIn, MATE - ply - 1);
    let alpha = Math.max(alphaIn, ply - MATE);
    if (alpha >= beta) return alpha;

    // 3. The hash table may already hold the answer. On the principal variation it would cut the line short.
    const hasEntry = table.find(position);
    const hashMove = hasEntry ? table.move : NO_MOVE;
    if (hasEntry && !isPv && table.depth >= depth) {
      const score = table.score(ply);
      if (table.decides(score, beta)) return score;
    }

    const evaluation = this.staticEvaluation(hasEntry);
    frame.evaluation = evaluation;
    const isImproving = ply >= 2 && evaluation > this.frames[ply - 2].evaluation;
    const mayPrune = this.selective && !isPv && !inCheck && !isMate(beta);

    // 4. Reverse futility: so far above beta that the depth left is unlikely to undo it.
    if (mayPrune && depth <= margins.REVERSE_FUTILITY_MAX_DEPTH) {
      const margin = margins.REVERSE_FUTILITY_MARGIN_PER_DEPTH * (isImproving && depth > 1 ? depth - 1 : depth);
      if (evaluation - margin >= beta) return evaluation;
    }

    // 5. Null move: if even passing holds beta, a real move will.
    if (mayPrune && depth >= margins.NULL_MOVE_MIN_DEPTH && evaluation >= beta && this.mayPass()) {
      const reduction = margins.NULL_MOVE_REDUCTION + ((depth / margins.NULL_MOVE_DEPTH_PER_REDUCTION) | 0);
      position.pass();
      this.countNode();
      const score = flip(this.search(depth - reduction, ply + 1, flip(beta), 1 - beta));
      position.undo();
      if (this.aborted) return DRAW;
      if (score >= beta) return isMate(score) ? beta : score;
    }

    // 6. Futility: so far below alpha that no quiet move is likely to catch up.
    const quietCeiling = evaluation + margins.FUTILITY_MARGIN + margins.FUTILITY_MARGIN_PER_DEPTH * depth;
    const quietsAreFutile = mayPrune && depth <= margins.FUTILITY_MAX_DEPTH && quietCeiling <= alpha;

    // 7. The moves.
    const { picker, quietsTried } = frame;
    this.frames[ply + 1].picker.clearKillers();
    picker.start(hashMove, false);
    let bestScore = -INFINITE;
    let bestMove = NO_MOVE;
    let movesTried = 0;
    let quietCount = 0;
    for (let move = picker.pick(position); move !== NO_MOVE; move = picker.pick(position)) {
      const isQuiet = !isNoisy(position, move);
      const reduction = isQuiet && movesTried > 1 ? this.reductionOf(move, depth, movesTried, isPv, isImproving) : 0;
      const score = this.searchMove(move, movesTried++ === 0, depth, reduction, ply, alpha, beta);
      if (this.aborted) return DRAW;
      if (score > bestScore) bestScore = score;
      if (score > alpha) {
        alpha = score;
        bestMove = move;
        if (isPv) this.extendLine(frame, move, ply);
      }
      if (score >= beta) {
        if (isQuiet) {
          picker.addKiller(move);
          this.history.recordCutoff(position.side, depth, move, quietsTried, quietCount);
        }
        break;
      }
      if (isQuiet) quietsTried[quietCount++] = move;
      // Only once some move has escaped mate, or a skipped defence would turn into a false one.
      if (quietsAreFutile && bestScore >= -MAX_EVALUATION) picker.skipQuietMoves();
    }
    if (movesTried === 0) return inCheck ? ply - MATE : DRAW;

    const bound = bestScore >= beta ? LOWER_BOUND : bestMove === NO_MOVE ? UPPER_BOUND : EXACT;
    table.store(position, bestMove, evaluation, bestScore, bound, depth, ply);
    return bestScore;
  }

  /** A later move must first beat alpha in a cheap search: reduced, then with a null window. Only then is it scored. */
  private searchMove(
    move: Move,
    isFirst: boolean,
    depth: number,
    reduction: number,
    ply: number,
    alpha: number,
    beta: number,
  ): number {
    this.play(move);
    let score = INFINITE;
    if (!isFirst) {
      score = flip(this.search(depth - 1 - reduction, ply + 1, -1 - alpha, flip(alpha)));
      if (score > alpha && reduction > 0) score = flip(this.search(depth - 1, ply + 1, -1 - alpha, flip(alpha)));
    }
    if (isFirst || (score > alpha && beta - alpha > 1)) {
      score = flip(this.search(depth - 1, ply + 1, flip(beta), flip(alpha)));
    }
    this.undo();
    return score;
  }

  /** Plays out the captures that do not lose material, so that only quiet positions are evaluated. */
  private quiesce(pliesLeft: number, ply: number, alphaIn: number, beta: number): number {
    const { position, table } = this;
    const frame = this.frames[ply];
    if (this.endsHere(frame, ply)) return DRAW;

    const isPv = beta - alphaIn > 1;
    const hasEntry = table.find(position);
    if (hasEntry && !isPv) {
      const score = table.score(ply);
      if (table.decides(score, beta)) return score;
    }

    // A side may decline every capture ("stand pat"), unless it is in check.
    const { inCheck } = position;
    const evaluation = this.staticEvaluation(hasEntry);
    let bestScore = inCheck ? ply - MATE : evaluation;
    if (bestScore >= beta || (pliesLeft <= 0 && !inCheck)) return bestScore;

    const { picker } = frame;
    picker.start(hasEntry ? table.move : NO_MOVE, !inCheck);
    let alpha = Math.max(alphaIn, bestScore);
    let bestMove = NO_MOVE;
    for (let move = picker.pick(position); move !== NO_MOVE; move = picker.pick(position)) {
      this.play(move);
      const score = flip(this.quiesce(pliesLeft - 1, ply + 1, flip(beta), flip(alpha)));
      this.undo();
      if (this.aborted) return DRAW;
      if (score > bestScore) bestScore = score;
      if (score > alpha) {
        alpha = score;
        bestMove = move;
        if (isPv) this.extendLine(frame, move, ply);
        if (score >= beta) break;
      }
      // One way out of check shows that this is no mate.
      if (bestScore >= -MAX_EVALUATION) picker.skipQuietMoves();
    }
    table.store(position, bestMove, evaluation, bestScore, bestScore >= beta ? LOWER_BOUND : UPPER_BOUND, 0, ply);
    return bestScore;
  }

  /** Enters a node, and says whether its line goes no further. */
  private endsHere(frame: Frame, ply: number): boolean {
    frame.lineLength = 0;
    if (ply > this.selectiveDepth) this.selectiveDepth = ply;
    return this.aborted || ply >= MAX_PLY || isDrawInSearch(this.position, ply);
  }

  private staticEvaluation(hasEntry: boolean): number {
    if (this.position.inCheck) return NO_EVALUATION;
    if (hasEntry) return this.table.evaluation;
    return Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, this.evaluator.evaluate(this.position))) | 0;
  }

  /** Not twice in a row, and not with only pawns left, where having to move is often the problem (zugzwang). */
  private mayPass(): boolean {
    const { bitboards: sets, side } = this.position;
    const army = bitboardOf(side, ANY_PIECE);
    const piecesLo = sets[army] ^ sets[army + 2 * PAWN] ^ sets[army + 2 * KING];
    const piecesHi = sets[army + 1] ^ sets[army + 2 * PAWN + 1] ^ sets[army + 2 * KING + 1];
    return (piecesLo | piecesHi) !== 0 && this.position.pastMove(1) !== NO_MOVE;
  }

  /** Late move reductions: a quiet move far down the order rarely proves best. At least one ply is always left. */
  private reductionOf(move: Move, depth: number, movesTried: number, isPv: boolean, isImproving: boolean): number {
    if (depth < margins.REDUCTION_MIN_DEPTH || !this.selective) return 0;
    const history = (this.history.scoreOf(this.position.side, move) / margins.HISTORY_PER_REDUCTION) | 0;
    const reduction = margins.lateMoveReduction(depth, movesTried) - history - (isPv ? 1 : 0) + (isImproving ? 0 : 1);
    return Math.max(0, Math.min(depth - 2, reduction));
  }

  private extendLine(frame: Frame, move: Move, ply: number): void {
    const child = this.frames[ply + 1];
    frame.line[0] = move;
    for (let index = 0; index < child.lineLength; index++) frame.line[index + 1] = child.line[index];
    frame.lineLength = child.lineLength + 1;
  }

  private play(move: Move): void {
    this.evaluator.beforeMove?.(this.position, move);
    this.position.play(move);
    this.countNode();
  }

  private undo(): void {
    this.position.undo();
    this.evaluator.afterUndo?.();
  }

  private countNode(): void {
    if (++this.nodes >= this.nodeLimit) this.aborted = true;
    if (--this.nodesUntilPoll > 0) return;
    this.nodesUntilPoll = this.nodesPerPoll;
    this.aborted ||= this.shouldStop();
  }
}
