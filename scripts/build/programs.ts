/** Builds the commands, the engine worker, each engine and the SIMD kernels into the dist/ of a package's folder. */
import { chmod, cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import commonjsModule from '@rollup/plugin-commonjs';
import jsonModule from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { transform } from 'esbuild';
import { type Plugin, rollup } from 'rollup';
import manifest from '../../package.json' with { type: 'json' };
import { assetPath } from '../../runtime/os/paths.ts';
import { buildKernels } from './kernels.ts';
import { packagesOf } from './notices.ts';
import { findTunables } from './tunables.ts';
import { tuningPlugin } from './tuning.ts';

// These plugins' type declarations describe the CommonJS builds, whose default export lies one level deeper.
const commonjs = commonjsModule as unknown as typeof commonjsModule.default;
const json = jsonModule as unknown as typeof jsonModule.default;

/**
 * With `useDefineForClassFields`, a field that the constructor sets starts as `undefined`, and V8 then checks its type
 * at every use.
 */
const tsconfigRaw = { compilerOptions: { useDefineForClassFields: false } };

/** esbuild only strips the types. Its own bundler would turn `const` into `var`, which slows the search by a third. */
const stripTypes: Plugin = {
  name: 'strip-types',
  async transform(code, id) {
    if (!id.endsWith('.ts')) return null;
    return (await transform(code, { loader: 'ts', target: 'node20', sourcefile: id, tsconfigRaw })).code;
  },
};

/** The entry of each engine's bundle, by the bundle's name. `separateEngines` finds them. */
const engineEntries = new Map<string, string>();

/**
 * Gives each `import('./engine.ts')` a bundle of its own, with its own copy of core/. V8 treats a module's private
 * constants as constants, but not those that one chunk exports to another.
 */
const separateEngines: Plugin = {
  name: 'separate-engines',
  resolveDynamicImport(specifier, importer) {
    if (specifier !== './engine.ts') return null;
    const name = `engine-${basename(dirname(importer))}`;
    engineEntries.set(name, join(dirname(importer), specifier));
    return { id: `./${name}.js`, external: true };
  },
};

/** Returns the folders of the packages that the bundle contains. */
async function bundle(root: string, input: Record<string, string>, plugins: Plugin[] = []): Promise<string[]> {
  const build = await rollup({
    input,
    external: [/^node:/],
    // A browser fetches an engine as one file, so what the engine shares with a chunk for Node stays in that file.
    preserveEntrySignatures: 'allow-extension',
    makeAbsoluteExternalsRelative: false,
    plugins: [
      ...plugins,
      separateEngines,
      nodeResolve({ exportConditions: ['node'], preferBuiltins: true }),
      commonjs(),
      json(),
      stripTypes,
    ],
    onwarn(warning) {
      if (!/node_modules/.test(warning.id ?? warning.ids?.[0] ?? '')) throw new Error(warning.message);
    },
  });
  const { output } = await build.write({
    dir: join(root, 'dist'),
    format: 'es',
    chunkFileNames: 'chunk-[name]-[hash].js',
    generatedCode: 'es2015',
  });
  await build.close();
  return packagesOf(output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
}

/** `rookery` and each `rookery-<engine>` differ only in the engine that they start with. */
export async function writeLaunchers(root: string): Promise<void> {
  for (const [name, path] of Object.entries(manifest.bin)) {
    const engine = name.split('-')[1];
    const source = `#!/usr/bin/env node\nimport { main } from './main.js';\n\nawait main(${JSON.stringify(engine) ?? ''});\n`;
    await writeFile(join(root, path), source);
    await chmod(join(root, path), 0o755);
  }
}

/** A file named `*.worker.ts` is a thread's entry, and becomes `dist/*.worker.js`. */
async function workerEntries(): Promise<Record<string, string>> {
  const { include: folders } = JSON.parse(await readFile(assetPath('tsconfig.json'), 'utf8')) as { include: string[] };
  const entries: Record<string, string> = {};
  for (const folder of folders.map(assetPath)) {
    const files = await readdir(folder, { recursive: true }).catch(() => []);
    for (const file of files.filter((name) => name.endsWith('.worker.ts'))) {
      entries[basename(file, '.ts')] = join(folder, file);
    }
  }
  return entries;
}

/** Empties dist/ first, and returns the folders of the packages that were bundled. */
export async function buildPrograms(root: string, isTuning: boolean): Promise<string[]> {
  const plugins = isTuning ? [tuningPlugin(findTunables(assetPath('core')))] : [];
  await rm(join(root, 'dist'), { recursive: true, force: true });
  await mkdir(join(root, 'dist'), { recursive: true });
  // The teacher's thread is as hot as a search, so it too gets its own copy of core/.
  const { 'nnue.worker': teacher, ...workers } = await workerEntries();
  const packages = await bundle(root, { main: assetPath('bin/main.ts'), ...workers }, plugins);
  await bundle(root, { 'nnue.worker': teacher });
  // The library has its own bundle, so that a plugin which imports it loads nothing else.
  packages.push(...(await bundle(root, { api: assetPath('api/node.ts') }, plugins)));
  for (const [name, entry] of engineEntries) packages.push(...(await bundle(root, { [name]: entry }, plugins)));
  await buildKernels(root);
  return packages;
}

/** Makes a copy of mlp for tuning. It has its own model, so that work in the checkout cannot disturb a long run. */
export async function buildTuningCopy(root: string): Promise<void> {
  await buildPrograms(root, true);
  for (const path of ['package.json', 'books', 'models'])
    await cp(assetPath(path), join(root, path), { recursive: true });
  await writeLaunchers(root);
}
