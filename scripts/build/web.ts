/** Bundles scripts for a browser, and builds the library's browser files into dist/web. */
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import commonjsModule from '@rollup/plugin-commonjs';
import jsonModule from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { transform } from 'esbuild';
import { type Plugin, rollup } from 'rollup';
import { WASM_RUNTIMES } from '../../runtime/onnx/wasm-runtime.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { packagesOf } from './notices.ts';

// These plugins' type declarations describe the CommonJS builds, whose default export lies one level deeper.
const commonjs = commonjsModule as unknown as typeof commonjsModule.default;
const json = jsonModule as unknown as typeof jsonModule.default;

const WORKER_ENTRY = 'engines/web-worker.ts';
const WASM_PACKAGE = 'node_modules/onnxruntime-web';
const ENGINE_ID = '\0engine:';

const compile: Plugin = {
  name: 'compile',
  async transform(code, id) {
    if (!/\.tsx?$/.test(id)) return null;
    const loader = id.endsWith('x') ? 'tsx' : 'ts';
    const options = { loader, target: 'es2022', jsx: 'automatic', jsxImportSource: 'preact', sourcefile: id } as const;
    return (await transform(code, options)).code;
  },
};

/** The worker fetches the bundle of each `import('./engine.ts')`. A page's own thread never creates an engine. */
function leaveEnginesOut(isWorker: boolean): Plugin {
  const loader = JSON.stringify(assetPath('runtime/web/thread-side.ts'));
  const fetching = (name: string): string =>
    `import { importEngine } from ${loader};
    export const createEngine = async (...args) => (await importEngine('${name}')).createEngine(...args);`;
  return {
    name: 'leave-engines-out',
    resolveDynamicImport: (specifier, importer) =>
      specifier === './engine.ts' ? ENGINE_ID + basename(dirname(importer)) : null,
    load(id) {
      if (!id.startsWith(ENGINE_ID)) return null;
      return isWorker ? fetching(id.slice(ENGINE_ID.length)) : 'export const createEngine = undefined;';
    },
  };
}

/** Writes one script that imports nothing, and returns the folders of the packages that it contains. */
export async function bundleScript(entry: string, file: string): Promise<string[]> {
  const bundle = await rollup({
    input: assetPath(entry),
    treeshake: { moduleSideEffects: false },
    plugins: [leaveEnginesOut(entry === WORKER_ENTRY), nodeResolve({ browser: true }), compile, commonjs(), json()],
    onwarn(warning) {
      if (!/node_modules/.test(warning.id ?? warning.ids?.[0] ?? '')) throw new Error(warning.message);
    },
  });
  const { output } = await bundle.write({ file, format: 'es', inlineDynamicImports: true, generatedCode: 'es2015' });
  await bundle.close();
  const [{ imports, moduleIds }] = output;
  if (imports.length > 0) throw new Error(`${entry} needs ${imports.join(', ')}, which a browser lacks`);
  return packagesOf(moduleIds);
}

/** The engines' own bundles and kernels are the same files as in Node. */
export async function buildWebLibrary(): Promise<string[]> {
  const packages = await bundleScript('api/web.ts', assetPath('dist/web/rookery.js'));
  packages.push(...(await bundleScript(WORKER_ENTRY, assetPath('dist/web/worker.js'))));
  const sourceOf = (path: string): string => assetPath(`${WASM_PACKAGE}/dist/${basename(path)}`);
  for (const { script, binary } of Object.values(WASM_RUNTIMES)) {
    await copyFile(sourceOf(binary), assetPath(binary));
    // Vite's development server prints an error for a source map that is named and not shipped.
    const code = await readFile(sourceOf(script), 'utf8');
    await writeFile(assetPath(script), code.replace(/^\/\/# sourceMappingURL=.*/m, ''));
  }
  return [...packages, WASM_PACKAGE];
}
