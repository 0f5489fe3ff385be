// `npm start`: runs each command on a copy of examples/notes.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

if (!fs.existsSync('node_modules/typescript')) execSync('npm ci', { stdio: 'inherit' });
else execSync('npm run --silent build', { stdio: 'inherit' });
const { build } = await import('esbuild');
const { post } = await import('../bench/request.js');

const folder = '.scratch/demo';
const source = `${folder}/src/server.ts`;
const cli = `${process.cwd()}/dist/drivers/cli/bin.js`;
fs.rmSync(folder, { recursive: true, force: true });
fs.cpSync('examples/notes', folder, { recursive: true });
const original = fs.readFileSync(source, 'utf8');

const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=demo', '-c', 'user.email=', '-c', 'commit.gpgsign=false', ...args], {
    cwd: folder,
  });
git('init', '--quiet', '--initial-branch=main');
git('add', '.');
git('commit', '--quiet', '--no-verify', '--message=Start');

function show(caption, command, expectedStatus = 0) {
  console.log(`\n# ${caption}\n$ mcp-aot ${command}\n`);
  const { status } = spawnSync(process.execPath, [cli, ...command.split(' ')], { cwd: folder, stdio: 'inherit' });
  if (status !== expectedStatus) process.exit(1);
}

show('What the tools cost a model', 'list');

fs.writeFileSync(source, original.replace(".describe('Shown in lists')", ".meta({ 'x-mcp-header': 'Note Title' })"));
show('After an edit that makes clients drop a tool', 'check', 1);

fs.writeFileSync(source, original.replaceAll('query', 'text'));
show('After an argument is renamed', 'diff --base main', 1);

fs.writeFileSync(source, original);
for (const outdir of ['plain', 'dist'])
  await build({ entryPoints: [source], outdir: `${folder}/${outdir}`, sourcemap: true });
show("Compiling a build's output", 'apply dist');

const lists = [];
for (const outdir of ['plain', 'dist']) {
  const { handler } = await import(pathToFileURL(`${folder}/${outdir}/server.js`).href);
  lists.push(() => post('v2', handler, 'tools/list'));
}
const isSame = (await lists[0]()) === (await lists[1]());
const times = [0, 0];
for (let round = 0; round < 600; round++) {
  for (const [index, list] of lists.entries()) {
    const start = performance.now();
    await list();
    if (round >= 100) times[index] += (performance.now() - start) / 500;
  }
}
console.log(`\ntools/list gives ${isSame ? 'the same bytes' : 'OTHER BYTES'} before and after.`);
console.log(
  `Before: ${times[0].toFixed(2)} ms a request. After: ${times[1].toFixed(2)} ms. The gain grows with the number of tools.`,
);
console.log(`The compiled copy is in ${folder}.`);
process.exitCode = isSame ? 0 : 1;
