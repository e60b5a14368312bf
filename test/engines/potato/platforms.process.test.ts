import { expect, onTestFinished, test, vi } from 'vitest';
import { NEW_GAME } from '../../../core/chess/game.ts';
import { findEngine } from '../../../engines/registry.ts';
import { nodeHost } from '../../../runtime/node/host.ts';
import { assetPath } from '../../../runtime/os/paths.ts';

/** The builds of llama.cpp that the simulated system has. Whichever is asked for, this machine's own does the work. */
const system = vi.hoisted(() => ({ builds: [], gpuLayers: [] }));

vi.mock('../../../runtime/node/llama.ts', async (importOriginal) => {
  const original = await importOriginal();
  const library = await original.importLlama();
  const { platform, arch } = process;
  const getLlama = async (options) => {
    if (!system.builds.includes(options.gpu)) throw new Error('no such build');
    Object.defineProperties(process, { platform: { value: platform }, arch: { value: arch } });
    const llama = await library.getLlama({ ...options, gpu: platform === 'darwin' ? 'auto' : false });
    const loadModel = llama.loadModel.bind(llama);
    llama.loadModel = (settings) => {
      system.gpuLayers.push(settings.gpuLayers);
      return loadModel(settings);
    };
    return llama;
  };
  return { ...original, importLlama: async () => ({ ...library, getLlama }) };
});

async function playOn(simulated, builds, options = {}) {
  await import('../../../engines/potato/native.ts');
  const { platform, arch } = process;
  const become = (target) =>
    Object.defineProperties(process, { platform: { value: target.platform }, arch: { value: target.arch } });
  const lines = [];
  const host = nodeHost((line) => lines.push(line));
  Object.assign(system, { builds, gpuLayers: [] });
  become(simulated);
  onTestFinished(() => void become({ platform, arch }));
  const settings = { StockfishPath: 'none', MaxAttempts: 1, JudgeDepth: 1, ...options };
  const engine = await findEngine('potato').create(settings, host);
  onTestFinished(() => engine.close());
  const request = { game: NEW_GAME, limits: { depth: 1 }, softMs: Infinity, multiPv: 1, options: settings };
  await engine.think(request, { shouldStop: () => false, now: () => 0, report: () => {} });
  return lines.join('\n');
}

test.each(['auto', 'cpu', 'vulkan'])(
  'runs on the CPU of a Mac with only a Metal build, with Device=%s',
  async (Device) => {
    expect(await playOn({ platform: 'darwin', arch: 'arm64' }, ['metal'], { Device })).toMatch(/by model .* gguf/);
    expect(system.gpuLayers).toEqual([0]);
  },
);

test('plays where llama.cpp cannot load, and refuses only a model that the user named', async () => {
  expect(await playOn(process, [])).toMatch(/cannot run llama\.cpp[\s\S]*by fallback attempts \d proposer policy/);
  await expect(
    playOn({ platform: 'linux', arch: 'x64' }, [], { Model: assetPath('models/potato.gguf') }),
  ).rejects.toThrow('needs glibc 2.34');
});
