import { givesDirectCheck } from '../../chess/checks.ts';
import { type Move, NO_MOVE } from '../../chess/move.ts';
import { isNoisy } from '../../chess/movegen.ts';
import { PAWN } from '../../chess/pieces.ts';
import { ANY_PIECE } from '../../chess/position.ts';
import { seeGe } from '../../chess/see.ts';
import { canRepeat } from '../../chess/upcoming-repetition.ts';
import { DRAW, flip, INFINITE, isMate, MATE, MAX_EVALUATION } from '../score.ts';
import { pieceToOf } from './history.ts';
import { learnFromCutoff, learnFromEvaluation, learnFromFailLow } from './history-updates.ts';
import * as margins from './margins.ts';
import { Quiescence, towards } from './quiescence.ts';
import * as reductions from './reductions.ts';
import { NO_EVALUATION, type StackEntry } from './stack.ts';
import { EXACT, LOWER_BOUND, UPPER_BOUND, WAS_PV } from './transposition-table.ts';

/** Principal variation search (PVS) below the root. Scores are for the side to move, and fail soft. It never allocates. */
export class AlphaBeta extends Quiescence {
  private rootDepth = 0;

  /** Scores one root move, which has `moveCount` moves before it. Afterwards `replies` gives the rest of its PV. */
  searchRootMove(move: Move, moveCount: number, depth: number, alpha: number, beta: number): number {
    this.rootDepth = depth;
    this.stack[0].moveCount = moveCount + 1;
    if (moveCount === 0) this.stack[2].cutoffs = 0;
    const terms = reductions.baseReduction(depth, moveCount, true) - reductions.PV_RELIEF - reductions.WAS_PV_RELIEF;
    const reduction = moveCount > 2 && !isNoisy(this.position, move) ? reductions.inPlies(terms, depth) : 0;
    return this.searchMove(move, moveCount === 0, depth - 1, reduction, 0, alpha, beta, alpha, false);
  }

  replies(): Move[] {
    return [...this.stack[1].pv.subarray(0, this.stack[1].pvLength)];
  }

