// Compiles src/, and bundles the runtime that `generate` copies into a project.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--noCheck'], { stdio: 'inherit' });
chmodSync('dist/hosts/cli/bin.js', 0o755);

await build({
  entryPoints: ['src/runtime/index.ts'],
  outfile: 'dist/runtime.bundle.txt',
  bundle: true,
  format: 'esm',
  target: 'es2020',
  // Assigned fields need no helper functions in the bundle.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
});
