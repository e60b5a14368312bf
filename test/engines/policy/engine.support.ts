import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { resolveCommand } from '../../../engines/resolve-command.ts';
import { UciClient } from '../../../protocol/client/client.ts';
import { scratchFile } from '../../data/support.ts';

export async function startClient(options) {
  const client = await UciClient.start(resolveCommand('policy'), options);
  onTestFinished(() => client.close());
  return client;
}

/** Release 0.1.0 exported this untrained network. */
export function version1Model() {
  return scratchFile(
    'version-1.onnx',
    gunzipSync(readFileSync(new URL('fixtures/version-1.onnx.gz', import.meta.url))),
  );
}