  /** A cut node is a node at which some move is expected to fail high. */
  private search(nominalDepth: number, ply: number, alphaIn: number, betaIn: number, cutNode: boolean): number {
    const { position, table, history } = this;
    const { inCheck } = position;
    const entry = this.stack[ply];
    const parent = this.stack[ply - 1];
    const child = this.stack[ply + 1];
    const isSingularSearch = entry.excludedMove !== NO_MOVE;

    // 1. At the horizon quiescence takes over, and a draw by rule ends the line.
    if (nominalDepth <= 0) return this.quiesce(this.quiescenceDepth, ply, alphaIn, betaIn);
    if (this.endsHere(entry, ply)) return DRAW;
    let depth = nominalDepth;

    // 2. Mate distance pruning: nothing here can beat a mate that is already known to be nearer.
    const isPv = betaIn - alphaIn > 1;
    const beta = Math.min(betaIn, MATE - ply - 1);
    let alpha = Math.max(alphaIn, ply - MATE);
    if (alpha >= beta) return alpha;
    // A side that can repeat a position has at least a draw.
    if (beta <= DRAW && canRepeat(position, ply)) return DRAW;

    // 3. Transposition table (TT) cutoff. PV nodes take none, since it would cut the reported line short.
    const ttHit = table.probe(position);
    const ttMove = ttHit && !isSingularSearch ? table.move : NO_MOVE;
    const ttDepth = table.depth;
    const ttScore = table.score(ply);
    const hasNoisyTtMove = ttMove !== NO_MOVE && isNoisy(position, ttMove);
    const mayCutOff = !isSingularSearch && !isPv && position.halfmoveClock < margins.TT_CUTOFF_MAX_CLOCK;
    if (ttHit && mayCutOff && ttDepth >= depth && table.allowsCutoff(ttScore, beta)) {
      if (ttScore >= beta && ttMove !== NO_MOVE && !hasNoisyTtMove)
        learnFromCutoff(history, position, entry, ttMove, 0, depth, 0);
      return ttScore;
    }
    const wasPv = isPv || (ttHit && table.wasPv);
    const ttMoveFailedHigh =
      ttMove !== NO_MOVE && table.isLowerBound && ttDepth >= depth - margins.SINGULAR_DEPTH_SLACK;

    // 4. The static evaluation. It also shows in hindsight how good the last move was, and if it was rightly reduced.
    const rawEval = this.rawEval(ttHit);
    const staticEval = this.corrected(entry, rawEval);
    const isImproving = ply >= 2 && staticEval > this.stack[ply - 2].staticEval;
    const followsQuiet = entry.lastQuietMove !== NO_MOVE && !isSingularSearch;
    if (!inCheck && parent.staticEval !== NO_EVALUATION) {
      const loss = parent.staticEval + staticEval;
      depth += reductions.hindsightExtension(entry.reduction, loss, depth);
      if (followsQuiet) learnFromEvaluation(history, parent.context, entry.lastQuietMove, loss);
    }
    entry.staticEval = staticEval;
    entry.reduction = 0;
    this.stack[ply + 2].cutoffs = 0;

    if (!isSingularSearch && !entry.isVerifying && !isPv && !inCheck && !isMate(beta)) {
      const estimate = this.estimate(staticEval, ttHit, ttScore);

      // 5. Reverse futility pruning: the evaluation is so far above beta that the depth left is unlikely to undo it.
      if (estimate - margins.reverseFutilityMargin(depth, isImproving) >= beta) return towards(beta, estimate);

      // 6. Razoring: the evaluation is so far below alpha that only a capture could help.
      if (depth <= margins.RAZORING_MAX_DEPTH && estimate + margins.RAZORING_MARGIN_PER_DEPTH * depth <= alpha) {
        const score = this.quiesce(this.quiescenceDepth, ply, alpha, beta);
        if (score <= alpha) return score;
      }

      // 7. Null move pruning: if even passing holds beta, a real move will.
      if (depth >= margins.NULL_MOVE_MIN_DEPTH && estimate >= beta && this.canNullMove()) {
        const reduction = margins.nullMoveReduction(depth, estimate - beta);
        child.lastQuietMove = NO_MOVE;
        this.makeNullMove(ply);
        const score = flip(this.search(depth - reduction, ply + 1, flip(beta), 1 - beta, !cutNode));
        position.undo();
        if (this.aborted) return DRAW;
        if (score >= beta && this.verifyNullMove(depth, ply, beta)) return isMate(score) ? beta : score;
        if (this.aborted) return DRAW;
      }

      // 8. ProbCut: a capture that beats beta by a margin in a shallow search will very likely beat it in a full one.
      const probCutBeta = beta + margins.PROBCUT_MARGIN;
      const isKnownToFail = ttHit && ttDepth > depth - margins.PROBCUT_REDUCTION && ttScore < probCutBeta;
      if (depth >= margins.PROBCUT_MIN_DEPTH && !isKnownToFail && !isMate(probCutBeta)) {
        const score = this.probCut(
          depth - margins.PROBCUT_REDUCTION,
          ply,
          probCutBeta,
          ttMove,
          rawEval,
          wasPv,
          cutNode,
        );
        if (this.aborted) return DRAW;
        if (score >= probCutBeta) return isMate(score) ? score : score - margins.PROBCUT_MARGIN;
      }
    }

    // 9. Internal iterative reduction: a node without a TT move has not mattered so far, and is badly ordered.
    const needsBestMove = !isSingularSearch && (isPv || cutNode);
    if (needsBestMove && ttMove === NO_MOVE && depth >= margins.IIR_MIN_DEPTH) depth--;

    // 10. Singular extension: the TT move is searched deeper if no other move comes close to its score.
    let extension = 0;
    const isWorthTesting = depth >= margins.SINGULAR_MIN_DEPTH && ply < 2 * this.rootDepth;
    if (ttMoveFailedHigh && isWorthTesting && !isMate(ttScore)) {
      const singularBeta = margins.singularBeta(ttScore, depth);
      entry.excludedMove = ttMove;
      const singularScore = this.search((depth - 1) >> 1, ply, singularBeta - 1, singularBeta, cutNode);
      entry.excludedMove = NO_MOVE;
      if (this.aborted) return DRAW;
      if (singularScore < singularBeta)
        extension = margins.singularExtension(singularBeta - singularScore, isPv, !hasNoisyTtMove);
      // Multi-cut: two moves reach beta, so one of them is sure to hold.
      else if (singularScore >= beta && !isPv && !isMate(singularScore)) return singularScore;
      else if (ttScore >= beta || cutNode) extension = -2;
    }

    // 11. The move loop.
    const { picker, context, searchedMoves } = entry;
    picker.start(ttMove, false);
    const nodeReduction = reductions.nodeReduction(isPv, wasPv, cutNode, isImproving, hasNoisyTtMove);
    const lmpThreshold = margins.lmpThreshold(depth, isImproving);
    // A side with only a king and pawns has few moves, and often just one of them holds.
    const mayPrune = this.hasPieces();
    let bestScore = -INFINITE;
    let bestMove = NO_MOVE;
    let moveCount = 0;
    let searchedCount = 0;
    for (let move = picker.pick(position); move !== NO_MOVE; move = picker.pick(position)) {
      if (move === entry.excludedMove) continue;
      entry.moveCount = ++moveCount;
      const isQuiet = !isNoisy(position, move);
      if (isQuiet) context.prepare(position);
      let reduction = 0;

      // 12. Prune or reduce the move, once some move has escaped mate. A skipped defence would make a false mate.
      if (bestScore >= -MAX_EVALUATION) {
        if (mayPrune && moveCount >= lmpThreshold) picker.skipQuietMoves();
        const isCheck = isQuiet ? context.checkSquares.areReachedBy(position, move) : givesDirectCheck(position, move);
        const moveHistory = isQuiet
          ? history.quietScore(context, move, pieceToOf(position, move))
          : history.noisyScore(position, move);
        const ceiling = mayPrune ? this.prune(entry, move, isQuiet, isCheck, moveHistory, depth, alpha) : INFINITE;
        if (ceiling <= alpha) {
          bestScore = Math.max(bestScore, ceiling);
          continue;
        }
        if (moveCount > (isPv ? 2 : 1)) {
          const base = reductions.baseReduction(depth, moveCount, isQuiet);
          const forMove = reductions.moveReduction(isQuiet, isCheck, moveHistory, child.cutoffs);
          reduction = reductions.inPlies(base + nodeReduction + forMove, depth);
        }
      }

      // 13. Search the move.
      const childDepth = depth - 1 + (move === ttMove ? extension : 0);
      const score = this.searchMove(
        move,
        searchedCount === 0,
        childDepth,
        reduction,
        ply,
        alpha,
        beta,
        bestScore,
        cutNode,
      );
      if (this.aborted) return DRAW;
      if (score > bestScore) bestScore = score;
      if (score > alpha) {
        alpha = score;
        bestMove = move;
        if (isPv) entry.updatePv(move, child);
      }
      if (score >= beta) {
        entry.cutoffs++;
        learnFromCutoff(history, position, entry, move, searchedCount, depth, score - beta);
        break;
      }
      searchedMoves[searchedCount++] = move;
    }
    if (isSingularSearch) return moveCount === 0 ? alpha : bestScore;
    if (moveCount === 0) return inCheck ? ply - MATE : DRAW;

    // 14. Learn from the result, and store it. What a capture gains is no error of the evaluation.
    const bound = bestScore >= beta ? LOWER_BOUND : bestMove === NO_MOVE ? UPPER_BOUND : EXACT;
    if (bound === UPPER_BOUND && followsQuiet) learnFromFailLow(history, parent, entry, depth, bestScore);
    const refutesEvaluation = (bound & (bestScore > staticEval ? LOWER_BOUND : UPPER_BOUND)) !== 0;
    if (refutesEvaluation && !inCheck && !isMate(bestScore) && (bestMove === NO_MOVE || !isNoisy(position, bestMove))) {
      this.correction.record(position, entry.context, depth, bestScore - staticEval);
    }
    table.store(position, bestMove, rawEval, bestScore, wasPv ? bound | WAS_PV : bound, depth, ply);
    return bestScore;
  }

