// `npm start`: shows the main commands on a copy of examples/notes.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';

if (!fs.existsSync('node_modules/typescript')) execSync('npm ci', { stdio: 'inherit' });
else execSync('node scripts/build.js', { stdio: 'inherit' });
const { build } = await import('esbuild');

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

const edit = (from, to) => fs.writeFileSync(source, original.replaceAll(from, to));

show('The tools, and what they cost a model', 'list');

edit('z.array(z.string())', 'z.array(z.string().regex(/^[a-z]+$/i))');
show('After an edit that makes the list say less than the server accepts', 'check');
show('The fix, which is tried on the real schema before it is offered', 'check --fix --dry-run');

edit('query', 'text');
show('After an argument is renamed', 'diff --base main', 1);

fs.writeFileSync(source, original);
fs.writeFileSync(`${folder}/README.md`, '<!-- mcp-aot:tools -->\n<!-- /mcp-aot:tools -->\n');
show("Keeping the README's table current", 'docs');
console.log(fs.readFileSync(`${folder}/README.md`, 'utf8').match(/^\|.*/gm).join('\n'));

await build({ entryPoints: [source], outdir: `${folder}/dist`, sourcemap: true });
show(
  'What compiling would change, and gain. The gain grows with the number of tools',
  'verify dist --entry dist/server.js#handler',
);
show("Compiling a build's output", 'apply dist');
console.log(`\nThe project is in ${folder}.`);
