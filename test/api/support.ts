import { onTestFinished } from 'vitest';
import { openEngine } from '../../api/node.ts';

export const BACK_RANK = '6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1';

export async function open(...args) {
  const engine = await openEngine(...args);
  onTestFinished(() => engine.close());
  return engine;
}

/** Starts an analysis without a limit, and resolves once the engine has sent a line. */
export async function startAnalysis(engine, position = {}) {
  const stopper = new AbortController();
  let result;
  await new Promise((onInfo) => {
    result = engine.analyse(position, { signal: stopper.signal, onInfo });
  });
  return { stopper, result };
}
