import { givesDirectCheck } from '../../chess/checks.ts';
import { isPromotion, type Move, moveTo, NO_MOVE } from '../../chess/move.ts';
import { isDrawInSearch } from '../../chess/outcome.ts';
import { KING, PAWN } from '../../chess/pieces.ts';
import { ANY_PIECE, bitboardOf, Position } from '../../chess/position.ts';
import { seeGe } from '../../chess/see.ts';
import { canRepeat } from '../../chess/upcoming-repetition.ts';
import { hasSideThatCannotWin } from '../../evaluation/endgame.ts';
import type { Evaluator } from '../../evaluation/evaluator.ts';
import { DRAW, flip, isMate, MATE, MAX_EVALUATION, MAX_PLY } from '../score.ts';
import { CorrectionHistory } from './correction-history.ts';
import { History, NO_PIECE_TO, pieceToOf } from './history.ts';
import * as margins from './margins.ts';
import { NO_EVALUATION, StackEntry } from './stack.ts';
import { LOWER_BOUND, type TranspositionTable, UPPER_BOUND, WAS_PV } from './transposition-table.ts';

/** This many nodes take less than a millisecond. */
const NODES_PER_POLL = 512;

export interface TreeSettings {
  /** Quiescence follows captures for at most this many plies beyond the nominal depth. */
  quiescenceDepth: number;
  /** If true, evaluations fade as the fifty-move draw comes nearer, unless the evaluator reads the clock itself. */
  fadesWithClock?: boolean;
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

  protected position = new Position();
  protected quiescenceDepth = 0;
  protected readonly history = new History();
  protected readonly correction = new CorrectionHistory();
  protected readonly stack = Array.from({ length: MAX_PLY + 2 }, () => new StackEntry(this.history));
  private fadesWithClock = false;
  private shouldStop = (): boolean => false;
  private nodesPerPoll = NODES_PER_POLL;
  private nodesUntilPoll = 0;

  constructor(
    private readonly evaluator: Evaluator,
    readonly table: TranspositionTable,
  ) {}

  /** Forgets all that earlier searches learnt. */
  clear(): void {
    this.table.clear();
    this.history.clear();
    this.correction.clear();
  }

  start(root: Position, settings: TreeSettings): void {
    root.reserve(MAX_PLY + 2);
    this.position = root;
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
    this.stack[0].context.follow(this.stack[0].context, NO_PIECE_TO);
    this.stack[0].context.prepare(root);
    this.evaluator.reset?.(root);
    this.stack[0].idlePlies = root.halfmoveClock;
    this.stack[0].staticEval = this.corrected(this.stack[0], this.rawEval(this.table.probe(root)));
  }

  /** Plays out the captures that do not lose material, so that only quiet positions are evaluated. */
  protected quiesce(pliesLeft: number, ply: number, alphaIn: number, beta: number): number {
    const { position, table } = this;
    const entry = this.stack[ply];
    if (this.endsHere(entry, ply)) return DRAW;
    if (beta <= DRAW && canRepeat(position, ply)) return DRAW;

    const isPv = beta - alphaIn > 1;
    const ttHit = table.probe(position);
    const ttScore = table.score(ply);
    if (ttHit && !isPv && table.allowsCutoff(ttScore, beta)) return ttScore;
    const pvFlag = ttHit && table.wasPv ? WAS_PV : 0;

    // A side may decline every capture ("stand pat"), unless it is in check.
    const { inCheck } = position;
    const rawEval = this.rawEval(ttHit);
    const evaluation = this.corrected(entry, rawEval);
    let bestScore = inCheck ? ply - MATE : this.estimate(evaluation, ttHit, ttScore);
    if (bestScore >= beta) return towards(beta, bestScore);
    if (pliesLeft <= 0 && !inCheck) return bestScore;

    const { picker } = entry;
    picker.start(ttHit ? table.move : NO_MOVE, !inCheck);
    const lastTarget = moveTo(position.pastMove(1));
    const ceiling = evaluation + margins.DELTA_MARGIN;
    // For a side without pieces, one capture or one square can turn a known loss into a draw, so it prunes nothing.
    const mayPrune = this.hasPieces();
    let alpha = Math.max(alphaIn, bestScore);
    let bestMove = NO_MOVE;
    let moveCount = 0;
    for (let move = picker.pick(position); move !== NO_MOVE; move = picker.pick(position)) {
      moveCount++;
      if (mayPrune && !inCheck && !isPromotion(move)) {
        const isLate = !isPv && moveCount > margins.QUIESCENCE_MOVES && moveTo(move) !== lastTarget;
        // Delta pruning: the capture does not win even half of what is missing to alpha.
        const isFutile = !isLate && ceiling <= alpha && !seeGe(position, move, 1 + ((alpha - ceiling) >> 1));
        if ((isLate || isFutile) && !givesDirectCheck(position, move)) {
          if (isFutile) bestScore = Math.max(bestScore, ceiling);
          continue;
        }
      }
      this.play(move, ply);
      const score = flip(this.quiesce(pliesLeft - 1, ply + 1, flip(beta), flip(alpha)));
      this.undo();
      if (this.aborted) return DRAW;
      if (score > bestScore) bestScore = score;
      if (score > alpha) {
        alpha = score;
        bestMove = move;
        if (isPv) entry.updatePv(move, this.stack[ply + 1]);
        if (score >= beta) break;
      }
      // One way out of check shows that this is no mate.
      if (mayPrune && bestScore >= -MAX_EVALUATION) picker.skipQuietMoves();
    }
    const bound = bestScore >= beta ? LOWER_BOUND : UPPER_BOUND;
    table.store(position, bestMove, rawEval, bestScore, bound | pvFlag, 0, ply);
    return bestScore;
  }

