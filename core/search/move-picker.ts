import { exchangeGains } from '../chess/exchange.ts';
import { isLegal } from '../chess/legality.ts';
import { isPromotion, MAX_MOVES, type Move, moveFrom, NO_MOVE, promotionType } from '../chess/move.ts';
import { generateMoves, isNoisy, NOISY_MOVES, QUIET_MOVES } from '../chess/movegen.ts';
import { QUEEN, typeOf } from '../chess/pieces.ts';
import type { Position } from '../chess/position.ts';
import type { History } from './history.ts';

const HASH_MOVE = 0;
const LIST_NOISY = 1;
const GOOD_NOISY = 2;
const FIRST_KILLER = 3;
const SECOND_KILLER = 4;
const LIST_QUIET = 5;
const QUIET = 6;
const BAD_NOISY = 7;
const DONE = 8;

/**
 * Hands out a node's legal moves, likeliest first. It generates them in stages, since most nodes are cut off before
 * they need the later ones. There is one picker for each ply, which also keeps that ply's killers.
 */
export class MovePicker {
  /** Each move has its ordering score in the high half. Losing captures are set aside at the front. */
  private readonly moves = new Int32Array(MAX_MOVES);
  private stage = DONE;
  private next = 0;
  private end = 0;
  private badEnd = 0;
  private hashMove: Move = NO_MOVE;
  private goodNoisyOnly = false;
  private skipsQuiet = false;
  /** Quiet moves that lately caused a cutoff at this ply. */
  private firstKiller: Move = NO_MOVE;
  private secondKiller: Move = NO_MOVE;

  constructor(private readonly history: History) {}

  /** `goodNoisyOnly` leaves out quiet moves, captures that lose material, and underpromotions. */
  start(hashMove: Move, goodNoisyOnly: boolean): void {
    this.stage = HASH_MOVE;
    this.hashMove = hashMove;
    this.goodNoisyOnly = goodNoisyOnly;
    this.skipsQuiet = false;
  }

  skipQuietMoves(): void {
    this.skipsQuiet = true;
  }

  addKiller(move: Move): void {
    if (move === this.firstKiller) return;
    this.secondKiller = this.firstKiller;
    this.firstKiller = move;
  }

  clearKillers(): void {
    this.firstKiller = this.secondKiller = NO_MOVE;
  }

  /** `NO_MOVE` when there are no more. */
  pick(position: Position): Move {
    if (this.stage === HASH_MOVE) {
      this.stage = LIST_NOISY;
      const move = this.hashMove;
      if (move !== NO_MOVE && (!this.goodNoisyOnly || isNoisy(position, move)) && isLegal(position, move)) return move;
    }
    if (this.stage === LIST_NOISY) {
      this.stage = GOOD_NOISY;
      this.listNoisy(position);
    }
    if (this.stage === GOOD_NOISY) {
      while (this.next < this.end) {
        const move = this.takeBest();
        if (move === this.hashMove) continue;
        if ((!isPromotion(move) || promotionType(move) === QUEEN) && exchangeGains(position, move, 0)) return move;
        this.moves[this.badEnd++] = move;
      }
      this.stage = this.goodNoisyOnly ? DONE : FIRST_KILLER;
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
    while (this.stage < LIST_QUIET) {
      const killer = this.stage++ === SECOND_KILLER ? this.secondKiller : this.firstKiller;
      if (killer === NO_MOVE || killer === this.hashMove) continue;
      if (!isNoisy(position, killer) && isLegal(position, killer)) return killer;
    }
    if (this.stage === LIST_QUIET) {
      this.stage = QUIET;
      this.listQuiet(position);
    }
    while (this.next < this.end) {
      const move = this.takeBest();
      if (move !== this.hashMove && move !== this.firstKiller && move !== this.secondKiller) return move;
    }
    return NO_MOVE;
  }

  /** The most valuable victim first, and for each the least valuable attacker. */
  private listNoisy(position: Position): void {
    const { moves } = this;
    const end = generateMoves(position, NOISY_MOVES, moves, 0);
    for (let index = 0; index < end; index++) {
      const move = moves[index];
      const gain = position.victimOf(move) + (isPromotion(move) ? QUEEN : 0);
      moves[index] = move | ((8 * gain - typeOf(position.board[moveFrom(move)])) << 16);
    }
    this.next = this.badEnd = 0;
    this.end = end;
  }

  private listQuiet(position: Position): void {
    const { moves, history, badEnd } = this;
    const end = generateMoves(position, QUIET_MOVES, moves, badEnd);
    for (let index = badEnd; index < end; index++) moves[index] |= history.scoreOf(position.side, moves[index]) << 16;
    this.next = badEnd;
    this.end = end;
  }

  /** One step of a selection sort: a cutoff usually makes the rest needless. */
  private takeBest(): Move {
    const { moves, end } = this;
    const first = this.next++;
    let best = moves[first];
    let bestAt = first;
    for (let index = first + 1; index < end; index++) {
      if (moves[index] <= best) continue;
      best = moves[index];
      bestAt = index;
    }
    moves[bestAt] = moves[first];
    return best & 0xffff;
  }
}
