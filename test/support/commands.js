// Starting Node and TypeScript costs more than most commands do, so a process runs one command after another.
import { fork } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const idle = [];

function start(env) {
  const folder = fs.mkdtempSync(path.join(env.TMPDIR, 'output-'));
  const files = ['stdout', 'stderr'].map(name => path.join(folder, name));
  const stdio = ['ignore', ...files.map(file => fs.openSync(file, 'a')), 'ipc'];
  const child = fork(new URL('command-process.js', import.meta.url), { env, execArgv: [], stdio });
  for (const descriptor of stdio.slice(1, 3)) fs.closeSync(descriptor);
  return { child, files };
}

/** Gives what `run` does. Commands that overlap get a process each, and every process has the `env` of its first. */
export async function runCommand(script, args, { cwd, env }) {
  const runner = idle.pop() ?? start(env);
  const { child, files } = runner;
  for (const file of files) fs.truncateSync(file);
  const status = await new Promise(resolve => {
    child.removeAllListeners('exit').once('exit', resolve);
    child.once('message', ({ exitCode }) => (idle.push(runner), resolve(exitCode)));
    child.send({ script, args, cwd });
  });
  const [stdout, stderr] = files.map(file => fs.readFileSync(file, 'utf8'));
  return { status, stdout, stderr, output: stdout + stderr };
}
