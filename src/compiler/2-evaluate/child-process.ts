// Runs evaluations in a process of their own, with an empty folder and HOME, within the limits.
import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onExit } from 'signal-exit';
import { UserError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { nodeProgram } from '../../project/node-program.js';
import { ownFile } from '../../project/paths.js';
import { cannotWrite } from '../../project/temporary-folder.js';
import { readTextFile } from '../../project/text-file.js';
import { IS_WINDOWS, killGroup } from '../../project/platform.js';
import { CANNOT_WRITE, createJobFolder, writeJob } from './job-folder.js';
import { type EntryJob, JOB_FILES, JOB_VARIABLE, type Label, type Outcome } from './job.js';

export interface Command {
  args: string[];
  env?: Record<string, string>;
}

export interface Supervision {
  /** Names what is run, until the child reports something more exact. */
  label: string;
  seconds: number;
  /** Talks to the child. If it rejects, the child is stopped. */
  converse?: (child: ChildProcess) => Promise<void>;
}

export interface ChildOptions extends Command, Supervision {
  job: EntryJob;
}

const STDERR_CHARACTERS = 20_000;
const MESSAGE_LINES = 30;
const POLL_MILLISECONDS = 200;
/** However little of the processor a child gets, it is stopped after this many times its limit. */
const MOST_PATIENCE = 10;

export function childScript(name: string): string {
  return ownFile(`dist/compiler/2-evaluate/child/${name}.js`);
}

export function preload(name: string): string[] {
  return ['--import', pathToFileURL(childScript(name)).href];
}

/** For a child that does one job, and ends. */
export async function runChild<Result extends object>(options: ChildOptions): Promise<Result> {
  const child = new Child(options, options.job);
  try {
    return await child.outcome<Result>(options);
  } finally {
    child.close();
  }
}

/** It keeps this process alive only while an outcome is awaited. */
export class Child {
  isAlive = true;
  private readonly folder: string;
  private readonly process: ChildProcess;
  /** Resolves once the child has ended, to what went wrong should it have left no result. */
  private readonly ended: Promise<string>;
  private readonly forget: () => void;
  private stopped: { reason: string; showsOutput: boolean } | undefined;

  constructor({ args, env }: Command, job: object) {
    const node = nodeProgram();
    const { folder, home } = createJobFolder(job);
    this.folder = folder;
    // No program is run, and the real PATH would tell of this machine and its user.
    const PATH = path.join(folder, 'bin');
    // With any flag for V8, Node compiles its own modules anew. So only the watchdog limits the memory.
    this.process = spawn(node.file, ['--no-warnings', ...args], {
      cwd: home,
      env: { PATH, ...node.env, HOME: home, USERPROFILE: home, ...env, [JOB_VARIABLE]: folder },
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      // Its own process group, so that whatever it starts ends with it.
      detached: !IS_WINDOWS,
    });
    this.forget = onExit(() => this.cleanUp());
    this.ended = this.watch();
    this.process.unref();
    // Under Bun, not every pipe is a socket.
    for (const stream of this.process.stdio) (stream?.on('error', () => {}) as Partial<Socket> | undefined)?.unref?.();
  }

  /** Hands a job to a child that waits in `nextJob`. */
  ask<Result extends object>(job: object, supervision: Supervision): Promise<Result> {
    writeJob(this.folder, job);
    const signals = this.process.stdio[3] as Socket;
    const answered = new Promise<string>(resolve => signals.once('data', () => resolve('gave no result')));
    signals.write('\n');
    return this.outcome(supervision, answered);
  }

  async outcome<Result extends object>(supervision: Supervision, answered = this.ended): Promise<Result> {
    supervision.converse?.(this.process).catch((error: Error) => this.stop(`failed: ${error.message}`, true));
    const timer = this.limitTime(supervision.seconds);
    const problem = await Promise.race([answered, this.ended]).finally(() => clearInterval(timer));
    const text = this.read(JOB_FILES.result);
    const outcome = text === undefined ? undefined : (JSON.parse(text) as Outcome<Result>);
    if (outcome && 'refusal' in outcome) throw UserError.at(outcome.place, outcome.refusal);
    if (outcome) return outcome;
    if (this.process.exitCode === CANNOT_WRITE) throw cannotWrite('it may be full');
    const isOutOfMemory =
      this.read(JOB_FILES.outOfMemory) !== undefined || /out of memory|invalid (array|size)/i.test(problem);
    const cause = isOutOfMemory ? `went over the memory limit of ${LIMITS.evaluationMegabytes} MB` : problem;
    const progress = this.lastLine(JOB_FILES.progress);
    const step = progress ? (JSON.parse(progress) as Label) : { text: supervision.label };
    throw UserError.at(step.place, `${step.text} ${cause}`.replace(/\.?$/, '.'));
  }

  close(): void {
    this.forget();
    this.cleanUp();
  }

  private cleanUp(): void {
    this.stop('was stopped');
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private stop(reason: string, showsOutput = false): void {
    // The id of a process that has ended may be another's by now.
    if (!this.isAlive) return;
    this.isAlive = false;
    this.stopped = { reason, showsOutput };
    if (this.process.pid) killGroup(this.process.pid);
  }

  private watch(): Promise<string> {
    const child = this.process;
    let stderr = '';
    child.stderr?.on('data', (data: Buffer) => (stderr = (stderr + data.toString()).slice(-STDERR_CHARACTERS)));
    child.stdout?.resume();
    return new Promise<string>(resolve => {
      child.on('error', error => resolve(`could not be started: ${error.message}`));
      child.on('exit', () => {
        this.isAlive = false;
        // What it started may hold the pipes open.
        if (child.pid) killGroup(child.pid);
        setTimeout(() => child.stdio.forEach(stream => stream?.destroy()), 500).unref();
      });
      child.on('close', (code, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
        const { reason, showsOutput } = this.stopped ?? {
          reason: `${how} before it listed its tools`,
          showsOutput: true,
        };
        resolve(reason + (showsOutput ? lastWords(stderr) : ''));
      });
    });
  }

  /** Each step has the whole limit, by the clock of the child's watchdog, which leaves out waiting for the processor. */
  private limitTime(seconds: number): NodeJS.Timeout {
    const now = (): { step: string | undefined; own: number; real: number } => ({
      step: this.lastLine(JOB_FILES.progress),
      own: Number(this.lastLine(JOB_FILES.clock) ?? 0),
      real: performance.now(),
    });
    let start = now();
    return setInterval(() => {
      const current = now();
      if (current.step !== start.step) start = current;
      const spent = Math.max(current.own - start.own, (current.real - start.real) / MOST_PATIENCE);
      if (spent >= seconds * 1000)
        this.stop(`did not finish within the time limit of ${seconds} s ("evaluationSeconds" in the config)`);
    }, POLL_MILLISECONDS);
  }

  private read(name: string): string | undefined {
    return readTextFile(path.join(this.folder, name))?.text;
  }

  /** The last whole line, since the child may be writing another. */
  private lastLine(name: string): string | undefined {
    return this.read(name)?.split('\n').at(-2);
  }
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
