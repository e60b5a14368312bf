/** Every game or position that was opened on the analysis board, with the user's variations and its review. */
import * as v from 'valibot';
import type { MoveReview } from '../../../arena/review/types.ts';
import { Collection, contentId } from './collection.ts';

const score = v.union([v.object({ cp: v.number() }), v.object({ mate: v.number() })]);

const MOVE_REVIEW: v.GenericSchema<MoveReview> = v.object({
  ...{ ply: v.number(), number: v.number(), fen: v.string(), move: v.string(), san: v.string(), score },
  side: v.picklist(['white', 'black']),
  phase: v.picklist(['opening', 'middlegame', 'endgame']),
  chances: v.tuple([v.number(), v.number()]),
  ...{ loss: v.number(), centipawnLoss: v.number(), ratingEvidence: v.number() },
  mark: v.optional(v.picklist(['inaccuracy', 'mistake', 'blunder'])),
  best: v.object({ move: v.string(), san: v.string(), score, pv: v.array(v.string()) }),
  people: v.object({ rating: v.number(), played: v.number(), best: v.number() }),
});

/** A tab gets a new writer's id each time that it opens an analysis, and counts its changes from there. */
const STAMP = v.object({ writer: v.string(), revision: v.number() });

const SAVED_ANALYSIS = v.object({
  id: v.string(),
  /** When the analysis was last changed, in milliseconds since 1970. */
  playedAt: v.number(),
  title: v.string(),
  pgn: v.string(),
  /** The board showed the position that these choices of a child lead to, from the root. */
  path: v.array(v.number()),
  reviews: v.array(MOVE_REVIEW),
  stamp: STAMP,
  /** The writer began from the version with this stamp. */
  basedOn: v.optional(STAMP),
});
export type SavedAnalysis = v.InferOutput<typeof SAVED_ANALYSIS>;

/** Whether the writer of `record` had seen all that `earlier` holds. */
function follows({ stamp, basedOn }: SavedAnalysis, earlier: SavedAnalysis): boolean {
  return [stamp, basedOn].some(
    (seen) => seen?.writer === earlier.stamp.writer && seen.revision >= earlier.stamp.revision,
  );
}

/** If two tabs have changed an analysis differently, the later one's version is kept as a copy. */
export function mergeAnalyses(stored: SavedAnalysis, incoming: SavedAnalysis): [SavedAnalysis, ...SavedAnalysis[]] {
  if (follows(incoming, stored)) return [incoming];
  if (follows(stored, incoming)) return [stored];
  return [stored, { ...incoming, id: copyId(incoming) }];
}

export function copyId({ id, stamp }: Pick<SavedAnalysis, 'id' | 'stamp'>): string {
  return contentId([id, stamp.writer]);
}

export const analyses = new Collection<SavedAnalysis>('analyses', SAVED_ANALYSIS, mergeAnalyses);
