import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BINARIES } from '../../runtime/onnx/library.ts';
import { assetPath } from '../../runtime/os/paths.ts';
import { connect, START, THINK } from '../play/socket.ts';
import { scratchFolder } from '../support/cli.ts';
import { writePlugin } from '../support/plugins.ts';
import { expectLegal, startUci } from '../support/uci.ts';

const EXTENSION = process.platform === 'win32' ? '.exe' : '';
const runPackage = (...args) =>
  spawnSync(process.execPath, ['dist/rookery.js', 'package', ...args], {
    cwd: assetPath('.'),
    encoding: 'utf8',
  });

/** Makes one executable in an empty folder with spaces in its path. It is started there, with no Node on the PATH. */
function makeExecutable(name, ...args) {
  const folder = scratchFolder();
  const { status, stderr } = runPackage(...args, '--folder', folder);
  expect(status, stderr).toBe(0);
  const file = join(folder, name + EXTENSION);
  const sum = createHash('sha256').update(readFileSync(file)).digest('hex');
  expect(readFileSync(join(folder, 'SHA256SUMS'), 'utf8')).toBe(`${sum}  ${name}${EXTENSION}\n`);
  const cache = join(folder, 'cache');
  const start = (args = [], ROOKERY_CACHE = cache) =>
    startUci(file, args, { cwd: folder, env: { PATH: '', ROOKERY_CACHE, TMPDIR: folder, TEMP: folder } });
  return { folder, cache, start };
}

/** Gives the commands as its whole input, and expects a legal move and a clean exit. */
async function play(uci, ...commands) {
  uci.child.stdin.end(`${commands.join('\n')}\n`);
  const result = await uci.go();
  expectLegal(result.move);
  expect(result.text).not.toContain('error:');
  expect(await uci.exited).toBe(0);
  return result;
}

test('an executable plays alone, with its networks and with plugins', async () => {
  const { folder, cache, start } = makeExecutable('rookery-mlp', '--only', 'rookery-mlp');
  const expectPlays = async (cache) =>
    expect((await play(start([], cache), 'go depth 5')).last).toMatch(/^info depth 5 /);

  await Promise.all([cache, cache, cache].map(expectPlays));
  expect(readdirSync(cache)).toHaveLength(1);
  const unpacked = (path) => join(cache, readdirSync(cache)[0], path);
  truncateSync(unpacked('models/mlp.onnx'), 10);
  writeFileSync(unpacked('dist/main.js'), readFileSync(unpacked('dist/main.js')).fill(0));
  rmSync(unpacked('dist/mlp-kernels.wasm'));
  await Promise.all([cache, cache].map(expectPlays));
  writeFileSync(join(folder, 'file'), '');
  const unwritable = join(folder, 'file', 'no folder can be made here');
  const runFolders = () => readdirSync(folder).filter((name) => name.startsWith('rookery-run-'));
  const killed = start([], unwritable);
  killed.child.stdin.write('uci\n');
  await once(killed.child.stdout, 'data');
  // A start leaves the folder of an engine that is running, and removes it once that engine has been killed.
  await expectPlays(unwritable);
  killed.child.kill('SIGKILL');
  await killed.exited;
  expect(runFolders()).toHaveLength(1);
  await expectPlays(cache);
  expect(runFolders()).toEqual([]);

  const match = start(['match', 'mlp', 'mlp', '--games', '2', '--depth', '1', '--max-plies', '34', '--json']).child;
  expect(JSON.parse(await once(match.stdout, 'data'))).toMatchObject({ pairs: 1 });

  // The executable has no CUDA provider. WebGPU's trial is a fork of the executable itself.
  const policyOn = async (device) =>
    (await play(start(['uci', 'policy']), `setoption name Device value ${device}`, 'go depth 1')).text;
  expect(await policyOn('cuda')).toContain('info string the network runs on cpu, since cuda failed: ');
  expect(await policyOn('webgpu')).toMatch(/runs on (webgpu|cpu, since webgpu failed: (?!a trial))/);

  // llama.cpp too is tried in a fork.
  expect((await play(start(['uci', 'potato']), 'isready', 'go depth 1')).text).toMatch(/ proposer gguf /);

  for (const name of ['centre.mjs', 'greedy.mjs']) copyFileSync(assetPath(`examples/${name}`), join(folder, name));
  await play(start(), 'setoption name Plugin value centre.mjs', 'go depth 2');
  expect((await play(start(['--plugin', 'greedy.mjs']), 'uci', 'go depth 2')).text).toContain('id name Rookery greedy');

  const board = start(['play', '--port', '0', '--no-open']).child;
  const url = String(await once(board.stdout, 'data')).trim();
  expect(await (await fetch(`${url}app.js`)).text()).toContain('New game');
  const { ask } = await connect(url);
  await ask(START);
  expectLegal((await ask(THINK)).move);
});

