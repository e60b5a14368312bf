import { isPromotion, type Move, moveTo, NO_MOVE } from '../../chess/move.ts';
import type { Position } from '../../chess/position.ts';
import { hasSideThatCannotWin, withKnownEndings } from '../../evaluation/endgame.ts';
import type { Evaluator, IncrementalEvaluator } from '../../evaluation/evaluator.ts';
import { instantiateKernels } from '../../kernels.ts';
import type { TableSet } from '../../syzygy/table-set.ts';
import { DRAW, flip, isDecisive, MATE, MAX_EVALUATION, MAX_PLY } from '../score.ts';
import { type Board, unmarked } from './board.ts';
import { Line } from './line.ts';
import * as margins from './margins.ts';
import type { Prober } from './probing.ts';
import { NO_EVALUATION, StackEntry } from './stack.ts';
import { correction, halfmoveClock, isDraw, isInCheck, mayBeKnownEnding, pieceCount, type Status } from './status.ts';
import { LOWER_BOUND, type TranspositionTable, UPPER_BOUND, WAS_PV } from './transposition-table.ts';
import { setWeights } from './weights.ts';

/** This many nodes take less than a millisecond. */
const NODES_PER_POLL = 512;

export interface TreeSettings {
  /** Quiescence follows captures for at most this many plies beyond the nominal depth. */
  quiescenceDepth: number;
  /** If true, evaluations fade as the fifty-move draw comes nearer, unless the evaluator reads the clock itself. */
  fadesWithClock?: boolean;
  prober?: Prober;
  shouldStop(): boolean;
}

/** Quiescence search (qsearch), and the making of moves that the main search shares with it. Scores are for the side to move. */
export class Quiescence {
  /** Each move made counts as a node, and so does a null move. */
  nodes = 0;
  nodeLimit = Infinity;
  selectiveDepth = 0;
  /** Once the search is aborted, every score on the way back up is meaningless. */
  aborted = false;

  protected readonly board: Board;
  protected readonly line: Line;
  protected quiescenceDepth = 0;
  prober: Prober | undefined = undefined;
  protected readonly stack = Array.from({ length: MAX_PLY + 2 }, () => new StackEntry());
  private readonly incremental?: IncrementalEvaluator;
  private fadesWithClock = false;
  private shouldStop = (): boolean => false;
  private nodesPerPoll = NODES_PER_POLL;
  private nodesUntilPoll = 0;

  /** `boardCode` is the file `BOARD_ASSET`. */
  constructor(
    boardCode: Uint8Array,
    private readonly evaluator: Evaluator,
    readonly table: TranspositionTable,
    readonly tablebases?: TableSet,
  ) {
    this.board = instantiateKernels(boardCode);
    this.line = new Line(this.board);
    this.incremental = evaluator.incremental;
  }

  /** Forgets all that earlier searches learnt. */
  clear(): void {
    this.table.clear();
    this.board.clearHistories();
  }

  start(root: Position, settings: TreeSettings): void {
    setWeights(this.board);
    this.prober = settings.prober;
    this.board.setProbeLimit(settings.prober?.men ?? 0);
    this.line.start(root);
    this.quiescenceDepth = settings.quiescenceDepth;
    this.fadesWithClock = settings.fadesWithClock === true && !this.evaluator.readsClock;
    this.shouldStop = settings.shouldStop;
    this.nodes = this.selectiveDepth = 0;
    this.nodeLimit = Infinity;
    this.nodesPerPoll = this.evaluator.mayBeSlow ? 1 : NODES_PER_POLL;
    this.nodesUntilPoll = this.nodesPerPoll;
    this.aborted = false;
    for (const entry of this.stack) entry.cutoffs = 0;
    this.table.startSearch();
    this.evaluator.reset?.(root);
    const [entry] = this.stack;
    entry.keyLo = this.board.keyLo();
    this.describe(entry, 0);
    entry.staticEval = this.corrected(entry.status, this.rawEval(entry, 0, this.table.probe(entry)));
  }

