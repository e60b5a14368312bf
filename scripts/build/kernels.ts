/** Compiles the AssemblyScript kernels to WebAssembly. */
import { join } from 'node:path';
import asc from 'assemblyscript/asc';
import { BOARD_ASSET } from '../../core/search/alpha-beta/board.ts';
import { KERNELS_ASSET } from '../../engines/mlp/kernels.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { NNUE_KERNELS_ASSET } from '../../training/datagen/nnue/kernels.ts';

/** A network's kernels work in memory that the host lays out, and that threads can share. */
const HOST_MEMORY = ['--enable', 'threads', '--importMemory', '--sharedMemory', '--maximumMemory', '65536'];

async function compile(source: string, output: string, flags: string[]): Promise<void> {
  const { error, stderr } = await asc.main([
    ...[source, '--baseDir', assetPath('.'), '--outFile', output],
    ...['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', ...flags],
  ]);
  if (error) throw new Error(`${source} did not compile:\n${stderr}`);
}

export async function buildKernels(root: string): Promise<void> {
  await compile('core/search/alpha-beta/assembly/kernels.ts', join(root, BOARD_ASSET), []);
  await compile('engines/mlp/assembly/kernels.ts', join(root, KERNELS_ASSET), HOST_MEMORY);
  await compile('training/datagen/nnue/assembly/kernels.ts', join(root, NNUE_KERNELS_ASSET), HOST_MEMORY);
}
