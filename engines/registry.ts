import type { EngineDefinition } from '../core/engine.ts';
import { quote, UserError } from '../core/errors.ts';
import { mlp } from './mlp/definition.ts';
import { policy } from './policy/definition.ts';

/** The first is the default. A definition is light: an engine's code loads only in its `create`. */
export const ENGINES: readonly EngineDefinition[] = [mlp, policy];

export function findEngine(name: string): EngineDefinition {
  const engine = ENGINES.find((candidate) => candidate.name === name);
  if (engine) return engine;
  throw new UserError(`no engine is named ${quote(name)}; there are ${ENGINES.map((e) => e.name).join(', ')}`);
}
