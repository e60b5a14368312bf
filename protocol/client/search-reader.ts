import type { Choice } from '../../core/engine.ts';
import { words } from '../messages/commands.ts';
import { type Info, parseBestMove, parseInfo, parseProbability } from '../messages/replies.ts';

const MAX_LINES = 500;

export interface SearchResult extends Partial<Choice> {
  /** Holds the last scored `info` line for each MultiPV index, best first. */
  lines: Info[];
  /** This is the last node count that the engine reported. */
  nodes?: number;
  /** The time from `go` to `bestmove` is measured on the client's clock. */
  elapsedMs: number;
}

/** Gathers the lines that an engine prints during one search. */
export class SearchReader {
  private readonly lines: Info[] = [];
  private readonly startedAt = performance.now();
  private nodes?: number;
  private probability?: number;

  constructor(
    private readonly onText: (text: string) => void,
    private readonly onInfo?: (info: Info) => void,
  ) {}

  /** Gives the result once the line is `bestmove`. */
  read(line: string): SearchResult | undefined {
    const tokens = words(line);
    if (tokens[0] === 'info') this.readInfo(parseInfo(tokens));
    if (tokens[0] !== 'bestmove') return undefined;
    const elapsedMs = performance.now() - this.startedAt;
    return { lines: this.lines.filter(Boolean), nodes: this.nodes, elapsedMs, ...parseBestMove(tokens) };
  }

  private readInfo(info: Info): void {
    if (info.text !== undefined) this.onText(info.text);
    if (this.probability !== undefined && info.pv) info.probability = this.probability;
    this.probability = parseProbability(info.text ?? '');
    if (this.probability !== undefined) return;
    const { multipv = 1 } = info;
    if (info.score && Number.isInteger(multipv) && multipv >= 1 && multipv <= MAX_LINES) this.lines[multipv - 1] = info;
    this.nodes = info.nodes ?? this.nodes;
    this.onInfo?.(info);
  }
}
