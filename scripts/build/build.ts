/**
 * Builds dist/: the programs, the API, the browser board, and a copy of ONNX Runtime. With `--tuning`, it builds mlp
 * with options for the search's parameters into tuning/ instead. `--tuning --in-place` gives dist/ itself those options.
 */
import { execFileSync } from 'node:child_process';
import { utimes, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { packageNotices } from '../../packaging/notices.ts';
import { assetPath, NOTICES_ASSET } from '../../runtime/os/paths.ts';
import { buildPage } from './page.ts';
import { buildPrograms, buildTuningCopy, bundle, writeLaunchers } from './programs.ts';
import { vendorOnnxRuntime } from './vendor-onnxruntime.ts';

const ROOT = assetPath('.');

/** The API has its own bundle, so that a plugin loads nothing else. Its types keep the layout of the source. */
async function buildApi(): Promise<void> {
  await bundle(ROOT, { api: assetPath('core/plugin/api.ts') });
  const tsc = assetPath('node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', assetPath('scripts/build/tsconfig.api.json')], {
    stdio: ['ignore', 2, 2],
  });
}

async function buildDist(isTuning: boolean): Promise<void> {
  await buildPrograms(ROOT, isTuning);
  await buildApi();
  await buildPage(assetPath('dist/play'), { 'app.js': 'play/page/main.ts' });
  await vendorOnnxRuntime();
  await writeFile(assetPath(NOTICES_ASSET), packageNotices());
  await writeLaunchers(ROOT);
  // scripts/bootstrap.mjs rebuilds a dist/ that looks old, so no test or release takes this one for a normal build.
  if (isTuning) await utimes(assetPath(manifest.bin.rookery), 0, 0);
}

const { values: flags } = parseArgs({ options: { tuning: { type: 'boolean' }, 'in-place': { type: 'boolean' } } });
if (flags.tuning && !flags['in-place']) await buildTuningCopy(assetPath('tuning'));
else await buildDist(flags.tuning === true);
