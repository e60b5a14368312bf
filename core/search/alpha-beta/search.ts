import { type Move, NO_MOVE } from '../../chess/move.ts';
import { DRAW, flip, INFINITE, isDecisive, MATE, MAX_EVALUATION } from '../score.ts';
import { isNoisy, unmarked } from './board.ts';
import { learnFromCutoff, learnFromError, learnFromEvaluation, learnFromFailLow } from './history-updates.ts';
import * as margins from './margins.ts';
import { NOT_IN_TABLES } from './probing.ts';
import { Quiescence, towards } from './quiescence.ts';
import * as reductions from './reductions.ts';
import { NO_EVALUATION, type StackEntry } from './stack.ts';
import { correction, halfmoveClock, isInCheck, mayBeInTables, pieceCount } from './status.ts';
import { EXACT, LOWER_BOUND, UPPER_BOUND, WAS_PV } from './transposition-table.ts';

/** Principal variation search (PVS) below the root. Scores are for the side to move, and fail soft. It never allocates. */
export class AlphaBeta extends Quiescence {
  private rootDepth = 0;

  /** Scores one root move, which has `moveCount` moves before it. Afterwards `replies` gives the rest of its PV. */
  searchRootMove(rootMove: Move, moveCount: number, depth: number, alpha: number, beta: number): number {
    const { board } = this;
    const move = board.marked(rootMove);
    this.rootDepth = depth;
    this.stack[0].moveCount = moveCount + 1;
    if (moveCount === 0) this.stack[2].cutoffs = 0;
    const isQuiet = !isNoisy(move);
    const terms =
      reductions.baseReduction(depth, moveCount + 1, isQuiet) +
      reductions.moveReduction(isQuiet, board.givesCheck(move) !== 0, board.historyOf(move), 0) -
      reductions.ROOT_RELIEF;
    const reduction = moveCount > 1 ? reductions.inPlies(terms, depth) : 0;
    const score = this.searchMove(move, moveCount === 0, depth - 1, reduction, 0, alpha, beta, alpha, false);
    if (!this.aborted && score > alpha) learnFromCutoff(board, this.stack[0], move, 0, depth, 0);
    return score;
  }

  /** Lists the root's legal moves, likeliest first. */
  orderRootMoves(): Move[] {
    const moves: Move[] = [];
    this.board.startPicking(NO_MOVE, 0);
    for (let move = this.board.pick(); move !== NO_MOVE; move = this.board.pick()) moves.push(unmarked(move));
    return moves;
  }

  replies(): Move[] {
    return [...this.stack[1].pv.subarray(0, this.stack[1].pvLength)].map(unmarked);
  }

