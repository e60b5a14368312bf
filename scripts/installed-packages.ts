/** Walks node_modules, for what goes into an executable and for whose licences go with it. */
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { assetPath } from '../runtime/paths.ts';

/** They load native code or files of their own, so a bundle imports them and an executable carries them whole. */
export const UNBUNDLED_PACKAGES = ['node-llama-cpp'];

export interface InstalledPackage {
  /** From the project's root. */
  folder: string;
  name: string;
  version: string;
  license?: string;
  repository?: string | { url: string };
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

const LLAMA_PLATFORM = { darwin: 'mac', win32: 'win' }[process.platform as string] ?? process.platform;
/** npm also installs llama.cpp's builds for other processors and for GPUs, which are 650 MB. */
const UNWANTED = new RegExp(`^@node-llama-cpp/(?!${LLAMA_PLATFORM}-${process.arch}(-metal)?$)`);

/** As Node would find it from the package in `from`. */
function findFolder(name: string, from: string): string | undefined {
  const folder = posix.join(from, 'node_modules', name);
  if (existsSync(assetPath(`${folder}/package.json`))) return folder;
  return from === '.' ? undefined : findFolder(name, posix.dirname(from));
}

/** These packages and all that they depend on. */
export function withDependencies(names: readonly string[]): InstalledPackage[] {
  const packages = new Map<string, InstalledPackage>();
  const visit = (name: string, from: string): void => {
    const folder = UNWANTED.test(name) ? undefined : findFolder(name, from);
    if (!folder || packages.has(folder)) return;
    const found: InstalledPackage = {
      ...JSON.parse(readFileSync(assetPath(`${folder}/package.json`), 'utf8')),
      folder,
    };
    packages.set(folder, found);
    for (const needed of Object.keys({ ...found.dependencies, ...found.optionalDependencies })) visit(needed, folder);
  };
  for (const name of names) visit(name, '.');
  return [...packages.values()];
}
