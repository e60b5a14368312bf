import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runInOrder } from '../../runtime/run-in-order.ts';

async function* upTo(count) {
  for (let job = 0; job < count; job++) yield job;
}

test('jobs overlap, no worker has two at once, and results keep their order', async () => {
  const busy = new Set();
  let mostBusy = 0;
  const results = [];
  const run = async (job, worker) => {
    expect(busy.has(worker)).toBe(false);
    mostBusy = Math.max(mostBusy, busy.add(worker).size);
    await sleep((7 * job) % 5);
    busy.delete(worker);
    return job;
  };
  for await (const result of runInOrder(upTo(20), ['a', 'b', 'c'], run)) results.push(result);
  expect([results, mostBusy]).toEqual([[...Array(20).keys()], 3]);
});

test('a failure comes after the results before it, and ends an endless supply', async () => {
  const results = [];
  const run = async (job) => (job === 3 ? Promise.reject(new Error('three')) : sleep(2, job));
  const readAll = async () => {
    for await (const result of runInOrder(upTo(Infinity), ['a', 'b'], run)) results.push(result);
  };
  await expect(readAll()).rejects.toThrow('three');
  expect(results).toEqual([0, 1, 2]);
});
