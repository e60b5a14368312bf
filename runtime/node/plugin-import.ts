/** Runs a plugin's module on this thread. */
import nodeModule, { type ResolveHook } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assetPath } from '../os/paths.ts';
import { checkRegularFile } from '../os/regular-file.ts';

/**
 * Resolves the import `rookery` to this installation, so that a plugin works from any folder and from an executable.
 */
function resolveOwnPackage(): void {
  const api = pathToFileURL(assetPath('dist/api.js')).href;
  // Node 26 warns that `register` is deprecated, and Node 20 has no `registerHooks`.
  const { register, registerHooks } = nodeModule as typeof nodeModule & {
    registerHooks?(hooks: { resolve: ResolveHook }): void;
  };
  if (registerHooks)
    registerHooks({ resolve: (name, context, next) => next(name === 'rookery' ? api : name, context) });
  else {
    const hook = `(name, context, next) => next(name === 'rookery' ? ${JSON.stringify(api)} : name, context)`;
    register(`data:text/javascript,${encodeURIComponent(`export const resolve = ${hook};`)}`);
  }
}

/** Returns the module's default export. */
export async function importPlugin(path: string): Promise<unknown> {
  await checkRegularFile(path);
  resolveOwnPackage();
  return (await import(pathToFileURL(resolve(path)).href)).default;
}
