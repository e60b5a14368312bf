import * as v from 'valibot';
import { UserError } from '../../core/errors.ts';
import type { OptionValues } from '../../core/options.ts';
import { type EngineHandle, newPinnedGame } from '../../jobs/engine-handle.ts';
import type { JobKind } from '../../jobs/executor.ts';
import { clock, count, game } from '../../jobs/schemas.ts';
import { reportedError, type UciClient } from '../../protocol/client/client.ts';
import { type NamedPlayer, playerEntries, searchWithoutClock } from '../player.ts';
import type { Analyst } from './analyst.ts';
import { reviewStretch, type Stretch } from './stretch.ts';
import type { MoveReview } from './types.ts';

export interface ReviewJob {
  stretch: Stretch;
  judge: NamedPlayer;
  people: NamedPlayer;
}

export const REVIEW_JOB: JobKind<ReviewJob, MoveReview[]> = {
  name: 'review',
  schema: v.strictObject({
    stretch: v.strictObject({
      game,
      movers: v.pipe(v.array(v.strictObject({ rating: count, clock: v.optional(clock) })), v.nonEmpty()),
      isLast: v.boolean(),
    }),
    judge: v.strictObject(playerEntries),
    people: v.strictObject(playerEntries),
  }),
  async run({ stretch, judge, people }, slot) {
    // A rating stays set in the process. The extra field keeps the slot from reusing that process for another job.
    const polled = { ...people, hasLevel: true };
    const handles = await slot.acquire<NamedPlayer>([judge, polled]);
    const [askJudge, askPeople] = await Promise.all(
      handles.map(async (handle) => analystOf(await newPinnedGame(handle), handle)),
    );
    return reviewStretch(stretch, { judge: askJudge, people: askPeople, limits: judge.limits });
  },
};

/** The client has just begun a new game, so it is fresh whether or not a question asks for that. */
function analystOf(client: UciClient, { spec, launch }: EngineHandle<NamedPlayer>): Analyst {
  let sent: OptionValues = {};
  return async ({ game, limits, options = {} }) => {
    for (const [name, value] of Object.entries(options)) if (sent[name] !== value) client.setOption(name, value);
    sent = options;
    const { lines } = await searchWithoutClock(client, { spec: { ...spec, limits }, launch }, game);
    const error = reportedError(client);
    if (error) throw new UserError(`${client.name} cannot review: ${error}`);
    return lines.flatMap(({ pv, score, probability }) => (pv && score ? [{ pv, score, probability }] : []));
  };
}
