import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assetPath } from '../../runtime/paths.ts';
import { scratchFolder } from '../support/cli.ts';
import { expectLegal, startUci } from '../support/uci.ts';

test('the packaged engine plays alone in an empty folder, with no Node on the PATH', { timeout: 600_000 }, async () => {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/package.ts'], { cwd: assetPath('.'), stdio: 'pipe' });
  const folder = scratchFolder();
  const name = process.platform === 'win32' ? 'rookery-mlp.exe' : 'rookery-mlp';
  copyFileSync(assetPath(`release/${name}`), join(folder, name));
  const expectPlays = async (cache) => {
    const uci = startUci(join(folder, name), [], { cwd: folder, env: { PATH: '', ROOKERY_CACHE: cache } });
    uci.child.stdin.end('go depth 5\n');
    const { move, last } = await uci.go();
    expectLegal(move);
    expect(last).toMatch(/^info depth 5 /);
    expect(await uci.exited).toBe(0);
  };

  const cache = join(folder, 'cache');
  await Promise.all([cache, cache, cache].map(expectPlays));
  expect(readdirSync(cache)).toHaveLength(1);

  truncateSync(join(cache, readdirSync(cache)[0], 'models/mlp.onnx'), 10);
  await expectPlays(cache);

  writeFileSync(join(folder, 'file'), '');
  await expectPlays(join(folder, 'file', 'no folder can be made here'));
});
