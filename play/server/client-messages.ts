/** Checks what a page asks of an engine. */
import * as v from 'valibot';
import { quote, UserError } from '../../core/errors.ts';
import { isBounded } from '../../core/limits.ts';
import { type OptionValues, parseOptionValue } from '../../core/options.ts';
import { uciMove } from '../../jobs/schemas.ts';
import type { ClientMessage, EngineDescriptor } from '../api.ts';

const MAX_PLIES = 20_000;
const MAX_TEXT_LENGTH = 200;
const MAX_MOVE_TIME_MS = 120_000;
const MAX_CLOCK_MS = 24 * 3_600_000;

const text = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH), v.regex(/^\P{Cc}*$/u, 'it holds a control character'));
const whole = (min: number, max: number): v.OptionalSchema<v.GenericSchema<number>, undefined> =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max)));
const clock = whole(0, MAX_CLOCK_MS);

const limits = v.pipe(
  v.strictObject({
    depth: whole(1, 100),
    nodes: whole(1, Number.MAX_SAFE_INTEGER),
    searchMoves: v.optional(v.array(uciMove)),
    moveTimeMs: whole(1, MAX_MOVE_TIME_MS),
    whiteTimeMs: clock,
    blackTimeMs: clock,
    whiteIncrementMs: clock,
    blackIncrementMs: clock,
  }),
  v.check((given) => isBounded({ ...given, depth: undefined, nodes: undefined }), 'they must include a time'),
);

const options = v.record(text, v.union([text, v.number(), v.boolean()]));

const CLIENT_MESSAGE = v.variant('type', [
  v.strictObject({
    type: v.literal('start'),
    engine: text,
    options,
  }),
  v.strictObject({
    type: v.literal('think'),
    game: v.strictObject({ fen: text, moves: v.pipe(v.array(text), v.maxLength(MAX_PLIES)), chess960: v.boolean() }),
    limits,
    options: v.optional(options),
    isFresh: v.optional(v.boolean()),
  }),
  v.strictObject({ type: v.literal('stop') }),
]);

export function parseClientMessage(json: string): ClientMessage {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), CLIENT_MESSAGE), json, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  throw new UserError(`bad request, at ${quote(v.getDotPath(issue) ?? '')}: ${issue.message.slice(0, 200)}`);
}

/** Accepts only the descriptor's exact option names, so that no other spelling can reach a local option. */
export function checkOptions(descriptor: EngineDescriptor, values: OptionValues): OptionValues {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const option = descriptor.options.find((candidate) => candidate.name === name);
      if (!option) throw new UserError(`${descriptor.name} has no option ${quote(name)} that a page may set`);
      return [name, parseOptionValue(option, String(value))];
    }),
  );
}
