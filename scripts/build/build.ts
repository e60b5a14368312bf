/**
 * Builds dist/: the programs, the library, the browser board, and copies of the networks' runtimes. With `--tuning`, it builds mlp
 * with options for the search's parameters into tuning/ instead. `--tuning --in-place` gives dist/ itself those options.
 */
import { execFileSync } from 'node:child_process';
import { utimes, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { LAUNCHER_ASSET } from '../../packaging/executables.ts';
import { assetPath, NOTICES_ASSET } from '../../runtime/os/paths.ts';
import { noticesOf } from './notices.ts';
import { buildPage } from './page.ts';
import { buildPrograms, buildTuningCopy, writeLaunchers } from './programs.ts';
import { vendorLlama } from './vendor-llama.ts';
import { vendorOnnxRuntime } from './vendor-onnxruntime.ts';
import { buildWebLibrary } from './web.ts';

const ROOT = assetPath('.');

/** The types keep the layout of the source. */
function buildTypes(): void {
  const tsc = assetPath('node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', assetPath('scripts/build/tsconfig.api.json')], {
    stdio: ['ignore', 2, 2],
  });
}

async function buildDist(isTuning: boolean): Promise<void> {
  const packages = [
    ...(await buildPrograms(ROOT, isTuning)),
    ...(await buildWebLibrary()),
    ...(await vendorOnnxRuntime()),
    ...(await vendorLlama()),
  ];
  buildTypes();
  await buildPage(assetPath('dist/play'), { 'app.js': 'play/page/main.ts' });
  await build({
    entryPoints: [assetPath('packaging/launcher.ts')],
    outfile: assetPath(LAUNCHER_ASSET),
    bundle: true,
    platform: 'node',
  });
  await writeFile(assetPath(NOTICES_ASSET), noticesOf(packages));
  await writeLaunchers(ROOT);
  // scripts/bootstrap.mjs rebuilds a dist/ that looks old, so no test or release takes this one for a normal build.
  if (isTuning) await utimes(assetPath(manifest.bin.rookery), 0, 0);
}

const { values: flags } = parseArgs({ options: { tuning: { type: 'boolean' }, 'in-place': { type: 'boolean' } } });
if (flags.tuning && !flags['in-place']) await buildTuningCopy(assetPath('tuning'));
else await buildDist(flags.tuning === true);
