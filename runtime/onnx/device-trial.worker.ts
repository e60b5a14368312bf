/**
 * This script runs as a child process. It tries to load a network on a device, and replies with the error, or with ''.
 */
import { loadLibrary } from './library.ts';
import type { Trial } from './providers.ts';
import { reasonOf } from './session.ts';

process.once('message', async ({ bytes, device }: Trial) => {
  const failure = await loadLibrary()
    .InferenceSession.create(bytes, { executionProviders: [device] })
    .then(() => '', reasonOf);
  process.send?.(failure);
});
