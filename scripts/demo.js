// `npm start`: compiles a copy of examples/notes, and shows it before and after.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

if (!fs.existsSync('node_modules/ts-morph')) execSync('npm ci', { stdio: 'inherit' });
else execSync('npm run --silent build', { stdio: 'inherit' });
const { build } = await import('esbuild');
const { post } = await import('../bench/request.js');

const folder = '.scratch/demo';
fs.rmSync(folder, { recursive: true, force: true });
fs.cpSync('examples/notes', folder, { recursive: true });

async function load(name) {
  const outfile = `${folder}/out/${name}.js`;
  await build({ entryPoints: [`${folder}/src/server.ts`], outfile, bundle: true, format: 'esm', platform: 'node' });
  const { handler } = await import(pathToFileURL(outfile).href);
  return () => post('v2', handler, 'tools/list');
}

const cli = (...args) =>
  execFileSync(process.execPath, ['dist/hosts/cli/bin.js', ...args, folder], {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: process.stdout.isTTY ? '1' : '0' },
  });

const before = await load('before');
console.log('$ mcp-aot init --dry-run\n');
console.log(cli('init', '--dry-run'));
cli('init');
const after = await load('after');

const isSame = (await before()) === (await after());
const times = [0, 0];
for (let round = 0; round < 600; round++) {
  for (const [index, list] of [before, after].entries()) {
    const start = performance.now();
    await list();
    if (round >= 100) times[index] += (performance.now() - start) / 500;
  }
}
console.log(`The compiled copy is in ${folder}.`);
console.log(`tools/list gives ${isSame ? 'the same bytes' : 'OTHER BYTES'} before and after.`);
console.log(
  `Before: ${times[0].toFixed(2)} ms a request. After: ${times[1].toFixed(2)} ms. The gain grows with the number of tools.`,
);
process.exitCode = isSame ? 0 : 1;
