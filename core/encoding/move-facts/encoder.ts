/**
 * The policy network's input describes the board, and for each legal move the tactical features of the board after it.
 * Everything is from the mover's perspective, flipped so that the mover plays up the board with the king on the right
 * half. A feature is an index into an embedding table, where 0 means none. A fact is a small integer.
 */
import { lowestBit } from '../../chess/bitboard.ts';
import { isPromotion, type Move, moveFrom, NO_MOVE, promotionType } from '../../chess/move.ts';
import { type Color, colorOf, KING, PAWN, QUEEN, typeOf } from '../../chess/pieces.ts';
import { ANY_PIECE, type Position } from '../../chess/position.ts';
import { fileOf, NO_SQUARE, rankOf, relativeSquare, type Square } from '../../chess/squares.ts';
import { MAX_PIECES, pieceSquareFeature } from '../piece-square.ts';
import { AttackMap } from './attack-map.ts';
import { CLOCK_FACTS } from './clock.ts';
import { FactWriter, VALUES_IN_PAWNS } from './fact-writer.ts';
import { KING_DANGER_FACTS, writeKingDanger } from './king-danger.ts';
import {
  ARRIVAL_FACTS,
  DEPARTURE_FACTS,
  HISTORY_FACTS,
  landingOf,
  writeArrival,
  writeDeparture,
  writeHistory,
} from './moved-piece.ts';
import { STRUCTURE_FACTS, writeStructure } from './structure.ts';
import { THREAT_FACTS, writeThreats } from './threats.ts';

export const MOVE_FACTS_ENCODING = 'move-facts';
/** Models before this version read no clocks and predict no times. */
export const MOVE_FACTS_VERSION = 2;
/** The encoding looks at no more than this many plies of history. */
export const HISTORY_PLIES = 2;

const SIDE_FACTS = THREAT_FACTS + KING_DANGER_FACTS + STRUCTURE_FACTS;
const GAME_FACTS = 23;

// These offsets give the start of each group of board features, and then of each group of move features.
const PIECES = 1;
const PAST_SQUARES = PIECES + 4 * 768;
const ARRIVALS = 1;
const DEPARTURES = ARRIVALS + 384;
const KING_OFFSETS = DEPARTURES + 384;

export const MOVE_FACTS_SIZES = {
  boardFeatures: PAST_SQUARES + 2 * HISTORY_PLIES * 64,
  boardSlots: MAX_PIECES + 2 * HISTORY_PLIES,
  boardFacts: GAME_FACTS + 2 * SIDE_FACTS,
  clockFacts: CLOCK_FACTS,
  moveFeatures: KING_OFFSETS + 6 * 15 * 8,
  moveSlots: 3,
  moveFacts: DEPARTURE_FACTS + HISTORY_FACTS + ARRIVAL_FACTS + 2 * SIDE_FACTS,
} as const;

const { boardSlots, boardFacts, moveSlots, moveFacts } = MOVE_FACTS_SIZES;

/** Writes into its own tensors. Each `encodeMove` call refers to the position of the last `encodeBoard` call. */
export class MoveFactsEncoder {
  readonly boardFeatures: Int32Array;
  readonly boardFacts: Int8Array;
  readonly moveFeatures: Int32Array;
  readonly moveFacts: Int8Array;

  private readonly boardWriter: FactWriter;
  private readonly moveWriter: FactWriter;
  private readonly before = new AttackMap();
  private readonly after = new AttackMap();
  /**
   * For the square of each of the mover's pieces, this array holds the pawns that the opponent would gain by capturing
   * there.
   */
  private readonly atRisk = new Int8Array(64);
  private mover: Color = 0;
  /** The mask is 7 if the files are mirrored, and otherwise 0. */
  private fileFlip = 0;
  private theirLast = NO_MOVE;
  private ourLast = NO_MOVE;
  /** The board's structure facts start at this index. */
  private structureAt = 0;

  /** Makes room for this many boards, and this many moves in all. */
  constructor(boards: number, moves: number) {
    this.boardFeatures = new Int32Array(boards * boardSlots);
    this.boardFacts = new Int8Array(boards * boardFacts);
    this.moveFeatures = new Int32Array(moves * moveSlots);
    this.moveFacts = new Int8Array(moves * moveFacts);
    this.boardWriter = new FactWriter(this.boardFacts);
    this.moveWriter = new FactWriter(this.moveFacts);
  }

  /** Returns this encoder if it has room, or else a larger copy of it. */
  withRoomFor(boards: number, moves: number): MoveFactsEncoder {
    if (boards * boardSlots <= this.boardFeatures.length && moves * moveSlots <= this.moveFeatures.length) return this;
    const larger = new MoveFactsEncoder(2 * boards, Math.max(2 * moves, this.moveFeatures.length / moveSlots));
    larger.boardFeatures.set(this.boardFeatures.subarray(0, boards * boardSlots));
    larger.boardFacts.set(this.boardFacts.subarray(0, boards * boardFacts));
    larger.moveFeatures.set(this.moveFeatures);
    larger.moveFacts.set(this.moveFacts);
    return larger;
  }

  encodeBoard(position: Position, row: number): void {
    this.before.update(position);
    this.mover = position.side;
    this.fileFlip = fileOf(this.before.kings[this.mover]) < 4 ? 7 : 0;
    this.theirLast = position.pastMove(1);
    this.ourLast = position.pastMove(2);
    this.writeBoardFeatures(position, row * boardSlots);
    const out = this.boardWriter;
    out.at = row * boardFacts;
    this.writeGameFacts(out, position);
    this.structureAt = this.writeSides(out, position, this.before, NO_SQUARE);
  }

