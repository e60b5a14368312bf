/** Writes each of package.json's commands to release/ as an executable for this platform, and plays a move with it. */
import { createHash } from 'node:crypto';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { NEW_GAME, replay } from '../core/chess/game.ts';
import manifest from '../package.json' with { type: 'json' };
import { UciClient } from '../protocol/client.ts';
import { assetPath } from '../runtime/paths.ts';
import type { PayloadIndex } from './launcher.ts';

// pkg's command line insists on downloading a Node. This module of it takes the local one, hence the exact pin.
const { default: makeExecutable } = createRequire(import.meta.url)('@yao-pkg/pkg/lib-es5/sea.js') as {
  default(entry: string, options: object): Promise<void>;
};

const PLATFORM = { darwin: 'macos', win32: 'win' }[process.platform as string] ?? process.platform;
const RELEASE = assetPath('release');

function filesUnder(path: string): string[] {
  if (!statSync(assetPath(path)).isDirectory()) return [path];
  const names = readdirSync(assetPath(path)).filter((name) => !/^(\.|__pycache__)/.test(name));
  return names.sort().flatMap((name) => filesUnder(posix.join(path, name)));
}

/** What `npm pack` would ship. */
function writePayload(path: string): Omit<PayloadIndex, 'entry'> {
  const shipped = ['package.json', 'LICENSE', ...manifest.files].flatMap(filesUnder);
  const contents = new Map(shipped.map((file) => [file, readFileSync(assetPath(file))]));
  contents.set('import.cjs', Buffer.from('module.exports = (url) => import(url);\n'));
  const payload = Buffer.concat([...contents.values()]);
  writeFileSync(path, gzipSync(payload));
  const files = [...contents].map(([file, bytes]): [string, number] => [file, bytes.length]);
  return { id: createHash('sha256').update(JSON.stringify(files)).update(payload).digest('hex').slice(0, 16), files };
}

/** pkg swallows a failed injection and leaves a plain copy of Node, so only a real move shows success. */
async function checkPlays(file: string): Promise<string> {
  const engine = await UciClient.start({ file, args: [] });
  try {
    const { move, lines } = await engine.search(NEW_GAME, { depth: 4 });
    if (!move || lines.length === 0) throw new Error(`${file} does not play: ${engine.messages.join('; ')}`);
    replay({ ...NEW_GAME, moves: [move] });
    return `${engine.name} played ${move}`;
  } finally {
    await engine.close();
  }
}

mkdirSync(RELEASE, { recursive: true });
const work = mkdtempSync(join(RELEASE, '.work-'));
// pkg runs `npx postject` in the temporary folder, which finds our copy only from inside the project.
Object.assign(process.env, { TMPDIR: work, TEMP: work, ROOKERY_CACHE: join(work, 'cache') });
try {
  const launcher = join(work, 'launcher.cjs');
  await build({ entryPoints: [assetPath('scripts/launcher.ts')], outfile: launcher, bundle: true, platform: 'node' });
  const assets = { payload: join(work, 'payload'), index: join(work, 'index') };
  const contents = writePayload(assets.payload);
  for (const [command, entry] of Object.entries(manifest.bin)) {
    const name = PLATFORM === 'win' ? `${command}.exe` : command;
    const output = join(work, name);
    writeFileSync(assets.index, JSON.stringify({ ...contents, entry } satisfies PayloadIndex));
    await makeExecutable(launcher, {
      useLocalNode: true,
      signature: true,
      seaConfig: { assets },
      targets: [{ nodeRange: `node${process.versions.node}`, platform: PLATFORM, arch: process.arch, output }],
    });
    const proof = await checkPlays(output);
    renameSync(output, join(RELEASE, name));
    console.log(`release/${name}: ${proof}`);
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
