import { has } from '../../../chess/assembly/attacks';
import {
  isPromotion,
  moveFrom,
  moveTo,
  NO_MOVE,
  NOISY,
  promotionType,
  QUEEN,
  typeOf,
} from '../../../chess/assembly/codes';
import { generateNoisy, generateQuiet, isLegal } from '../../../chess/assembly/movegen';
import { materialGain, pieceValue, seeGe } from '../../../chess/assembly/see';
import { noisyHistory, scoreQuietMoves } from './history';
import { Node, PICKER_AT } from './node';

const TT_MOVE = 0;
const GENERATE_NOISY = 1;
const GOOD_NOISY = 2;
const GENERATE_QUIET = 3;
const QUIET = 4;
const BAD_NOISY = 5;
const DONE = 6;

/** This word ends a list, and ranks below every move. Its low half is `NO_MOVE`. */
const END_OF_LIST = i32.MIN_VALUE;
// No position has more than 218 moves. The picker's two lists follow it in memory.
const LIST_AT = 64;
const BAD_NOISY_AT = LIST_AT + 4 * 224;

const SCORES = memory.data(4 * 224, 16);

let historyPerCentipawn = 0;
let threatPerCentipawn = 0;
let safeCheckBonus = 0;
let goodCaptureLoss = 0;
let lossPerHistory = 0;

export function setOrderingWeights(victim: i32, threat: i32, safeCheck: i32): void {
  historyPerCentipawn = victim;
  threatPerCentipawn = threat;
  safeCheckBonus = safeCheck;
}

export function setGoodCaptureLoss(centipawns: i32, perHistory: i32): void {
  goodCaptureLoss = centipawns;
  lossPerHistory = perHistory;
}

export function pickerOf(node: Node): MovePicker {
  return changetype<MovePicker>(changetype<usize>(node) + PICKER_AT);
}

export function givesQuietCheck(node: Node, move: i32): i32 {
  return has(node.threats.checkSquares(typeOf(node.pieceOn(moveFrom(move)))), moveTo(move));
}

/**
 * Hands out a node's legal moves, likeliest first. It generates them in stages, since most nodes are cut off before
 * they need the later ones. A word of its list has a move in the low half, and the move's score in the high half.
 */
@unmanaged
export class MovePicker {
  skipsQuiet: bool;
  private checksOnly: bool;
  private goodNoisyOnly: bool;
  private stage: i32;
  private ttMove: i32;
  private end: usize;
  private lastTaken: i32;
  private nextBad: usize;
  private badEnd: usize;

  @inline start(ttMove: i32, goodNoisyOnly: bool): void {
    this.stage = TT_MOVE;
    this.ttMove = ttMove;
    this.goodNoisyOnly = goodNoisyOnly;
    this.skipsQuiet = false;
    this.checksOnly = false;
  }

  keepToChecks(node: Node): void {
    if (this.checksOnly) return;
    this.checksOnly = true;
    if (this.stage === QUIET) this.setEnd(this.dropNonChecks(node, this.end));
  }

  @inline pick(node: Node): i32 {
    const ttMove = this.ttMove;
    if (this.stage === TT_MOVE) {
      this.stage = GENERATE_NOISY;
      if (ttMove !== NO_MOVE && (!this.goodNoisyOnly || ttMove & NOISY) && isLegal(node, ttMove)) return ttMove;
    }
    if (this.stage === GENERATE_NOISY) {
      this.stage = GOOD_NOISY;
      this.listNoisy(node);
    }
    if (this.stage === GOOD_NOISY) {
      for (let move = this.takeBest(); move !== NO_MOVE; move = this.takeBest()) {
        if (move === ttMove) continue;
        if (this.isGood(node, move)) return move;
        store<i32>(this.badEnd, move);
        this.badEnd += 4;
      }
      this.stage = this.goodNoisyOnly ? DONE : GENERATE_QUIET;
    }
    if (this.stage < BAD_NOISY && !this.skipsQuiet) {
      if (this.stage === GENERATE_QUIET) this.listQuiet(node);
      this.stage = QUIET;
      for (let move = this.takeBest(); move !== NO_MOVE; move = this.takeBest()) if (move !== ttMove) return move;
    }
    if (this.stage === DONE || this.nextBad === this.badEnd) {
      this.stage = DONE;
      return NO_MOVE;
    }
    this.stage = BAD_NOISY;
    this.nextBad += 4;
    return load<i32>(this.nextBad - 4);
  }

