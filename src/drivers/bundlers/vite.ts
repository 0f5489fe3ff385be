import path from 'node:path';
import rollupPlugin, { type RollupPlugin } from './rollup.js';
import type { Options } from './options.js';
import { PLUGIN_NAME } from './session.js';

export type { Options };

interface Environment {
  config: { root: string; consumer: 'client' | 'server'; build: { lib: unknown } };
}

/** Takes part in builds only, so the dev server and Vitest run the sources as they are. */
export default function mcpAot(options: Options = {}): RollupPlugin {
  const plugin = {
    name: PLUGIN_NAME,
    apply: 'build',
    enforce: 'pre',
    // Each environment is a bundle of its own, and the one for a browser holds no server.
    applyToEnvironment: ({ config: { root, consumer, build } }: Environment) =>
      (consumer === 'server' || !!build.lib) &&
      rollupPlugin({ ...options, root: path.resolve(root, options.root ?? '.') }),
  };
  return plugin;
}
