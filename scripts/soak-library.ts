/**
 * Opens an engine, plays a move and closes it, many times over, and prints what the process holds as it goes.
 *
 * usage: node --expose-gc --import tsx scripts/soak-library.ts ENGINE CYCLES
 */
import { openEngine } from '../api/node.ts';

const [name, cycles] = [process.argv[2], Number(process.argv[3])];
const MIB = 2 ** 20;

for (let cycle = 1; cycle <= cycles; cycle++) {
  const engine = await openEngine(name);
  await engine.play({}, { depth: 3 });
  await engine.close();
  if (cycle % Math.ceil(cycles / 10) !== 0) continue;
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  const { workers } = process.report.getReport() as { workers: unknown[] };
  console.log(
    `${cycle}: ${(rss / MIB).toFixed()} MiB resident, ${(heapUsed / MIB).toFixed(1)} MiB of heap, ${workers.length} workers`,
  );
}
