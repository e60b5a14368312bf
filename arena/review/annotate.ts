/** Writes a review into a game's PGN, and its errors as puzzles. */
import type { MoveNode } from '../../core/chess/move-tree.ts';
import { type GameTree, treeOfGame, writeTree } from '../../core/chess/pgn-tree.ts';
import { movesBy, type ReviewedGame, SIDES, seriousErrors } from './summary.ts';
import type { MoveReview, Side } from './types.ts';
import { errorText, evalText, MARKS, moveText, peopleText, playersText } from './wording.ts';

/** Only adds to the main line's moves, and adds nothing that a move has already. Only `sides` get marks. */
export function annotate({ root }: GameTree, moves: readonly MoveReview[], sides: readonly Side[] = SIDES): void {
  const nodes = root.continuation;
  for (const review of moves) {
    const { ply, score, mark, side, best } = review;
    const node = nodes[ply - 1];
    const isMate = 'mate' in score && score.mate === 0;
    if (!isMate && !says(node, '[%eval')) addComment(node, `[%eval ${evalText(score)}]`);
    if (!mark || !sides.includes(side)) continue;
    const { name, nag } = MARKS[mark];
    if (!node.nags.includes(nag)) node.nags.push(nag);
    const verdict = `${name}. ${errorText(review)} ${peopleText(review)}`;
    if (!says(node, verdict)) addComment(node, verdict);
    if (!node.parent?.children.some(({ move }) => move === best.move)) node.parent?.follow(best.pv);
  }
}

function says({ comments }: MoveNode, text: string): boolean {
  return comments.some((comment) => comment.includes(text));
}

/** The text joins the last comment, since some PGN readers refuse two comments in a row. */
function addComment({ comments }: MoveNode, text: string): void {
  const last = comments.at(-1);
  if (last === undefined || last.includes('}')) comments.push(text);
  else comments[comments.length - 1] = `${last.trimEnd()} ${text}`;
}

/** Makes a PGN game of each mistake and blunder: the position before it, with the better move as the solution. */
export function puzzlesOf(game: ReviewedGame): string[] {
  return seriousErrors(movesBy(game.sides, game.moves)).map((error) => {
    const position = { fen: error.fen, moves: [error.best.move], chess960: game.chess960 };
    return `${writeTree(treeOfGame(position, { Event: `Better than ${moveText(error)} in ${playersText(game)}` }))}\n`;
  });
}
