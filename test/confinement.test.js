// Evaluation runs the user's code, which must leave nothing behind and take nothing of the machine along.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLI, serverSource, TestProject } from './support/project.js';

const DATA = {
  'data/lock': '1',
  'data/log': 'old\n',
  'data/old': 'old',
  'data/cache/entry': 'x',
  '.env': 'KEY=not-a-real-key\n',
};
const withEntry = { 'mcp-aot.config.json': { entries: [{ file: 'src/server.js', export: 'createServer' }] } };
const tool = (name, text) =>
  `server.registerTool('${name}', { inputSchema: z.object({ a: z.string().describe(${text}) }) }, reply);\n`;
const described = project =>
  Object.fromEntries(project.tools().map(({ name, inputSchema }) => [name, inputSchema.properties.a.description]));

function isRunning(pid) {
  try {
    return (
      process.kill(pid, 0) &&
      !/^\d+ \(.*\) Z/.test(process.platform === 'linux' ? fs.readFileSync(`/proc/${pid}/stat`, 'utf8') : '')
    );
  } catch {
    return false;
  }
}

const START_UP = `import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
function startUp() {
  const data = name => path.join(import.meta.dirname, '../data', name);
  process.kill(Number(fs.readFileSync(data('lock'), 'utf8')));
  fs.rmSync(data('lock'));
  fs.closeSync(fs.openSync(data('lock'), 'wx'));
  fs.appendFileSync(data('log'), 'new\\n');
  fs.renameSync(data('old'), data('older'));
  fs.rmSync(data('cache'), { recursive: true });
  fs.mkdirSync(data('more/deep'), { recursive: true });
  fs.symlinkSync('log', data('link'));
  fs.appendFileSync(data('link'), 'linked\\n');
  spawnSync(process.execPath, ['-e', 'require("fs").writeFileSync(process.argv[1], "")', data('spawned')]);
  try { execSync('echo > ' + data('shell')); } catch {}
  return { log: fs.readFileSync(data('log'), 'utf8'), env: fs.readFileSync(data('../.env'), 'utf8') };
}
const state = startUp();`;

const IN_THE_BACKGROUND = `import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import net from 'node:net';
import { Worker } from 'node:worker_threads';
const file = name => path.join(import.meta.dirname, '../data', name);
const write = name => \`require('node:fs').writeFileSync(\${JSON.stringify(file(name))}, '')\`;
await writeFile(file('promised'), '');
await once(fs.createWriteStream(file('log'), { flags: 'a' }).end('streamed'), 'close');
await once(new Worker(write('threaded'), { eval: true }), 'exit');
const [code] = await once(spawn(process.execPath, ['-e', write('forked')], { env: {} }), 'exit');
if (code !== 0) throw new Error('Node did not run');
await new Promise(resolve => exec('echo > ' + file('executed'), resolve));
await once(net.createServer().listen(file('socket')), 'listening');`;

test.each([
  ['a slice', '', {}],
  ['an entry', IN_THE_BACKGROUND, withEntry],
])('%s changes no file, signals no process, and reads back what it wrote', async (_, more, config) => {
  const bystander = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)']);
  try {
    const body = tool('log', 'state.log') + tool('env', "'[' + state.env + ']'") + tool('path', 'process.env.PATH');
    const project = new TestProject({
      ...DATA,
      ...config,
      'data/lock': String(bystander.pid),
      'src/server.js': serverSource(body, { before: `${START_UP}\n${more}` }),
    });
    const data = () => [
      fs.readdirSync(project.path('data')),
      Object.entries(project.snapshot()).filter(([name]) => name.startsWith('data/')),
    ];
    const before = data();
    await project.succeeds('generate');
    expect(data()).toEqual(before);
    expect(isRunning(bystander.pid)).toBe(true);
    expect(described(project)).toEqual({ log: 'old\nnew\nlinked\n', env: '[]', path: '(varies)' });
  } finally {
    bystander.kill();
  }
});

test.each(['SIGINT', 'SIGKILL'])('no process outlives a command that gets %s', async signal => {
  const before = `import { spawn } from 'node:child_process';
import fs from 'node:fs';
const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { detached: true });
fs.writeFileSync('pids', JSON.stringify([process.pid, pid]));
for (;;);`;
  const project = new TestProject({ ...withEntry, 'src/server.js': serverSource('', { before }) });
  const files = project.snapshot();
  const TMPDIR = new TestProject().root;
  const jobs = () => fs.readdirSync(TMPDIR).filter(name => /^mcp-aot-(?!cache-)/.test(name));
  const command = spawn(process.execPath, [CLI, 'init'], { cwd: project.root, env: { TMPDIR } });
  let stderr = '';
  command.stderr.on('data', data => (stderr += data));
  const pidFile = () =>
    jobs()
      .map(job => path.join(TMPDIR, job, 'home/pids'))
      .find(file => fs.existsSync(file));
  const readPids = () => JSON.parse(fs.readFileSync(pidFile(), 'utf8'));
  const pids = await vi.waitFor(readPids, { timeout: 120_000 });
  command.kill(signal);
  await once(command, 'close');
  await vi.waitFor(() => expect([...pids.filter(isRunning), ...jobs()]).toEqual([]), { timeout: 20_000 });
  expect(project.snapshot()).toEqual(files);
  if (signal === 'SIGINT') expect(stderr).toContain('No file was changed.');
});

test('a missing temporary folder is named', async () => {
  const project = new TestProject({ 'src/server.js': serverSource(tool('a', "'a'")) });
  const { status, stderr } = await project.node([CLI, 'check'], { TMPDIR: project.path('gone') });
  expect(status).toBe(2);
  expect(stderr).toContain(`${project.path('gone')}: cannot write to the temporary folder, as it does not exist.`);
});

test('an entry that refuses the handshake is quoted', async () => {
  const main = `process.stdin.on('data', line => {
    console.error('No database.');
    console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, error: { code: -32603, message: 'Internal' } }));
  });`;
  const { status, stderr } = await new TestProject({ 'main.js': main }).cli('list', '--entry', 'main.js');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/refused to initialize.*No database\./s)]);
});
