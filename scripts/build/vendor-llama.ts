/** Bundles the JavaScript of node-llama-cpp into dist/. runtime/node/llama.ts says why. */
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { REQUIRE_BANNER } from '../../packaging/bundle-plugin.ts';
import { LLAMA_ENTRY, LLAMA_EXPORTS, LLAMA_FOLDER, LLAMA_VERSION } from '../../runtime/node/llama.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { packagesOf } from './notices.ts';

const SOURCE = assetPath('node_modules/node-llama-cpp');
/** The library reads these files to learn which release of llama.cpp it is for. */
const DATA_FILES = ['llama/binariesGithubRelease.json', 'llama/llama.cpp.info.json'];
/** The library tries a GPU's build by forking this module. */
const TRIAL_SCRIPT = 'dist/bindings/utils/testBindingBinary.js';

/** The library finds its files from the location of each module, so each module keeps the location that it had. */
const keepLocations: Plugin = {
  name: 'keep-locations',
  setup({ onLoad }) {
    onLoad({ filter: /node-llama-cpp.dist.*\.js$/ }, async ({ path }) => {
      const location = relative(join(SOURCE, 'dist'), path).replaceAll(sep, '/');
      const code = await readFile(path, 'utf8');
      return { contents: code.replaceAll('import.meta.url', `new URL('${location}', import.meta.url).href`) };
    });
  },
};

/** Returns the folders of the packages that were bundled. */
export async function vendorLlama(): Promise<string[]> {
  const target = assetPath(LLAMA_FOLDER);
  const { metafile } = await build({
    stdin: {
      contents: `export { ${LLAMA_EXPORTS} } from 'node-llama-cpp';`,
      resolveDir: assetPath('.'),
    },
    absWorkingDir: assetPath('.'),
    outfile: assetPath(LLAMA_ENTRY),
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['@node-llama-cpp/*', '@reflink/*'],
    banner: { js: REQUIRE_BANNER },
    plugins: [keepLocations],
    metafile: true,
  });
  for (const file of DATA_FILES) await cp(join(SOURCE, file), join(target, file));
  await writeFile(join(target, 'package.json'), JSON.stringify({ type: 'module', version: LLAMA_VERSION }));
  await mkdir(dirname(join(target, TRIAL_SCRIPT)), { recursive: true });
  await writeFile(join(target, TRIAL_SCRIPT), "import '../../index.js';\n");
  return packagesOf(Object.keys(metafile.inputs).map(assetPath));
}
