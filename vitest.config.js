import os from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace a module, change a library for good, or wait for the garbage collector. Each gets a new worker. */
const ISOLATED = [
  'test/unit/{adapters,awkward,progress,runtime,sharing,windows}.test.js',
  'test/properties/*-programs.test.js',
];
/** Each has a compiler and several processes of its own. */
const MOST_WORKERS = 6;

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.js'], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED, execArgv: ['--expose-gc'] } },
    ],
    // Most tests start real processes. The limit is there to end a hang, not to measure anything.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: Math.min(os.availableParallelism(), MOST_WORKERS),
    env: process.env.FRESH ? {} : { MCP_AOT_WARM: '1' },
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    globalSetup: 'test/support/scratch.js',
    // Its Proxy would stand in the way of every use of TypeScript.
    deps: { interopDefault: false },
    server: { deps: { external: [/\/dist\//, /mcp-aot-test-[^/]*\/projects-/, /\/transforms\//] } },
  },
});
