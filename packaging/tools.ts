/** Finds the npm packages that packaging needs. An installation lacks them, so they are fetched into the cache once. */
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import manifest from '../package.json' with { type: 'json' };
import { cachePath } from '../runtime/os/cache.ts';
import { assetPath } from '../runtime/os/paths.ts';

const TOOLS = ['@yao-pkg/pkg', 'esbuild', 'postject'] as const;

/** Returns the folder of a project that has these packages, for whatever platform they are. */
function installInCache(versions: Record<string, string>): string {
  const names = Object.entries(versions).map(([name, version]) => `${name}@${version}`);
  const project = cachePath(join('packages', names.join('_').replaceAll('/', '+')));
  const doneMark = join(project, 'installed');
  if (existsSync(doneMark)) return project;
  console.error(`Installing ${names.join(', ')} into the cache. This happens once.`);
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify({ dependencies: versions }));
  try {
    // Without --force, npm refuses a package for another platform.
    execSync('npm install --prefix . --force --ignore-scripts --no-audit --no-fund --loglevel error', {
      cwd: project,
      stdio: ['ignore', 2, 2],
    });
  } catch {
    throw new UserError(`npm could not install ${names.join(', ')}`);
  }
  writeFileSync(doneMark, '');
  return project;
}

/** Returns the folder of a package, from beside this installation if it is there. */
export function findPackage(name: string, version: string): string {
  const require = createRequire(import.meta.url);
  const manifests = (require.resolve.paths(name) ?? []).map((folder) => join(folder, name, 'package.json'));
  const near = manifests.find((path) => existsSync(path) && require(path).version === version);
  return near ? join(near, '..') : join(installInCache({ [name]: version }), 'node_modules', name);
}

/** Returns the folder of a project that has the tools, which may be this checkout. */
export function toolsProject(): string {
  if (TOOLS.every((name) => existsSync(assetPath(`node_modules/${name}`)))) return assetPath('.');
  return installInCache(Object.fromEntries(TOOLS.map((name) => [name, manifest.devDependencies[name]])));
}

export function requireTool(name: string): unknown {
  return createRequire(join(toolsProject(), 'package.json'))(name);
}
