/** A game with its variations, comments and NAGs. `pgn-tree.ts` reads and writes it. */
import { makeFen, parseFen } from './fen.ts';
import { type Game, gamePly } from './game.ts';
import { NO_MOVE } from './move.ts';
import { NULL_MOVES } from './pgn-replay.ts';
import type { Position } from './position.ts';
import { makeSan, parseSan } from './san.ts';
import { makeUci, parseUci } from './uci-move.ts';

export class MoveNode {
  /** The first child continues the line, and the others are variations. */
  children: MoveNode[] = [];
  /** These comments stand before the move, at the start of a variation. */
  intro: string[] = [];
  comments: string[] = [];
  nags: number[] = [];

  private constructor(
    readonly parent: MoveNode | undefined,
    /** A move that is not legal stays as it was written. */
    readonly san: string,
    /** The move is in UCI notation. The root, a null move and an illegal move have none. */
    readonly move: string | undefined,
    /** This is the position after the move. There is none from an illegal move on. */
    readonly fen: string | undefined,
    /** This many plies have been played since the initial position. */
    readonly ply: number,
    readonly chess960: boolean,
  ) {}

  static rootAt(position: Position): MoveNode {
    return new MoveNode(undefined, '', undefined, makeFen(position), gamePly(position), position.chess960);
  }

  /** The moves that lead here, since the root or the last null move. The node must have a position. */
  get game(): Game {
    const moves: string[] = [];
    let node: MoveNode = this;
    for (; node.parent && node.move; node = node.parent) moves.push(node.move);
    return { fen: node.fen as string, moves: moves.reverse(), chess960: this.chess960 };
  }

  /** The nodes from the root's child to this one. */
  get path(): MoveNode[] {
    const nodes: MoveNode[] = [];
    for (let node: MoveNode = this; node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The nodes that follow this one in its line. */
  get continuation(): MoveNode[] {
    const nodes: MoveNode[] = [];
    for (let [node] = this.children; node; [node] = node.children) nodes.push(node);
    return nodes;
  }

  /** Whether this move and all that follow it in its line are legal. */
  get isLegalLine(): boolean {
    return (this.continuation.at(-1) ?? this).fen !== undefined;
  }

  /** Adds a last child for a move in SAN or UCI notation, even if the move is illegal or has a child already. */
  add(text: string): MoveNode {
    const { chess960 } = this;
    const position = this.fen === undefined ? undefined : parseFen(this.fen, { chess960 });
    const move = position ? parseUci(position, text) || parseSan(position, text) : NO_MOVE;
    const isNull = position && NULL_MOVES.has(text) && !position.inCheck;
    const san = position && move !== NO_MOVE ? makeSan(position, move) : text;
    if (move !== NO_MOVE) position?.play(move);
    else if (isNull) position.makeNullMove();
    const fen = position && (move !== NO_MOVE || isNull) ? makeFen(position) : undefined;
    const child = new MoveNode(
      this,
      san,
      move === NO_MOVE ? undefined : makeUci(move, chess960),
      fen,
      this.ply + 1,
      chess960,
    );
    this.children.push(child);
    return child;
  }

  /** Follows moves in UCI notation, and adds those that the tree lacks. Returns the last one's node. */
  follow(moves: readonly string[]): MoveNode {
    return moves.reduce<MoveNode>(
      (node, move) => node.children.find((child) => child.move === move) ?? node.add(move),
      this,
    );
  }
}