  encodeMove(position: Position, move: Move, row: number): void {
    const from = moveFrom(move);
    const to = landingOf(move);
    const type = typeOf(position.board[from]);
    const landed = isPromotion(move) ? promotionType(move) : type;
    const king = this.orient(this.before.kings[this.mover ^ 1]);
    const target = this.orient(to);
    const kingOffset = 8 * (7 + rankOf(target) - rankOf(king)) + Math.abs(fileOf(target) - fileOf(king));
    this.moveFeatures[row * moveSlots] = ARRIVALS + 64 * (landed - 1) + target;
    this.moveFeatures[row * moveSlots + 1] = DEPARTURES + 64 * (type - 1) + this.orient(from);
    this.moveFeatures[row * moveSlots + 2] = KING_OFFSETS + 15 * 8 * (landed - 1) + kingOffset;

    const out = this.moveWriter;
    out.at = row * moveFacts;
    writeDeparture(out, position, this.before, move, this.atRisk[from]);
    writeHistory(out, position, move, this.theirLast, this.ourLast);
    const taken = VALUES_IN_PAWNS[position.victimOf(move)] + VALUES_IN_PAWNS[landed] - VALUES_IN_PAWNS[type];
    position.play(move);
    this.after.update(position);
    const exchange = writeArrival(out, position, this.after, to, taken);
    // One move in four simply hangs a piece. Such a move is played too seldom to be worth the remaining facts.
    const hangsPiece = exchange < -1 && taken === 0 && !position.inCheck;
    if (hangsPiece) out.facts.fill(0, out.at, (row + 1) * moveFacts);
    else this.subtractBoardStructure(this.writeSides(out, position, this.after, to));
    position.undo();
  }

  /** A move changes the structure little, and the change is easier to learn from than the total. */
  private subtractBoardStructure(at: number): void {
    const { moveFacts, boardFacts, structureAt } = this;
    for (let fact = 0; fact < 2 * STRUCTURE_FACTS; fact++) moveFacts[at + fact] -= boardFacts[structureAt + fact];
  }

  private orient(square: Square): Square {
    return relativeSquare(this.mover, square) ^ this.fileFlip;
  }

  /** Returns the index at which the structure facts start. */
  private writeSides(out: FactWriter, position: Position, map: AttackMap, moved: Square): number {
    for (let turn = 0; turn < 2; turn++) {
      writeThreats(out, position, map, this.mover ^ turn, moved);
      writeKingDanger(out, position, map, this.mover ^ turn);
    }
    const structureAt = out.at;
    for (let turn = 0; turn < 2; turn++) writeStructure(out, position, map, this.mover ^ turn);
    return structureAt;
  }

  /**
   * Writes a feature for each piece, by its square and by whether it is attacked and defended, and then the last moves'
   * squares.
   */
  private writeBoardFeatures(position: Position, start: number): void {
    const { boardFeatures, before, mover } = this;
    let at = start;
    for (let half = 0; half < 2; half++) {
      for (let left = half === 0 ? position.occupiedLo : position.occupiedHi; left !== 0; left &= left - 1) {
        const square = 32 * half + lowestBit(left);
        const piece = position.board[square];
        const isAttacked = before.attacks(colorOf(piece) ^ 1, ANY_PIECE, square);
        const state = (isAttacked ? 2 : 0) + (before.attacks(colorOf(piece), ANY_PIECE, square) ? 1 : 0);
        boardFeatures[at++] = PIECES + 768 * state + pieceSquareFeature(mover, piece, square ^ this.fileFlip);
        const canBeLost = isAttacked && colorOf(piece) === mover && typeOf(piece) !== KING;
        this.atRisk[square] = canBeLost ? Math.max(0, before.seeOn(position, square)) : 0;
      }
    }
    for (let ply = 0; ply < HISTORY_PLIES; ply++) {
      const move = ply === 0 ? this.theirLast : this.ourLast;
      if (move === NO_MOVE) continue;
      boardFeatures[at++] = PAST_SQUARES + 128 * ply + this.orient(moveFrom(move));
      boardFeatures[at++] = PAST_SQUARES + 128 * ply + 64 + this.orient(landingOf(move));
    }
    boardFeatures.fill(0, at, start + boardSlots);
  }

  private writeGameFacts(out: FactWriter, position: Position): void {
    const { mover } = this;
    let lead = 0;
    let pieces = 0;
    for (let type = PAWN; type <= QUEEN; type++) {
      const ours = position.count(mover, type);
      const theirs = position.count(mover ^ 1, type);
      out.put(ours);
      out.put(theirs);
      lead += VALUES_IN_PAWNS[type] * (ours - theirs);
      if (type !== PAWN) pieces += VALUES_IN_PAWNS[type] * (ours + theirs);
    }
    for (let right = 0; right < 4; right++) out.put((position.castling >> (right ^ (2 * mover))) & 1);
    out.put(Math.max(-12, Math.min(12, lead)));
    out.put(Math.max(-2, Math.min(2, lead)));
    out.putUpTo(30, pieces);
    out.putFlag(position.count(mover ^ 1, ANY_PIECE) === 1);
    out.putFlag(position.inCheck);
    out.put(mover);
    out.putFlag(this.fileFlip !== 0);
    out.put(this.theirLast === NO_MOVE ? 0 : VALUES_IN_PAWNS[position.pastVictim(1)]);
    out.put(this.ourLast === NO_MOVE ? 0 : VALUES_IN_PAWNS[position.pastVictim(2)]);
  }
}
