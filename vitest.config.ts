import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // By default a core is kept free, which on two cores doubles the time.
    maxWorkers: availableParallelism(),
    // The default reporter only counts skipped tests. This one names them.
    reporters: ['verbose'],
    // Most tests start real processes. The limit is there to end a hang, not to measure speed.
    testTimeout: 240_000,
    hookTimeout: 120_000,
  },
});