  @inline private get list(): usize {
    return changetype<usize>(this) + LIST_AT;
  }

  @inline private isGood(node: Node, move: i32): bool {
    if (isPromotion(move) && promotionType(move) !== QUEEN) return false;
    // Quiescence never comes back to a bad capture, so a poor history must not cost it an even trade.
    const forHistory = this.goodNoisyOnly ? 0 : (lossPerHistory * noisyHistory(node, move)) >> 10;
    return seeGe(node, move, -goodCaptureLoss - forHistory);
  }

  /** Captures are scored by the most valuable victim (MVV) and by their capture history. */
  private listNoisy(node: Node): void {
    const end = generateNoisy(node, this.list);
    for (let at = this.list; at < end; at += 4) {
      const move = load<i32>(at);
      store<i32>(at, move | (((historyPerCentipawn * materialGain(node, move) + noisyHistory(node, move)) >> 1) << 16));
    }
    this.setEnd(end);
    this.lastTaken = END_OF_LIST;
    this.nextBad = changetype<usize>(this) + BAD_NOISY_AT;
    this.badEnd = this.nextBad;
  }

  /** Quiet moves are scored by their history, by the threats that they flee and enter, and by whether they check. */
  private listQuiet(node: Node): void {
    const threats = node.threats;
    let end = generateQuiet(node, threats.all, this.list);
    if (this.checksOnly) end = this.dropNonChecks(node, end);
    scoreQuietMoves(node, this.list, end, SCORES);
    for (let at = this.list; at < end; at += 4) {
      const move = load<i32>(at);
      const type = typeOf(node.pieceOn(moveFrom(move)));
      const fled = has(threats.against(type), moveFrom(move)) - has(threats.against(type), moveTo(move));
      let score = load<i32>(at - this.list, SCORES) + fled * threatPerCentipawn * pieceValue(type);
      if (has(threats.checkSquares(type), moveTo(move)) && seeGe(node, move, 0)) score += safeCheckBonus;
      store<i32>(at, move | ((score >> 2) << 16));
    }
    this.setEnd(end);
    this.lastTaken = END_OF_LIST;
  }

  /** Returns the list's new end. */
  private dropNonChecks(node: Node, end: usize): usize {
    let kept = this.list;
    for (let at = kept; at < end; at += 4) {
      store<i32>(kept, load<i32>(at));
      kept += givesQuietCheck(node, load<i32>(at)) << 2;
    }
    return kept;
  }

  @inline private setEnd(end: usize): void {
    this.end = end;
    v128.store(end, i32x4.splat(END_OF_LIST));
  }

  /**
   * Finds the greatest word below the one taken last, since a cutoff usually makes sorting needless. Subtracting the last
   * word wraps the smaller ones round to the top of the unsigned range, so the list is never rearranged.
   */
  @inline private takeBest(): i32 {
    const last = i32x4.splat(this.lastTaken);
    let best = i32x4.splat(0);
    for (let at = this.list; at <= this.end; at += 16) best = i32x4.max_u(best, i32x4.sub(v128.load(at), last));
    best = i32x4.max_u(best, v128.shuffle<i32>(best, best, 2, 3, 0, 1));
    best = i32x4.max_u(best, v128.shuffle<i32>(best, best, 1, 0, 3, 2));
    this.lastTaken += i32x4.extract_lane(best, 0);
    return this.lastTaken & 0xffff;
  }
}
