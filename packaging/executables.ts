/** Builds single executable applications from copies of Node, and writes them to the release folder. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWholeFile } from '../runtime/os/output.ts';
import { assetPath } from '../runtime/os/paths.ts';
import type { PayloadIndex } from './launcher.ts';
import { type Files, writePayload } from './payload.ts';
import { smokeTest } from './smoke-test.ts';
import type { Platform } from './target.ts';
import { requireTool, toolsProject } from './tools.ts';

/** This script unpacks an executable's files, and starts Rookery from them. */
export const LAUNCHER_ASSET = 'dist/launcher.cjs';
const CHECKSUMS = 'SHA256SUMS';

export interface Release {
  /** Each executable's name, and the script among the files that it starts. */
  entries: readonly [name: string, script: string][];
  files: Files;
  target: Platform;
  /** The path of the target's Node. */
  node: string;
  folder: string;
}

/** An executable replaces the previous one only after it has passed the smoke test. */
export async function writeExecutables({ entries, files, target, node, folder }: Release): Promise<void> {
  // pkg runs `npx postject` in the temporary folder, which finds our copy only from inside the tools' project.
  const releases = join(toolsProject(), 'release');
  mkdirSync(releases, { recursive: true });
  const work = mkdtempSync(join(releases, '.work-'));
  // pkg's command line always downloads Node. This internal module accepts a local one, so pkg's version is pinned.
  const { default: makeExecutable } = requireTool('@yao-pkg/pkg/lib-es5/sea.js') as {
    default(entry: string, options: object): Promise<void>;
  };
  mkdirSync(folder, { recursive: true });
  Object.assign(process.env, { TMPDIR: work, TEMP: work, ROOKERY_CACHE: join(work, '.cache') });
  try {
    const assets = { payload: join(work, '.payload'), index: join(work, '.index') };
    const contents = writePayload(assets.payload, files);
    const platform = { darwin: 'macos', win32: 'win' }[target.os] ?? target.os;
    for (const [command, entry] of entries) {
      const name = platform === 'win' ? `${command}.exe` : command;
      const output = join(work, name);
      writeFileSync(assets.index, JSON.stringify({ ...contents, entry } satisfies PayloadIndex));
      await makeExecutable(assetPath(LAUNCHER_ASSET), {
        nodePath: node,
        signature: true,
        seaConfig: { assets },
        targets: [{ nodeRange: `node${process.versions.node}`, platform, arch: target.cpu, output }],
      });
      const outcome = smokeTest(output, target);
      publish(readFileSync(output), folder, name);
      rmSync(output);
      console.log(`${name}: ${outcome}`);
    }
    console.log(`written to ${folder}, with ${CHECKSUMS}`);
  } finally {
    rmSync(work, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * The file is replaced by a rename, which an engine running from the old file survives. The checksums are in the format
 * of `sha256sum -c`.
 */
function publish(bytes: Buffer, folder: string, name: string): void {
  writeWholeFile(join(folder, name), bytes, 0o755);
  const list = join(folder, CHECKSUMS);
  const others = (existsSync(list) ? readFileSync(list, 'utf8').split('\n') : []).filter((line) => {
    const [, listed] = line.split('  ');
    return listed && listed !== name && existsSync(join(folder, listed));
  });
  writeWholeFile(list, [...others, `${createHash('sha256').update(bytes).digest('hex')}  ${name}`, ''].join('\n'));
}
