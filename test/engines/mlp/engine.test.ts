import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../../core/errors.ts';
import { readOnnx } from '../../../core/onnx/reader.ts';
import { readModel } from '../../../engines/mlp/model.ts';
import { rookery, scratchFolder } from '../../support/cli.ts';
import { expectLegal, readyEngine } from '../../support/uci.ts';
import { FIXTURE } from './engine.support.ts';

/** Any change to the search or the shipped network moves this. State the new count in the commit. */
const BENCH_NODES = 526_636;
const model = readFileSync(FIXTURE);
const replaced = (text, by) => Buffer.from(model.toString('latin1').replace(text, by), 'latin1');

test('bench searches the pinned number of nodes', async () => {
  expect((await rookery(['bench'])).stdout).toMatch(new RegExp(`^${BENCH_NODES} nodes \\d+ nps\n$`));
});

test('a model that cannot be used is named and never played with, and a good one recovers', async () => {
  const path = join(scratchFolder(), 'my net.onnx');
  const uci = await readyEngine('mlp');
  const expectRefused = async (cause) => {
    expect((await uci.ready())[0]).toContain(`error: cannot use the model ${JSON.stringify(path)}: ${cause}`);
    expect((await uci.go('go depth 1')).move).toBe('0000');
  };
  uci.send(`setoption name Model value ${path}`);
  await expectRefused('there is no such file');
  // With no time to load anything, the answer is still no move.
  expect((await uci.go('go wtime 1 btime 1')).move).toBe('0000');
  writeFileSync(path, model.subarray(0, 5000));
  await expectRefused('it is not an ONNX file');
  writeFileSync(path, model);
  expect(await uci.ready()).toEqual(['readyok']);
  expectLegal((await uci.go('go depth 1')).move);
});

test.each([
  ['an empty file', Buffer.alloc(0), 'not an ONNX file'],
  ['text', Buffer.from('version https://git-lfs.github.com/spec/v1'), 'not an ONNX file'],
  ['one flipped bit', model.map((byte, at) => (at === 50_000 ? byte ^ 1 : byte)), 'it is damaged'],
  ['another encoding', replaced('piece-square-768', 'planes-of-others'), 'its encoding is "planes-of-others"'],
  ['a later version', replaced('format_version\x12\x011', 'format_version\x12\x014'), 'format version is "4"'],
  ['floats in version 3', replaced('format_version\x12\x011', 'format_version\x12\x013'), 'raw 16-bit integers'],
  ['a missing layer', replaced(/output_bias/g, 'output_gone'), 'no weights named output_bias'],
])('%s is refused', (_, bytes, cause) => {
  expect(() => readModel(readOnnx(bytes))).toThrow(cause);
});

test('a mutated model is refused, or has the same weights', () => {
  const original = readModel(readOnnx(model));
  // The file's structure lies at its two ends.
  const offset = fc.integer({ min: -700, max: 700 }).map((at) => (at + model.length) % model.length);
  const holds = (at, byte) => {
    let read;
    try {
      read = readModel(readOnnx(new Uint8Array(model).fill(byte, at, at + 1)));
    } catch (error) {
      return error instanceof UserError;
    }
    return read.outputs[0].weights.join() === original.outputs[0].weights.join();
  };
  fc.assert(fc.property(offset, fc.nat(255), holds), { seed: 1, numRuns: 400 });
});
