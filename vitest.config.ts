import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Most tests start real processes. The limit is there to end a hang, not to measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
