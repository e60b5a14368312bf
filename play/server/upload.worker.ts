/** Reads an upload in a thread, so that the server can end it if a bad file makes it hang. */
import { parentPort, workerData } from 'node:worker_threads';
import { readGameText } from '../files/read-game-text.ts';
import { readPuzzleFile } from '../files/read-puzzles.ts';

const { path, asText } = workerData;
parentPort?.postMessage(asText ? { text: await readGameText(path) } : await readPuzzleFile(path));