  /**
   * Null-move verification: in zugzwang a pass holds beta and no real move does. The verifying search deepens with the
   * iterations, so every zugzwang is seen in the end.
   */
  private verifyNullMove(nodeDepth: number, ply: number, beta: number): boolean {
    const { position } = this;
    const pieces = position.count(position.side, ANY_PIECE) - position.count(position.side, PAWN) - 1;
    // A lead is no protection from zugzwang, so it does not shorten this search.
    const depth = nodeDepth - margins.nullMoveReduction(nodeDepth, 0);
    if (depth < margins.nullMoveVerificationDepth(pieces)) return true;
    const entry = this.stack[ply];
    entry.isVerifying = true;
    const score = this.search(depth, ply, beta - 1, beta, false);
    entry.isVerifying = false;
    return score >= beta;
  }

  /** Returns the score of the first capture that reaches `beta`, in quiescence and then at this depth, and stores it. */
  private probCut(
    depth: number,
    ply: number,
    beta: number,
    ttMove: Move,
    rawEval: number,
    wasPv: boolean,
    cutNode: boolean,
  ): number {
    const { position } = this;
    const { picker, staticEval } = this.stack[ply];
    this.stack[ply + 1].lastQuietMove = NO_MOVE;
    picker.start(ttMove, true);
    for (let move = picker.pick(position); move !== NO_MOVE && !this.aborted; move = picker.pick(position)) {
      if (!seeGe(position, move, beta - staticEval)) continue;
      this.play(move, ply);
      let score = flip(this.quiesce(this.quiescenceDepth, ply + 1, flip(beta), 1 - beta));
      if (score >= beta) score = flip(this.search(depth, ply + 1, flip(beta), 1 - beta, !cutNode));
      this.undo();
      if (score < beta || this.aborted) continue;
      this.table.store(position, move, rawEval, score, wasPv ? LOWER_BOUND | WAS_PV : LOWER_BOUND, depth + 1, ply);
      return score;
    }
    return -INFINITE;
  }

