/** Reads an upload's puzzles in a thread, so that the server can end it if a bad file makes it hang. */
import { parentPort, workerData } from 'node:worker_threads';
import { readPuzzleFile } from '../files/read-puzzles.ts';

parentPort?.postMessage(await readPuzzleFile(workerData.path));
