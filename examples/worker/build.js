import { build } from 'esbuild';
import mcpAot from 'mcp-aot/esbuild';

await build({
  entryPoints: ['src/worker.ts'],
  outfile: 'out/worker.js',
  bundle: true,
  format: 'esm',
  conditions: ['workerd'],
  external: ['cloudflare:workers'],
  plugins: [mcpAot()],
});
