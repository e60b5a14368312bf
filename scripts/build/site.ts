/** Writes the static site to site/, or to the folder given. It takes the kernels from a finished build. */
import { copyFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { BOARD_ASSET } from '../../core/search/alpha-beta/board.ts';
import { KERNELS_ASSET } from '../../engines/mlp/kernels.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { buildPage } from './page.ts';

const folder = process.argv[2] ?? assetPath('site');
await buildPage(folder, { 'app.js': 'play/site/main.ts', 'engine.js': 'play/site/engine-thread.ts' });
for (const asset of [BOARD_ASSET, KERNELS_ASSET, 'models/mlp.onnx'])
  await copyFile(assetPath(asset), join(folder, basename(asset)));
console.log(folder);
