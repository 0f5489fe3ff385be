import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Most tests start real processes. The limit is there to end a hang, not to measure anything.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    execArgv: ['--expose-gc'],
    server: { deps: { external: [/\/dist\//, /mcp-aot-test-/, /\/transforms\//] } },
  },
});
