import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeOnnx } from '../../support/onnx.ts';
import { startWithPlugin, writePlugin, writeScratch } from '../../support/plugins.ts';
import { expectLegal } from '../../support/uci.ts';

/** An engine that spends nearly all its time inside ONNX Runtime, and is deaf to `stop` unless its depth is 1. */
async function startBusyEngine(device = 'cpu') {
  const square = [{ name: 'x', shape: [600, 600] }];
  const model = writeScratch(
    'slow.onnx',
    makeOnnx({ inputs: square, outputs: [{ ...square[0], name: 'y' }], nodes: [['MatMul', ['x', 'x'], 'y']] }),
  );
  const plugin = writePlugin(`
    import { writeFileSync } from 'node:fs';
    const model = ${JSON.stringify(model)};
    export default {
      name: 'busy',
      options: [{ name: 'Size', type: 'spin', default: 1, min: 1, max: 2, restarts: true }],
      async create(options, host) {
        const network = await host.loadNetwork(await host.readFile(model), { device: '${device}', threads: 1 });
        const inputs = { x: { data: new Float32Array(360_000), shape: [600, 600] } };
        return {
          async think({ limits }, { report }) {
            report({ pv: ['e2e4'], score: { cp: 0 } });
            do await network.run(inputs);
            while (limits.depth !== 1);
            return { move: 'd2d4' };
          },
          close: () => writeFileSync(model + '.closed', ''),
        };
      },
    };`);
  const uci = startWithPlugin(plugin);
  await uci.ready();
  return { uci, hasClosed: () => existsSync(`${model}.closed`) };
}

test('quit during inference ends the process cleanly', async () => {
  const { uci } = await startBusyEngine();
  uci.send('go infinite');
  await uci.until(/pv e2e4/);
  uci.send('quit');
  expect(await uci.exited).toBe(0);
  expect(uci.lines.at(-1)).toMatch(/^bestmove e2e4|hung/);
});

test('a deadline and then a restart during inference leave an engine that plays, and is closed at the end', async () => {
  const { uci, hasClosed } = await startBusyEngine();
  expectLegal((await uci.go('go movetime 100')).move);
  await uci.ready();
  expectLegal((await uci.go('go movetime 100')).move);
  await uci.ready('setoption name Size value 2');
  expect((await uci.go('go depth 1')).move).toBe('d2d4');
  uci.send('quit');
  expect(await uci.exited).toBe(0);
  expect(hasClosed()).toBe(true);
});

test('a client that goes away during inference ends the process cleanly', async () => {
  const { uci } = await startBusyEngine();
  uci.send('go infinite');
  await uci.until(/pv e2e4/);
  uci.child.stdout.destroy();
  uci.send('isready');
  expect(await uci.exited).toBe(0);
});

test('a native call that outlasts the two seconds given to quit is still waited for', async () => {
  const uci = startWithPlugin(
    writePlugin(`
      import { writeFileSync } from 'node:fs';
      export default { name: 'slow', create: (options, host) => ({
        think: () => host.runNative(async () => {
          host.notify('inside');
          await new Promise((resolve) => setTimeout(resolve, 3000));
          writeFileSync(new URL('finished', import.meta.url), '');
        }),
      }) };`),
  );
  uci.send('go infinite');
  await uci.until(/inside/);
  uci.send('quit');
  expect(await uci.exited).toBe(0);
  expect(existsSync(join(dirname(uci.child.spawnargs.at(-1)), 'finished'))).toBe(true);
});

test('Device=webgpu plays and exits cleanly, with or without an adapter', async () => {
  const { uci } = await startBusyEngine('webgpu');
  expect(uci.lines.join('\n')).toMatch(/the network runs on (webgpu|cpu, since webgpu failed: \S)/);
  expect((await uci.go('go depth 1')).move).toBe('d2d4');
  uci.send('quit');
  expect(await uci.exited).toBe(0);
});
