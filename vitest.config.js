import { defineConfig } from 'vitest/config';

/** These replace a module, change a library for good, or wait for the garbage collector. Each gets a new worker. */
const ISOLATED = [
  'test/unit/{adapters,awkward,progress,runtime,sharing,windows}.test.js',
  'test/properties/*-programs.test.js',
];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.js'], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    // Most tests start real processes. The limit is there to end a hang, not to measure anything.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    globalSetup: 'test/support/scratch.js',
    execArgv: ['--expose-gc'],
    server: { deps: { external: [/\/dist\//, /mcp-aot-test-[^/]*\/projects-/, /\/transforms\//] } },
  },
});
