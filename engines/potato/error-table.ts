/** How often humans and proposers make errors of each size, and what that makes of one proposal. */
import { messageOf, UserError } from '../../core/errors.ts';

export const ERROR_TABLE_VERSION = 1;
export const SHIPPED_ERROR_TABLE = 'models/potato-errors.json';

/** Most moves lose almost nothing, so the bins widen. */
export const LOSS_EDGES: readonly number[] = [0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.4, 1];

/** Counts of moves by bin, leaving out those of decided games. */
export interface ErrorTable {
  version: number;
  /** The upper edge of each bin, in expected score lost. */
  edges: readonly number[];
  humans: number[];
  /** The language model's first proposals. */
  model: number[];
  random: number[];
}

export function binOf(edges: readonly number[], loss: number): number {
  return edges.findIndex((edge) => loss <= edge);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the file, line breaks and all.
    throw new UserError(messageOf(error).replace(/\s+/g, ' '));
  }
}

export function parseErrorTable(text: string): ErrorTable {
  const table = parseJson(text) as ErrorTable | null;
  if (table?.version !== ERROR_TABLE_VERSION)
    throw new UserError(`it is not an error table of version ${ERROR_TABLE_VERSION}`);
  const { edges, humans, model, random } = table;
  const isColumn = (column: unknown): boolean =>
    Array.isArray(column) &&
    column.length === edges?.length &&
    column.every((count) => Number.isFinite(count) && count >= 0);
  if (![edges, humans, model, random].every(isColumn)) {
    throw new UserError('its edges, humans, model and random must be equally long lists of numbers, none negative');
  }
  if (edges.at(-1) !== 1 || edges.some((edge, bin) => edge <= edges[bin - 1]))
    throw new UserError('its edges must rise to 1');
  return table;
}

/**
 * Rejection sampling: humans make an error of this size so many times as often as the proposer, against the same
 * ratio for a faultless move. Accepting with this chance turns the proposer's distribution into the humans'.
 */
export function acceptance(table: ErrorTable, proposer: 'model' | 'random', loss: number): number {
  // One more in each bin keeps an empty one from ruling a move out.
  const ratio = (bin: number): number => (table.humans[bin] + 1) / (table[proposer][bin] + 1);
  return Math.min(1, ratio(binOf(table.edges, loss)) / ratio(0));
}
