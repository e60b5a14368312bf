import { isLegal } from '../../chess/legality.ts';
import { isPromotion, MAX_MOVES, type Move, moveFrom, moveTo, NO_MOVE, promotionType } from '../../chess/move.ts';
import { generateMoves, isNoisy, NOISY_MOVES, QUIET_MOVES } from '../../chess/movegen.ts';
import { PIECE_VALUES, QUEEN, typeOf } from '../../chess/pieces.ts';
import type { Position } from '../../chess/position.ts';
import { seeGe } from '../../chess/see.ts';
import { type History, type MoveContext, pieceToOf } from './history.ts';
import { materialGain } from './margins.ts';
import { tunable } from './tunable.ts';

const TT_MOVE = 0;
const GENERATE_NOISY = 1;
const GOOD_NOISY = 2;
const GENERATE_QUIET = 3;
const QUIET = 4;
const BAD_NOISY = 5;
const DONE = 6;

/** In ordering captures, a centipawn of the victim's value counts as this much capture history. */
export const HISTORY_PER_CENTIPAWN = tunable(12, 4, 13, 1);

/** A quiet move gains this much for each centipawn that it takes out of a cheaper piece's attack, or loses it for each put in. */
export const THREAT_PER_CENTIPAWN = tunable(20, 4, 50, 3);

export const SAFE_CHECK_BONUS = tunable(8000, 0, 20000, 1000);

/** A capture that loses no more than this many centipawns, such as a bishop for a knight, counts as good. */
const EVEN_TRADE_MARGIN = 20;

const LAST_PLACE = MAX_MOVES - 1;

/**
 * Hands out a node's legal moves, likeliest first. It generates them in stages, since most nodes are cut off before
 * they need the later ones. There is one picker for each ply.
 */
export class MovePicker {
  /** Each move has its ordering score in the high half. Losing captures are set aside at the front. */
  private readonly moves = new Int32Array(MAX_MOVES);
  private stage = DONE;
  private next = 0;
  private end = 0;
  private badEnd = 0;
  private ttMove: Move = NO_MOVE;
  private goodNoisyOnly = false;
  private skipsQuiet = false;
  private checksOnly = false;

  constructor(
    private readonly history: History,
    private readonly context: MoveContext,
  ) {}

  /** `goodNoisyOnly` leaves out quiet moves, captures that lose material, and underpromotions. */
  start(ttMove: Move, goodNoisyOnly: boolean): void {
    this.stage = TT_MOVE;
    this.ttMove = ttMove;
    this.goodNoisyOnly = goodNoisyOnly;
    this.skipsQuiet = this.checksOnly = false;
  }

  skipQuietMoves(): void {
    this.skipsQuiet = true;
  }

  /** Of the quiet moves still to come, only checks are wanted. */
  keepToChecks(position: Position): void {
    if (this.checksOnly) return;
    this.checksOnly = true;
    if (this.stage === QUIET) this.dropNonChecks(position);
  }

  /** Gives `NO_MOVE` when no move is left. */
  pick(position: Position): Move {
    if (this.stage === TT_MOVE) {
      this.stage = GENERATE_NOISY;
      const move = this.ttMove;
      if (move !== NO_MOVE && (!this.goodNoisyOnly || isNoisy(position, move)) && isLegal(position, move)) return move;
    }
    if (this.stage === GENERATE_NOISY) {
      this.stage = GOOD_NOISY;
      this.generateNoisy(position);
    }
    if (this.stage === GOOD_NOISY) {
      while (this.next < this.end) {
        const move = this.takeBest();
        if (move === this.ttMove) continue;
        if ((!isPromotion(move) || promotionType(move) === QUEEN) && seeGe(position, move, 0 - EVEN_TRADE_MARGIN))
          return move;
        this.moves[this.badEnd++] = move;
      }
      this.stage = this.goodNoisyOnly ? DONE : GENERATE_QUIET;
    }
    if (this.stage < BAD_NOISY) {
      const move = this.skipsQuiet ? NO_MOVE : this.pickQuiet(position);
      if (move !== NO_MOVE) return move;
      this.stage = BAD_NOISY;
      this.next = 0;
    }
    return this.stage === BAD_NOISY && this.next < this.badEnd ? this.moves[this.next++] : NO_MOVE;
  }

  private pickQuiet(position: Position): Move {
    if (this.stage === GENERATE_QUIET) {
      this.stage = QUIET;
      this.generateQuiet(position);
    }
    while (this.next < this.end) {
      const move = this.takeBest();
      if (move !== this.ttMove) return move;
    }
    return NO_MOVE;
  }

  /** Captures are scored by the most valuable victim (MVV) and by their capture history. */
  private generateNoisy(position: Position): void {
    const { moves } = this;
    const end = generateMoves(position, NOISY_MOVES, moves, 0);
    for (let index = 0; index < end; index++) {
      const move = moves[index];
      const gain = materialGain(position, move);
      moves[index] = move | ((HISTORY_PER_CENTIPAWN * gain + this.history.noisyScore(position, move)) << 16);
    }
    this.next = this.badEnd = 0;
    this.end = end;
  }

  /** Quiet moves are scored by their history, by the threats that they flee and enter, and by whether they check. */
  private generateQuiet(position: Position): void {
    const { moves, history, context } = this;
    const { threats, checkSquares } = context;
    context.prepare(position);
    this.next = this.badEnd;
    this.end = generateMoves(position, QUIET_MOVES, moves, this.next);
    if (this.checksOnly) this.dropNonChecks(position);
    for (let index = this.next, { end } = this; index < end; index++) {
      const move = moves[index];
      const type = typeOf(position.board[moveFrom(move)]);
      const fled = threats.against(type, moveFrom(move)) - threats.against(type, moveTo(move));
      let score = history.quietScore(context, move, pieceToOf(position, move));
      score += Math.imul(fled, THREAT_PER_CENTIPAWN * PIECE_VALUES[type]);
      if (checkSquares.areReachedBy(position, move) && threats.quietSeeGe(position, move, 0)) score += SAFE_CHECK_BONUS;
      // A quarter of the score fits 16 bits.
      moves[index] = move | ((score >> 2) << 16);
    }
  }

  private dropNonChecks(position: Position): void {
    const { moves, end } = this;
    const { checkSquares } = this.context;
    let kept = this.next;
    for (let index = kept; index < end; index++) {
      if (checkSquares.areReachedBy(position, moves[index])) moves[kept++] = moves[index];
    }
    this.end = kept;
  }

  /** Makes one step of a selection sort, since a cutoff usually makes the rest needless. The earliest move wins a tie. */
  private takeBest(): Move {
    const { moves, end } = this;
    const first = this.next++;
    // Score and index are packed into one positive number, whose maximum needs no branch that could be mispredicted.
    let best = 0;
    for (let index = first; index < end; index++) {
      const lead = ((((moves[index] >> 16) + 0x8000) << 8) | (LAST_PLACE - index)) - best;
      best += lead & ~(lead >> 31);
    }
    const bestAt = LAST_PLACE - (best & LAST_PLACE);
    const move = moves[bestAt] & 0xffff;
    moves[bestAt] = moves[first];
    return move;
  }
}
