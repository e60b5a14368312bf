/** The form of a model's answer: how it is written for training, held to by a grammar, and read back. */
import { makeCoordinates, parseCoordinates } from '../../../core/chess/coordinates.ts';
import { NO_MOVE } from '../../../core/chess/move.ts';
import type { Position } from '../../../core/chess/position.ts';
import { parseSan } from '../../../core/chess/san.ts';

const THOUGHTS_HEADING = '## Thoughts and Reflections';
const MOVE_HEADING = '## Selected legal move';
/** The published model goes on to draw the next board, which is of no use here. */
export const STOP_HEADING = '## Board after move';

/** In characters. The published model opens with a paragraph before its first heading. */
const MAX_PREAMBLE_LENGTH = 300;
export const MAX_THOUGHT_LENGTH = 600;

/** The longest answer that the grammar allows, at one token a character. With fewer, it could end before its move. */
export const MAX_GRAMMAR_TOKENS = MAX_PREAMBLE_LENGTH + makeAnswer('', 'a7a8q').length + MAX_THOUGHT_LENGTH;

export interface Answer {
  thought?: string;
  /** Legal, in coordinate notation. Absent if the text names no legal move. */
  move?: string;
}

export function makeAnswer(thought: string, move: string): string {
  return `${THOUGHTS_HEADING}\n${thought}\n\n${MOVE_HEADING}\n\`${move}\``;
}

/** In llama.cpp's GBNF: free text of bounded length, and then one of these moves. */
export function answerGrammar(moves: readonly string[]): string {
  const thoughts = `[^#]{0,${MAX_PREAMBLE_LENGTH}} "${THOUGHTS_HEADING}" [^#]{1,${MAX_THOUGHT_LENGTH}}`;
  const choice = moves.map((move) => `"${move}"`).join(' | ');
  return `root ::= ${thoughts} "${MOVE_HEADING}\\n" "\\n"? "\`" (${choice}) "\`"`;
}

/** For a text that keeps to the grammar. */
export function isWholeAnswer(text: string): boolean {
  return text.includes(MOVE_HEADING) && /\w`$/.test(text);
}

/** Lenient, since a server without grammars lets its model write what it likes. */
export function parseAnswer(text: string, position: Position): Answer {
  const [before, after] = text.split(/#{0,4}[ *]{0,4}Selected legal move/i);
  const thought = before
    .replace(/^.*Thoughts and Reflections[*:]*/is, '')
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim()
    .slice(0, MAX_THOUGHT_LENGTH);
  const word =
    (after === undefined ? [...before.matchAll(/`(\S{2,7})`/g)].at(-1)?.[1] : /\w[\w=-]+/.exec(after)?.[0]) ?? '';
  const move = parseCoordinates(position, word.toLowerCase()) || parseSan(position, word);
  return {
    thought: thought || undefined,
    move: move === NO_MOVE ? undefined : makeCoordinates(move, position.chess960),
  };
}
