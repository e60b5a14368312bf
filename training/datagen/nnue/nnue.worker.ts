/** Labels games with one of Stockfish's networks, as `pool.ts` asks for them. */
import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { raiseInliningBudgets } from '../../../runtime/node/compiler-flags.ts';
import { assetPath } from '../../../runtime/os/paths.ts';
import { type GamesToLabel, labelGames } from '../generate/games.ts';
import type { NnueFile } from './file.ts';
import { NNUE_KERNELS_ASSET } from './kernels.ts';
import { NnueNetwork } from './network.ts';
import { NnueTeacher } from './teacher.ts';

raiseInliningBudgets();
const teacher = new NnueTeacher(new NnueNetwork(workerData as NnueFile, readFileSync(assetPath(NNUE_KERNELS_ASSET))));

// A failure ends this thread, and reaches the pool as its `error` event.
parentPort?.on('message', async (job: GamesToLabel) => parentPort?.postMessage(await labelGames(teacher, job)));
