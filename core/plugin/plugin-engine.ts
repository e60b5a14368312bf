import type { Choice, Engine, EngineHost, Report } from '../engine.ts';
import { quote } from '../errors.ts';
import type { OptionValues } from '../options.ts';
import { MAX_EVALUATION } from '../search/score.ts';
import { cannotLoad, describeThrown, isEngine, loadPlugin } from './plugin.ts';

/** Creates the engine that a plugin defines, wrapped so that only well-formed data reaches the UCI loop. */
export async function createPluginEngine(path: string, options: OptionValues, host: EngineHost): Promise<Engine> {
  const plugin = await loadPlugin(host, path);
  if (!isEngine(plugin)) throw cannotLoad(path, 'it is an evaluator or an encoder, and not a whole engine');
  const defaults = Object.fromEntries((plugin.options ?? []).map((option) => [option.name, option.default]));
  let engine: Engine;
  try {
    engine = await plugin.create({ ...defaults, ...options }, host);
  } catch (error) {
    throw cannotLoad(path, error);
  }
  if (typeof engine?.think !== 'function')
    throw cannotLoad(path, 'its create must return an object with a think function');

  const subject = `the plugin ${quote(plugin.name)}`;
  return {
    evaluator: engine.evaluator,
    newGame: () => engine.newGame?.(),
    close: () => engine.close?.(),
    async think(request, context) {
      let hasWarned = false;
      const report = (given: Report): void => {
        const sanitized = sanitizeReport(given);
        if (sanitized) context.report(sanitized);
        else if (!hasWarned) host.notify(`error: ${subject} made a report that lacks a pv or a score`);
        hasWarned ||= !sanitized;
      };
      let choice: Choice;
      try {
        choice = await engine.think(
          { ...request, options: { ...defaults, ...request.options } },
          { ...context, report },
        );
      } catch (thrown) {
        throw new Error(`${subject} threw ${quote(describeThrown(thrown), 300)}`);
      }
      if (typeof choice?.move !== 'string') throw new Error(`${subject} must return a move, as { move: 'e2e4' }`);
      return { move: choice.move, ponder: typeof choice.ponder === 'string' ? choice.ponder : undefined };
    },
  };
}

function count(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 && Number.isSafeInteger(Math.round(value))
    ? Math.round(value)
    : undefined;
}

/**
 * Copies a report without anything that could garble an `info` line. Returns `undefined` if the PV or score is missing.
 */
function sanitizeReport(given: Report): Report | undefined {
  const { pv, score, bound, wdl, multipv, probability, depth, selectiveDepth, nodes, hashFull, tablebaseHits } = Object(
    given,
  ) as Report;
  const { cp, mate } = Object(score);
  if (!Array.isArray(pv) || !(Number.isInteger(mate) || (typeof cp === 'number' && !Number.isNaN(cp))))
    return undefined;
  return {
    pv: pv.map(String),
    score: Number.isInteger(mate) ? { mate } : { cp: Math.max(-MAX_EVALUATION, Math.min(MAX_EVALUATION, cp)) },
    bound: bound === 'lower' || bound === 'upper' ? bound : undefined,
    wdl: Array.isArray(wdl) ? [count(wdl[0]) ?? 0, count(wdl[1]) ?? 0, count(wdl[2]) ?? 0] : undefined,
    multipv: count(multipv) || 1,
    probability: Number.isFinite(probability) ? probability : undefined,
    depth: count(depth) ?? 1,
    selectiveDepth: count(selectiveDepth),
    nodes: count(nodes) ?? 0,
    hashFull: count(hashFull),
    tablebaseHits: count(tablebaseHits),
  };
}