  /** Plays out the captures that do not lose material, so that only quiet positions are evaluated. */
  protected quiesce(pliesLeft: number, ply: number, alphaIn: number, beta: number): number {
    const { board, table } = this;
    const entry = this.stack[ply];
    if (this.endsHere(entry, ply)) return DRAW;
    if (beta <= DRAW && board.canRepeat(ply)) return DRAW;

    const isPv = beta - alphaIn > 1;
    const ttHit = table.probe(entry);
    const ttScore = table.score(ply);
    if (ttHit && !isPv && table.allowsCutoff(ttScore, beta)) return ttScore;
    const pvFlag = ttHit && table.wasPv ? WAS_PV : 0;

    // A side may decline every capture ("stand pat"), unless it is in check.
    const inCheck = isInCheck(entry.status);
    const rawEval = this.rawEval(entry, ply, ttHit);
    const evaluation = this.corrected(entry.status, rawEval);
    let bestScore = inCheck ? ply - MATE : this.estimate(evaluation, ttHit, ttScore);
    if (bestScore >= beta) return towards(beta, bestScore);
    if (pliesLeft <= 0 && !inCheck) return bestScore;

    board.startPicking(ttHit ? table.move : NO_MOVE, inCheck ? 0 : 1);
    const lastTarget = moveTo(entry.lastMove);
    const ceiling = evaluation + margins.DELTA_MARGIN;
    // For a side without pieces, one capture or one square can turn a known loss into a draw, so it prunes nothing.
    const mayPrune = pieceCount(entry.status) > 0;
    let alpha = Math.max(alphaIn, bestScore);
    let bestMove = NO_MOVE;
    let moveCount = 0;
    for (let move = board.pick(); move !== NO_MOVE; move = board.pick()) {
      moveCount++;
      if (mayPrune && !inCheck && !isPromotion(unmarked(move))) {
        const isLate = !isPv && moveCount > margins.QUIESCENCE_MOVES && moveTo(move) !== lastTarget;
        // Delta pruning: the capture does not win even half of what is missing to alpha.
        const isFutile = !isLate && ceiling <= alpha && !board.seeGe(move, 1 + ((alpha - ceiling) >> 1));
        if ((isLate || isFutile) && !board.givesCheck(move)) {
          if (isFutile) bestScore = Math.max(bestScore, ceiling);
          continue;
        }
      }
      this.play(move, ply);
      const score = flip(this.quiesce(pliesLeft - 1, ply + 1, flip(beta), flip(alpha)));
      this.line.undo();
      if (this.aborted) return DRAW;
      if (score > bestScore) bestScore = score;
      if (score > alpha) {
        alpha = score;
        bestMove = move;
        if (isPv) entry.updatePv(move, this.stack[ply + 1]);
        if (score >= beta) break;
      }
      // One way out of check shows that this is no mate.
      if (mayPrune && bestScore >= -MAX_EVALUATION) board.skipQuietMoves();
    }
    const bound = bestScore >= beta ? LOWER_BOUND : UPPER_BOUND;
    table.store(entry, bestMove, rawEval, bestScore, bound | pvFlag, 0, ply);
    return bestScore;
  }

  /** Enters a node, and says whether its line goes no further. */
  protected endsHere(entry: StackEntry, ply: number): boolean {
    entry.pvLength = 0;
    if (ply > this.selectiveDepth) this.selectiveDepth = ply;
    return this.aborted || ply >= MAX_PLY || isDraw(entry.status);
  }

  private describe(entry: StackEntry, ply: number): void {
    entry.status = this.board.status(ply);
    entry.keyHi = this.board.keyHi();
  }

  /** Gives the static evaluation before correction, which is what the transposition table keeps. */
  protected rawEval(entry: StackEntry, ply: number, ttHit: boolean): number {
    if (isInCheck(entry.status)) return NO_EVALUATION;
    if (ttHit && !this.evaluator.readsClock) return this.table.evaluation;
    const evaluation = belowMate(this.evaluate(entry.status, ply));
    if (!ttHit) this.table.storeEvaluation(entry, evaluation);
    return evaluation;
  }

  private evaluate(status: Status, ply: number): number {
    const { incremental, line } = this;
    if (incremental === undefined) return this.evaluator.evaluate(line.position());
    const evaluation = incremental.evaluateAt(ply);
    return mayBeKnownEnding(status) ? withKnownEndings(line.position(), evaluation) : evaluation;
  }

  protected corrected(status: Status, rawEval: number): number {
    if (rawEval === NO_EVALUATION) return rawEval;
    // A known draw needs no correction, unlike a position that the evaluator just finds level.
    if (rawEval === DRAW && mayBeKnownEnding(status) && hasSideThatCannotWin(this.line.position())) return DRAW;
    const evaluation = this.fadesWithClock ? margins.faded(rawEval, halfmoveClock(status)) : rawEval;
    return belowMate(evaluation + correction(status));
  }

  /** A score in the entry last probed is a better estimate than the static evaluation, if its bound lies that way. */
  protected estimate(staticEval: number, ttHit: boolean, ttScore: number): number {
    return ttHit && !isDecisive(ttScore) && this.table.allowsCutoff(ttScore, staticEval) ? ttScore : staticEval;
  }

  /** `NO_MOVE` is the null move. */
  protected play(move: Move, ply: number): void {
    const child = this.stack[ply + 1];
    child.lastMove = move;
    child.keyLo = this.line.play(move);
    // The TT's bucket is seldom in the cache. The work that follows needs none of it, and goes on while it is fetched.
    this.table.prefetch(child.keyLo);
    this.describe(child, ply + 1);
    this.incremental?.afterMove(ply + 1, move);
    if (++this.nodes >= this.nodeLimit) this.aborted = true;
    if (--this.nodesUntilPoll > 0) return;
    this.nodesUntilPoll = this.nodesPerPoll;
    if (this.shouldStop()) this.aborted = true;
  }
}

function belowMate(evaluation: number): number {
  return Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, evaluation)) | 0;
}

/** A score that fails high with little or no search is only half believed. A mate is exact. */
export function towards(beta: number, score: number): number {
  return isDecisive(score) || isDecisive(beta) ? score : (score + beta) >> 1;
}
