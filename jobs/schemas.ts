/** A queue worker validates each job against the schema of its kind. The kinds share these parts. */
import * as v from 'valibot';

export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const engineSpecEntries = {
  engine: v.string(),
  options: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
};

export const pinnedSpec = v.strictObject({ ...engineSpecEntries, name: v.string() });

export const fixedLimits = v.strictObject({
  depth: v.optional(count),
  nodes: v.optional(count),
  moveTimeMs: v.optional(count),
});

export const clock = v.strictObject({ ownMs: count, opponentMs: count, incrementMs: count });

/** A game's text never reaches an engine as it is: `UciClient` replays the game and writes it anew. */
export const game = v.strictObject({ fen: v.string(), moves: v.array(v.string()), chess960: v.boolean() });

/** A move may be sent to an engine in `searchmoves`, so it must hold nothing but a move. */
export const uciMove = v.pipe(v.string(), v.regex(/^([a-h][1-8]){2}[qrbn]?$/));