  /** Tells whether the side to move has more than its king and pawns. */
  protected hasPieces(): boolean {
    const { bitboards: sets, side } = this.position;
    const army = bitboardOf(side, ANY_PIECE);
    const piecesLo = sets[army] ^ sets[army + 2 * PAWN] ^ sets[army + 2 * KING];
    const piecesHi = sets[army + 1] ^ sets[army + 2 * PAWN + 1] ^ sets[army + 2 * KING + 1];
    return (piecesLo | piecesHi) !== 0;
  }

  /** Enters a node, and says whether its line goes no further. */
  protected endsHere(entry: StackEntry, ply: number): boolean {
    entry.pvLength = 0;
    if (ply > this.selectiveDepth) this.selectiveDepth = ply;
    return this.aborted || ply >= MAX_PLY || isDrawInSearch(this.position, ply);
  }

  /** Gives the static evaluation before correction, which is what the transposition table keeps. */
  protected rawEval(ttHit: boolean): number {
    if (this.position.inCheck) return NO_EVALUATION;
    if (ttHit && !this.evaluator.readsClock) return this.table.evaluation;
    const evaluation = belowMate(this.evaluator.evaluate(this.position));
    if (!ttHit) this.table.storeEvaluation(this.position, evaluation);
    return evaluation;
  }

  protected corrected(entry: StackEntry, rawEval: number): number {
    if (rawEval === NO_EVALUATION) return rawEval;
    // A known draw needs no correction, unlike a position that the evaluator just finds level.
    if (rawEval === DRAW && hasSideThatCannotWin(this.position)) return DRAW;
    const evaluation = this.fadesWithClock ? margins.faded(rawEval, entry.idlePlies) : rawEval;
    return belowMate(evaluation + this.correction.of(this.position, entry.context));
  }

  /** A score in the entry last probed is a better estimate than the static evaluation, if its bound lies that way. */
  protected estimate(staticEval: number, ttHit: boolean, ttScore: number): number {
    return ttHit && !isMate(ttScore) && this.table.allowsCutoff(ttScore, staticEval) ? ttScore : staticEval;
  }

  protected play(move: Move, ply: number): void {
    this.table.prefetch(this.position.likelyKeyLoAfter(move));
    this.descend(ply, pieceToOf(this.position, move));
    this.evaluator.beforeMove?.(this.position, move);
    this.position.play(move);
    this.stack[ply + 1].idlePlies = this.position.halfmoveClock === 0 ? 0 : this.stack[ply].idlePlies + 1;
  }

  protected undo(): void {
    this.position.undo();
    this.evaluator.afterUndo?.();
  }

  /** A null move is undone with `position.undo()` alone, since the evaluator is not told of it. */
  protected makeNullMove(ply: number): void {
    this.descend(ply, NO_PIECE_TO);
    this.position.makeNullMove();
    this.stack[ply + 1].idlePlies = this.stack[ply].idlePlies;
  }

  private descend(ply: number, pieceTo: number): void {
    this.stack[ply + 1].context.follow(this.stack[ply].context, pieceTo);
    if (++this.nodes >= this.nodeLimit) this.aborted = true;
    if (--this.nodesUntilPoll > 0) return;
    this.nodesUntilPoll = this.nodesPerPoll;
    this.aborted ||= this.shouldStop();
  }
}

function belowMate(evaluation: number): number {
  return Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, evaluation)) | 0;
}

/** A score that fails high with little or no search is only half believed. A mate is exact. */
export function towards(beta: number, score: number): number {
  return isMate(score) || isMate(beta) ? score : (score + beta) >> 1;
}
