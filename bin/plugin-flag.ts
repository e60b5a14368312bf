/** `--plugin` is handled before the command line is parsed, since plugins add engine names and change defaults. */
import { resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { addPlugin } from '../engines/custom-engines.ts';
import { ENGINES } from '../engines/registry.ts';

const FLAG = '--plugin';

/** Loads the plugins, and returns the remaining arguments and the new default engine. */
export async function applyPlugins(
  given: readonly string[],
  defaultEngine: string,
): Promise<{ args: string[]; engine: string }> {
  // `package` builds its plugin into an executable, and does not play it.
  if (given[0] === 'package') return { args: [...given], engine: defaultEngine };
  const args: string[] = [];
  const files = new Map<string, string>();
  for (let at = 0; at < given.length; at++) {
    if (given[at] !== FLAG && !given[at].startsWith(`${FLAG}=`)) {
      args.push(given[at]);
      continue;
    }
    const file = given[at] === FLAG ? given[++at] : given[at].slice(FLAG.length + 1);
    if (!file || file.startsWith('--')) throw new UserError(`${FLAG} needs a file`);
    files.set(resolve(file), file);
  }

  // Starting `rookery-convnet` counts as choosing convnet, while starting `rookery` chooses no engine.
  const isChosen = (name: string): boolean =>
    args.includes(name) || args.includes(`--engine=${name}`) || (name === defaultEngine && name !== ENGINES[0].name);
  let engine = defaultEngine;
  for (const file of files.values()) engine = (await addPlugin(file, isChosen)) ?? engine;
  return { args, engine };
}