  /**
   * Futility, history and SEE pruning. Returns the most that the move is expected to score, so it is skipped unless that
   * beats alpha. A hopeless quiet move also speaks for those ordered after it, but not for checks.
   */
  private prune(
    entry: StackEntry,
    move: Move,
    isQuiet: boolean,
    isCheck: boolean,
    history: number,
    depth: number,
    alpha: number,
  ): number {
    const { position } = this;
    const { picker, context } = entry;
    const reducedDepth = reductions.pruningDepth(depth, entry.moveCount, isQuiet, history);
    if (!isCheck) {
      const mayBeFutile = !position.inCheck && reducedDepth <= margins.FUTILITY_MAX_DEPTH && !isMate(alpha);
      const ceiling = mayBeFutile
        ? entry.staticEval + margins.futilityMargin(position, move, isQuiet, reducedDepth)
        : INFINITE;
      if (ceiling <= alpha || (isQuiet && margins.isHistoryBad(history, depth))) {
        if (isQuiet) picker.keepToChecks(position);
        return ceiling <= alpha ? ceiling : -INFINITE;
      }
    }
    const threshold = margins.seeThreshold(isQuiet && !isCheck, depth, reducedDepth);
    const isSafe = isQuiet ? context.threats.quietSeeGe(position, move, threshold) : seeGe(position, move, threshold);
    return isSafe ? INFINITE : -INFINITE;
  }

  /**
   * A move after the first must beat alpha in a reduced and then a null-window search before it gets a full window.
   * How far the reduced search beats the node's `bestScore` decides the depth of the others.
   */
  private searchMove(
    move: Move,
    isFirst: boolean,
    depth: number,
    reduction: number,
    ply: number,
    alpha: number,
    beta: number,
    bestScore: number,
    cutNode: boolean,
  ): number {
    const isPv = beta - alpha > 1;
    const child = this.stack[ply + 1];
    child.lastQuietMove = isNoisy(this.position, move) ? NO_MOVE : move;
    this.play(move, ply);
    let score = INFINITE;
    let fullDepth = depth;
    if (reduction > 0) {
      child.reduction = reduction;
      score = flip(this.search(depth - reduction, ply + 1, -1 - alpha, flip(alpha), true));
      child.reduction = 0;
      if (score > alpha) fullDepth += reductions.researchExtension(score - bestScore);
    }
    if (score > alpha && !(isFirst && isPv) && (reduction === 0 || fullDepth > depth - reduction)) {
      score = flip(this.search(fullDepth, ply + 1, -1 - alpha, flip(alpha), !cutNode));
    }
    if (score > alpha && isPv) score = flip(this.search(fullDepth, ply + 1, flip(beta), flip(alpha), false));
    this.undo();
    return score;
  }

  /** Two null moves never follow each other, and a side with only pawns makes none, since it is often in zugzwang. */
  private canNullMove(): boolean {
    return this.hasPieces() && this.position.pastMove(1) !== NO_MOVE;
  }
}