test('a plugin becomes an executable, with what it imports and its assets', async () => {
  const plugin = writePlugin(`
    import { readFileSync } from 'node:fs';
    import { bonus } from './bonus.mjs';
    const square = readFileSync(new URL('./square.txt', import.meta.url), 'utf8');
    export default { name: 'Fond of edges', evaluate: (position) => (position.pieceAt(square) ? -bonus : 0) };`);
  const [helper, asset] = ['bonus.mjs', 'square.txt'].map((name) => join(dirname(plugin), name));
  writeFileSync(helper, 'export const bonus = 77;');
  writeFileSync(asset, 'h4');
  const { start } = makeExecutable('Fond-of-edges', '--plugin', plugin, '--asset', asset);
  rmSync(dirname(plugin), { recursive: true });
  const { text } = await play(start(), 'uci', 'go depth 1');
  expect(text).toMatch(/id name Rookery Fond-of-edges .*score cp 77 .*bestmove h2h4/s);
  expect(text).not.toMatch(/option name (Model|Plugin)/);
});

test('a model becomes an executable of the engine that plays it', async () => {
  const { start } = makeExecutable(
    'value-net',
    '--model',
    assetPath('examples/value-net.onnx'),
    '--option',
    'Encoding=planes-12',
  );
  const { text } = await play(start(), 'uci', 'go depth 1');
  expect(text).toMatch(/id name Rookery value-net .*option name Search .*score cp 20 .*bestmove .2.4/s);
});

test('--cuda is refused without a provider, and else carries it to where the runtime looks', async () => {
  const library = scratchFolder();
  vi.stubEnv('ROOKERY_ONNXRUNTIME', library);
  onTestFinished(() => void vi.unstubAllEnvs());
  const args = ['--cuda', '--plugin', assetPath('examples/centre.mjs')];
  const isLinux = BINARIES.endsWith('linux/x64');
  expect(runPackage(...args).stderr).toMatch(isLinux ? /has no CUDA provider/ : /for Linux x64 alone/);
  if (!isLinux) return;
  mkdirSync(join(library, BINARIES), { recursive: true });
  writeFileSync(join(library, BINARIES, 'libonnxruntime_providers_cuda.so'), 'a stand-in');
  const { text } = await play(makeExecutable('centre', ...args).start(['uci', 'policy']), 'go depth 1');
  expect(text).toMatch(/runs on cpu, since cuda failed: (?!its provider is not installed)/);
});

test('a plugin or a model that cannot play is refused in one line', () => {
  for (const [flag, cause] of [
    ['--plugin', 'SyntaxError'],
    ['--model', 'not an ONNX file'],
  ]) {
    const { status, stderr } = runPackage(flag, writePlugin('export default {'));
    expect(stderr).toMatch(new RegExp(`^rookery: .*mine.mjs.*${cause}.*\\n$`));
    expect(status).toBe(1);
  }
});