  /** A cut node is a node at which some move is expected to fail high. */
  private search(nominalDepth: number, ply: number, alphaIn: number, betaIn: number, cutNode: boolean): number {
    const { board, table } = this;
    const entry = this.stack[ply];
    const parent = this.stack[ply - 1];
    const child = this.stack[ply + 1];
    const isSingularSearch = entry.excludedMove !== NO_MOVE;

    // 1. At the horizon quiescence takes over, and a draw by rule ends the line.
    if (nominalDepth <= 0) return this.quiesce(this.quiescenceDepth, ply, alphaIn, betaIn);
    if (this.endsHere(entry, ply)) return DRAW;
    const { status, lastMove } = entry;
    const inCheck = isInCheck(status);
    let depth = nominalDepth;

    // 2. Mate distance pruning: nothing here can beat a mate that is already known to be nearer.
    const isPv = betaIn - alphaIn > 1;
    const beta = Math.min(betaIn, MATE - ply - 1);
    let alpha = Math.max(alphaIn, ply - MATE);
    if (alpha >= beta) return alpha;
    // A side that can repeat a position has at least a draw.
    if (beta <= DRAW && board.canRepeat(ply)) return DRAW;

    // 3. Transposition table (TT) cutoff. PV nodes take none, since it would cut the reported line short.
    const ttHit = table.probe(entry);
    const ttMove = ttHit && !isSingularSearch ? table.move : NO_MOVE;
    const ttDepth = table.depth;
    const ttScore = table.score(ply);
    const hasNoisyTtMove = isNoisy(ttMove);
    const mayCutOff = ttHit && !isSingularSearch && !isPv && ttDepth >= depth;
    if (mayCutOff && table.allowsCutoff(ttScore, beta) && halfmoveClock(status) < margins.TT_CUTOFF_MAX_CLOCK) {
      if (ttScore >= beta && ttMove !== NO_MOVE && !hasNoisyTtMove) learnFromCutoff(board, entry, ttMove, 0, depth, 0);
      return ttScore;
    }
    const wasPv = isPv || (ttHit && table.wasPv);
    const hasLowerBound = ttHit && !isSingularSearch && table.isLowerBound && !isDecisive(ttScore);
    const ttReduction = ttHit && table.allowsCutoff(ttScore, alpha + 1) ? reductions.forTtResult(ttScore > alpha) : 0;

    // 4. The tablebases, and else the static evaluation. That also shows in hindsight how good the last move was.
    const rawEval = this.rawEval(entry, ply, ttHit);
    if (mayBeInTables(status) && !isSingularSearch && !entry.isProbed) {
      const score = this.searchTablebases(depth, ply, alpha, beta, rawEval);
      if (score !== NOT_IN_TABLES) return score;
    }
    const staticEval = this.corrected(status, rawEval);
    const uncertainty = Math.abs(correction(status));
    const isImproving = !inCheck && staticEval > this.earlierEval(ply);
    const followsQuiet = lastMove !== NO_MOVE && !isNoisy(lastMove) && !isSingularSearch;
    if (!inCheck && parent.staticEval !== NO_EVALUATION) {
      const loss = parent.staticEval + staticEval;
      depth += reductions.hindsightExtension(entry.reduction, loss, depth);
      if (followsQuiet) learnFromEvaluation(board, loss);
    }
    entry.staticEval = staticEval;
    entry.reduction = 0;
    this.stack[ply + 2].cutoffs = 0;

    if (!isSingularSearch && !entry.isVerifying && !isPv && !inCheck && !isDecisive(beta)) {
      const estimate = this.estimate(staticEval, ttHit, ttScore);

      // 5. Reverse futility pruning: the evaluation is so far above beta that the depth left is unlikely to undo it.
      const surplus = estimate - beta - margins.reverseFutilityMargin(depth, isImproving, uncertainty);
      if (surplus >= margins.REVERSE_FUTILITY_THREAT_MARGIN || (surplus >= 0 && !board.isThreatened())) {
        return towards(beta, estimate);
      }

      // 6. Razoring: the evaluation is so far below alpha that only a capture could help.
      if (depth <= margins.RAZORING_MAX_DEPTH && estimate + margins.RAZORING_MARGIN_PER_DEPTH * depth <= alpha) {
        const score = this.quiesce(this.quiescenceDepth, ply, alpha, beta);
        if (score <= alpha) return score;
      }

      // 7. Null move pruning: if even passing holds beta, a real move will. A side with only pawns is often in zugzwang.
      const leads = estimate >= beta && staticEval - margins.nullMoveMargin(depth) >= beta;
      if (depth >= margins.NULL_MOVE_MIN_DEPTH && leads && lastMove !== NO_MOVE && pieceCount(status) > 0) {
        const reduction = margins.nullMoveReduction(depth, estimate - beta);
        this.play(NO_MOVE, ply);
        const score = flip(this.search(depth - reduction, ply + 1, flip(beta), 1 - beta, !cutNode));
        this.line.undo();
        if (this.aborted) return DRAW;
        if (score >= beta && this.verifyNullMove(depth, ply, beta)) return isDecisive(score) ? beta : score;
        if (this.aborted) return DRAW;
      }

      // 8. ProbCut: a capture that beats beta by a margin in a shallow search will very likely beat it in a full one.
      const probCutBeta = beta + margins.PROBCUT_MARGIN;
      const isKnownToFail = ttHit && ttDepth > depth - margins.PROBCUT_REDUCTION && ttScore < probCutBeta;
      if (depth >= margins.PROBCUT_MIN_DEPTH && !isKnownToFail && !isDecisive(probCutBeta)) {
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
        if (score >= probCutBeta) return isDecisive(score) ? score : score - margins.PROBCUT_MARGIN;
      }
    }

    const hasDeepBound = hasLowerBound && ttDepth >= depth - margins.SINGULAR_DEPTH_SLACK;
    if (hasDeepBound && !isPv && !isDecisive(beta) && ttScore >= beta + margins.TT_PROBCUT_MARGIN)
      return towards(beta, ttScore);

    // 9. Internal iterative reduction: a node without a TT move has not mattered so far, and is badly ordered.
    const needsBestMove = !isSingularSearch && (isPv || cutNode);
    if (needsBestMove && ttMove === NO_MOVE && depth >= margins.IIR_MIN_DEPTH) depth--;

    // 10. Singular extension: the TT move is searched deeper if no other move comes close to its score.
    let extension = 0;
    const mayExtend = ttMove !== NO_MOVE && hasDeepBound && ply < 2 * this.rootDepth;
    if (mayExtend && depth < margins.SINGULAR_MIN_DEPTH) {
      if (cutNode && !inCheck && ttScore > alpha && staticEval + margins.SHALLOW_SINGULAR_MARGIN <= alpha)
        extension = 1;
    } else if (mayExtend) {
      const singularBeta = margins.singularBeta(ttScore, depth);
      entry.excludedMove = ttMove;
      const singularScore = this.search((depth - 1) >> 1, ply, singularBeta - 1, singularBeta, cutNode);
      entry.excludedMove = NO_MOVE;
      if (this.aborted) return DRAW;
      if (singularScore < singularBeta)
        extension = margins.singularExtension(singularBeta - singularScore, isPv, !hasNoisyTtMove);
      // Multi-cut: two moves reach beta, so one of them is sure to hold.
      else if (singularScore >= beta && !isPv && !isDecisive(singularScore)) return singularScore;
      else if (ttScore >= beta || cutNode) extension = -2;
    }

    // 11. The move loop.
    const { searchedMoves } = entry;
    board.startPicking(ttMove, 0);
    let nodeReduction =
      ttReduction + reductions.nodeReduction(isPv, wasPv, cutNode, isImproving, hasNoisyTtMove, uncertainty);
    const lmpThreshold = margins.lmpThreshold(depth, isImproving);
    // A side with only a king and pawns has few moves, and often just one of them holds.
    const mayPrune = pieceCount(status) > 0;
    let bestScore = -INFINITE;
    let bestMove = NO_MOVE;
    let moveCount = 0;
    let failedCount = 0;
    for (let move = board.pick(); move !== NO_MOVE; move = board.pick()) {
      if (move === entry.excludedMove) continue;
      entry.moveCount = ++moveCount;
      const isQuiet = !isNoisy(move);
      let reduction = 0;

      // 12. Prune or reduce the move, once some move has escaped mate. A skipped defence would make a false mate.
      if (bestScore >= -MAX_EVALUATION) {
        if (mayPrune && moveCount >= lmpThreshold) board.skipQuietMoves();
        const isCheck = board.givesCheck(move) !== 0;
        const moveHistory = board.historyOf(move);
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
        failedCount === 0 && bestMove === NO_MOVE,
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
      if (score <= alpha) {
        searchedMoves[failedCount++] = move;
        continue;
      }
      alpha = score;
      bestMove = move;
      if (isPv) entry.updatePv(move, child);
      if (score >= beta) break;
      nodeReduction += reductions.RAISED_ALPHA_REDUCTION;
    }
    if (bestMove !== NO_MOVE) learnFromCutoff(board, entry, bestMove, failedCount, depth, bestScore - beta);
    if (bestScore >= beta) {
      entry.cutoffs++;
      // A shallow fail-high is less sure of its surplus than a deep one.
      if (!isDecisive(bestScore) && !isDecisive(beta)) bestScore -= ((bestScore - beta) / (depth + 1)) | 0;
    }
    if (isSingularSearch) return moveCount === 0 ? alpha : bestScore;
    if (moveCount === 0) return inCheck ? ply - MATE : DRAW;

    // 14. Learn from the result, and store it. What a capture gains is no error of the evaluation.
    const bound = bestScore >= beta ? LOWER_BOUND : bestMove === NO_MOVE ? UPPER_BOUND : EXACT;
    if (bound === UPPER_BOUND && followsQuiet) learnFromFailLow(board, parent, depth, bestScore);
    const refutesEvaluation = (bound & (bestScore > staticEval ? LOWER_BOUND : UPPER_BOUND)) !== 0;
    if (refutesEvaluation && !inCheck && !isDecisive(bestScore) && !isNoisy(bestMove)) {
      learnFromError(board, depth, bestScore - staticEval);
    }
    table.store(entry, bestMove, rawEval, bestScore, wasPv ? bound | WAS_PV : bound, depth, ply);
    return bestScore;
  }

  /** A win of the tablebases is only a lower bound, since there may be a mate. The search for one stays within it. */
  private searchTablebases(depth: number, ply: number, alpha: number, beta: number, rawEval: number): number {
    const entry = this.stack[ply];
    const known = this.prober?.score(this.line.position(), depth, ply) ?? NOT_IN_TABLES;
    if (known === NOT_IN_TABLES) return known;
    if (known === DRAW || (known > DRAW ? known >= beta : known <= alpha)) {
      const bound = known === DRAW ? EXACT : known > DRAW ? LOWER_BOUND : UPPER_BOUND;
      this.table.store(entry, NO_MOVE, rawEval, known, bound, depth + margins.TABLEBASE_DEPTH_BONUS, ply);
      return known;
    }
    entry.isProbed = true;
    const score =
      known > DRAW
        ? Math.max(known, this.search(depth, ply, Math.max(alpha, known), beta, false))
        : Math.min(known, this.search(depth, ply, alpha, Math.min(beta, known), false));
    entry.isProbed = false;
    return score;
  }

  /** Gives the mover's last static evaluation. A side has none in check, so the one before may stand in. */
  private earlierEval(ply: number): number {
    if (ply < 2) return INFINITE;
    const { staticEval } = this.stack[ply - 2];
    return staticEval === NO_EVALUATION && ply >= 4 ? this.stack[ply - 4].staticEval : staticEval;
  }

  /**
   * Null-move verification: in zugzwang a pass holds beta and no real move does. The verifying search deepens with the
   * iterations, so every zugzwang is seen in the end.
   */
  private verifyNullMove(nodeDepth: number, ply: number, beta: number): boolean {
    const entry = this.stack[ply];
    // A lead is no protection from zugzwang, so it does not shorten this search.
    const depth = nodeDepth - margins.nullMoveReduction(nodeDepth, 0);
    if (depth < margins.nullMoveVerificationDepth(pieceCount(entry.status))) return true;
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
    const { board } = this;
    const entry = this.stack[ply];
    board.startPicking(ttMove, 1);
    for (let move = board.pick(); move !== NO_MOVE && !this.aborted; move = board.pick()) {
      if (!board.seeGe(move, beta - entry.staticEval)) continue;
      this.play(move, ply);
      let score = flip(this.quiesce(this.quiescenceDepth, ply + 1, flip(beta), 1 - beta));
      if (score >= beta) score = flip(this.search(depth, ply + 1, flip(beta), 1 - beta, !cutNode));
      this.line.undo();
      if (score < beta || this.aborted) continue;
      this.table.store(entry, move, rawEval, score, wasPv ? LOWER_BOUND | WAS_PV : LOWER_BOUND, depth + 1, ply);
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
    const { board } = this;
    const reducedDepth = reductions.pruningDepth(depth, entry.moveCount, isQuiet, history);
    if (!isCheck) {
      const mayBeFutile = !isInCheck(entry.status) && reducedDepth <= margins.FUTILITY_MAX_DEPTH && !isDecisive(alpha);
      const ceiling = mayBeFutile ? entry.staticEval + margins.futilityMargin(board, move, reducedDepth) : INFINITE;
      if (ceiling <= alpha || (isQuiet && margins.isHistoryBad(history, depth))) {
        if (isQuiet) board.keepToChecks();
        return ceiling <= alpha ? ceiling : -INFINITE;
      }
    }
    const threshold =
      isQuiet && !isCheck ? margins.quietSeeThreshold(reducedDepth) : margins.noisySeeThreshold(depth, history);
    return board.seeGe(move, threshold) ? INFINITE : -INFINITE;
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
    this.line.undo();
    return score;
  }
}
