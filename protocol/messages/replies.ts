/** This module parses and formats the lines that an engine sends to a client. */
import type { Choice, Report } from '../../core/engine.ts';
import type { Option } from '../../core/options.ts';
import { words } from './commands.ts';

/** Holds the fields of an `info` line. An engine may leave out any of them. */
export interface Info extends Partial<Report> {
  timeMs?: number;
  /** An `info string` line has its text here. */
  text?: string;
}

const NULL_MOVE = '0000';

export function makeInfo(report: Report, timeMs: number): string {
  const { depth, selectiveDepth, multipv = 1, score, bound, wdl, nodes, hashFull, tablebaseHits, pv } = report;
  const parts = [`info depth ${depth}`];
  if (selectiveDepth !== undefined) parts.push(`seldepth ${selectiveDepth}`);
  parts.push(`multipv ${multipv}`, 'cp' in score ? `score cp ${Math.round(score.cp)}` : `score mate ${score.mate}`);
  if (bound) parts.push(`${bound}bound`);
  if (wdl) parts.push(`wdl ${wdl.join(' ')}`);
  parts.push(`nodes ${nodes} nps ${Math.round((1000 * nodes) / Math.max(1, timeMs))}`);
  if (hashFull !== undefined) parts.push(`hashfull ${hashFull}`);
  if (tablebaseHits !== undefined) parts.push(`tbhits ${tablebaseHits}`);
  parts.push(`time ${Math.round(timeMs)}`);
  if (pv.length > 0) parts.push(`pv ${pv.join(' ')}`);
  return parts.join(' ');
}

/** UCI has no field for a move's probability, so it goes in an `info string` just before that move's `info` line. */
export function makeProbability(move: string, probability: number): string {
  return makeInfoString(`probability ${move} ${probability.toFixed(4)}`);
}

/** Returns `undefined` unless the text came from `makeProbability`. */
export function parseProbability(text: string): number | undefined {
  const match = /^probability \S+ ([01]\.\d+)$/.exec(text);
  return match ? Number(match[1]) : undefined;
}

/** Line breaks become spaces, so that no text can pass for a line of its own. */
export function makeInfoString(text: string): string {
  return `info string ${text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim()}`;
}

const MOVE = /^[a-h][1-8][a-h][1-8][qrbn]?$/;

/** Takes the words of an `info` line, and skips what it cannot read. */
export function parseInfo(tokens: readonly string[]): Info {
  const info: Info = {};
  for (let at = 1; at < tokens.length; at++) {
    const token = tokens[at];
    if (token === 'string') return Object.assign(info, { text: tokens.slice(at + 1).join(' ') });
    if (token === 'pv') {
      info.pv = [];
      while (MOVE.test(tokens[at + 1] ?? '')) info.pv.push(tokens[++at]);
    } else if (token === 'lowerbound') info.bound = 'lower';
    else if (token === 'upperbound') info.bound = 'upper';
    else {
      const value = Number(tokens[at + 1]);
      if (!Number.isFinite(value)) continue;
      at++;
      if (token === 'depth') info.depth = value;
      else if (token === 'seldepth') info.selectiveDepth = value;
      else if (token === 'multipv') info.multipv = value;
      else if (token === 'cp') info.score = { cp: value };
      else if (token === 'mate') info.score = { mate: value };
      else if (token === 'wdl') info.wdl = [value, Number(tokens[++at]) || 0, Number(tokens[++at]) || 0];
      else if (token === 'nodes') info.nodes = value;
      else if (token === 'hashfull') info.hashFull = value;
      else if (token === 'tbhits') info.tablebaseHits = value;
      else if (token === 'time') info.timeMs = value;
    }
  }
  return info;
}

/** Without a choice, the line gives the null move `0000`. */
export function makeBestMove(choice?: Choice): string {
  return `bestmove ${choice?.move ?? NULL_MOVE}${choice?.ponder ? ` ponder ${choice.ponder}` : ''}`;
}

/** Takes the words of a `bestmove` line. The move is not checked. */
export function parseBestMove([, move, keyword, ponder]: readonly string[]): Partial<Choice> {
  if (move === undefined || move === NULL_MOVE || move === '(none)') return {};
  return keyword === 'ponder' && MOVE.test(ponder ?? '') ? { move, ponder } : { move };
}

export function makeOption(option: Option): string {
  const initial = option.default === '' ? '<empty>' : option.default;
  const line = `option name ${option.name} type ${option.type} default ${initial}`;
  if (option.type === 'spin') return `${line} min ${option.min} max ${option.max}`;
  if (option.type === 'combo') return `${line} ${option.choices.map((choice) => `var ${choice}`).join(' ')}`;
  return line;
}

/** Returns `undefined` for a button, which holds no value, and for a line that cannot be read. */
export function parseOption(line: string): Option | undefined {
  const match = /^option name (.+?) type (\w+)(.*)$/.exec(words(line).join(' '));
  if (!match) return undefined;
  const [, name, type, rest] = match;
  const base = { name, description: '' };
  if (type === 'string') return { ...base, type, default: rest.replace(/^ default ?(<empty>$)?/, '') };
  const fields = rest.split(/ (?=(?:default|min|max|var) )/);
  const valuesOf = (key: string): string[] =>
    fields.filter((field) => field.startsWith(`${key} `)).map((field) => field.slice(key.length + 1));
  const [initial = ''] = valuesOf('default');
  if (type === 'check') return { ...base, type, default: initial === 'true' };
  if (type === 'combo') return { ...base, type, default: initial, choices: valuesOf('var') };
  if (type !== 'spin') return undefined;
  const [min = -Infinity] = valuesOf('min');
  const [max = Infinity] = valuesOf('max');
  return { ...base, type, default: Number(initial), min: Number(min), max: Number(max) };
}
