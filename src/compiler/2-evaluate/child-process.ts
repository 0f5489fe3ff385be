// Runs one evaluation in a process of its own, with an empty folder and HOME, within the limits.
import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onExit } from 'signal-exit';
import { UserError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { ownFile } from '../../project/paths.js';
import { cannotWrite } from '../../project/temporary-folder.js';
import { readTextFile } from '../../project/text-file.js';
import { CANNOT_WRITE, createJobFolder } from './job-folder.js';
import { type EntryJob, JOB_FILES, JOB_VARIABLE, type Label, type Outcome, type SliceJob } from './job.js';

export interface ChildOptions {
  job: SliceJob | EntryJob;
  /** Names what is run, until the child reports something more exact. */
  label: string;
  args: string[];
  env?: Record<string, string>;
  seconds: number;
  /** Talks to the child. If it rejects, the child is stopped. */
  converse?: (child: ChildProcess) => Promise<void>;
}

const STDERR_CHARACTERS = 20_000;
const MESSAGE_LINES = 30;
const POLL_MILLISECONDS = 200;

export function childScript(name: string): string {
  return ownFile(`dist/compiler/2-evaluate/child/${name}.js`);
}

export function preload(name: string): string[] {
  return ['--import', pathToFileURL(childScript(name)).href];
}

export async function runChild<Result extends object>(options: ChildOptions): Promise<Result> {
  const { folder, home } = createJobFolder(options.job);
  const read = (name: string): string | undefined => readTextFile(path.join(folder, name))?.text;
  // The last line may be only half written.
  const lastStep = (): string | undefined => read(JOB_FILES.progress)?.split('\n').at(-2);
  const { SystemRoot } = process.env;
  // No program is run, and the real PATH would tell of this machine and its user.
  const PATH = path.join(folder, 'bin');
  const flags = [`--max-old-space-size=${2 * LIMITS.evaluationMegabytes}`, '--no-warnings'];
  const child = spawn(process.execPath, [...flags, ...options.args], {
    cwd: home,
    env: { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...options.env, [JOB_VARIABLE]: folder },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    // Its own process group, so that whatever it starts ends with it.
    detached: process.platform !== 'win32',
  });
  const cleanUp = (): void => {
    killGroup(child);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  const forget = onExit(cleanUp);
  try {
    const problem = await supervise(child, options, lastStep);
    const text = read(JOB_FILES.result);
    const outcome = text === undefined ? undefined : (JSON.parse(text) as Outcome<Result>);
    if (outcome && 'refusal' in outcome) throw UserError.at(outcome.place, outcome.refusal);
    if (outcome) return outcome;
    if (child.exitCode === CANNOT_WRITE) throw cannotWrite('it may be full');
    const isOutOfMemory =
      read(JOB_FILES.outOfMemory) !== undefined || /out of memory|invalid (array|size)/i.test(problem);
    const cause = isOutOfMemory ? `went over the memory limit of ${LIMITS.evaluationMegabytes} MB` : problem;
    const progress = lastStep();
    const step = progress ? (JSON.parse(progress) as Label) : { text: options.label };
    throw UserError.at(step.place, `${step.text} ${cause}`.replace(/\.?$/, '.'));
  } finally {
    forget();
    cleanUp();
  }
}

/** Resolves once the child has ended, to what went wrong should it have left no result. */
function supervise(
  child: ChildProcess,
  { seconds, converse }: ChildOptions,
  progress: () => string | undefined,
): Promise<string> {
  let stderr = '';
  let stopped: string | undefined;
  const stop = (reason: string): void => {
    stopped ??= reason;
    killGroup(child);
  };
  child.stderr!.on('data', (data: Buffer) => (stderr = (stderr + data.toString()).slice(-STDERR_CHARACTERS)));
  child.stdout!.resume();
  for (const stream of child.stdio) stream?.on('error', () => {});
  converse?.(child).catch((error: Error) => stop(`failed: ${error.message}`));

  let last = { step: progress(), since: Date.now() };
  const timer = setInterval(() => {
    const step = progress();
    if (step !== last.step) last = { step, since: Date.now() };
    if (Date.now() - last.since < seconds * 1000) return;
    stop(`did not finish within the time limit of ${seconds} s ("evaluationSeconds" in the config)`);
  }, POLL_MILLISECONDS);

  return new Promise<string>(resolve => {
    child.on('error', error => resolve(`could not be started: ${error.message}`));
    // What it started may hold the pipes open.
    child.on('exit', () => killGroup(child));
    child.on('exit', () => setTimeout(() => child.stdio.forEach(stream => stream?.destroy()), 500).unref());
    child.on('close', (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      resolve(stopped ?? `${how} before it listed its tools${lastWords(stderr)}`);
    });
  }).finally(() => clearInterval(timer));
}

/** The end of its output, from the last error on if there is one, and never a stack trace. */
function lastWords(stderr: string): string {
  const lines = stderr.split(/\r?\n/).filter(line => /\S/.test(line) && !/^\s+at |^Node\.js v/.test(line));
  const start = lines.findLastIndex(line => /(Error|ERROR)\b[^:]*: /.test(line));
  const shown = start === -1 ? lines.slice(-MESSAGE_LINES) : lines.slice(start, start + MESSAGE_LINES);
  return shown.length > 0
    ? `: ${shown
        .map(line => line.slice(0, 400))
        .join('\n')
        .trim()}`
    : '';
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
