import { quote, UserError } from '../../core/errors.ts';

/** Each edge is the rating at which a new band starts. The edges are in ascending order. */
export type BandEdges = readonly number[];

export function parseBandEdges(text: string): BandEdges {
  const edges = text.split(',').map(Number);
  if (edges.every((edge, at) => Number.isInteger(edge) && edge > (edges[at - 1] ?? 0))) return edges;
  throw new UserError(`rating bands are rising numbers with commas between, as in 1000,2000, not ${quote(text)}`);
}

/** Returns the names from the lowest band up. There is one more band than there are edges. */
export function bandNames(edges: BandEdges): string[] {
  const inner = edges.slice(1).map((edge, at) => `${edges[at]}-${edge - 1}`);
  return [`under ${edges[0]}`, ...inner, `${edges.at(-1)} and up`];
}

export function bandIndexOf(rating: number, edges: BandEdges): number {
  return edges.filter((edge) => rating >= edge).length;
}

export function bandOf(rating: number, edges: BandEdges): string {
  return bandNames(edges)[bandIndexOf(rating, edges)];
}
