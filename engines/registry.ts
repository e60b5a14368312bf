import type { EngineDefinition } from '../core/engine.ts';
import { quote, UserError } from '../core/errors.ts';
import { convnet } from './convnet/definition.ts';
import { human } from './human/definition.ts';
import { mlp } from './mlp/definition.ts';
import { policy } from './policy/definition.ts';
import { potato } from './potato/definition.ts';

/**
 * The first engine is the default. Definitions are cheap to import, since an engine's code loads only in its `create`.
 */
const engines: EngineDefinition[] = [
  mlp,
  policy,
  convnet,
  potato({ judge: mlp, policy }),
  human({ policy, search: mlp }),
];
export const ENGINES: readonly EngineDefinition[] = engines;

/** The board offers this engine first. */
export const FIRST_OPPONENT = 'human';

export function findEngine(name: string): EngineDefinition {
  const engine = ENGINES.find((candidate) => candidate.name === name);
  if (engine) return engine;
  throw new UserError(`no engine is named ${quote(name)}; there are ${ENGINES.map((e) => e.name).join(', ')}`);
}

/** Registers one of the user's own engines at start-up, replacing any engine with the same name. */
export function registerEngine(engine: EngineDefinition): void {
  const place = engines.findIndex(({ name }) => name === engine.name);
  engines[place < 0 ? engines.length : place] = engine;
}
