// Keeps evaluated code from running other programs, which could write anywhere, and from signalling the user's.
// To the code it looks as if no program were installed. Node itself may run, under the same guards.
import childProcess from 'node:child_process';
import net from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import workerThreads from 'node:worker_threads';
import { JOB_VARIABLE } from '../job.js';
import { IS_WINDOWS } from '../../../project/platform.js';
import { interceptArguments } from './shadow-files.js';

/** What `spawn`, `exec`, `execFile` and `fork` all come down to. */
interface SpawnOptions {
  file: string;
  args?: string[];
  envPairs?: string[];
  detached?: boolean;
}

const GUARD = new URL('guard.js', import.meta.url);

export function confineProcesses(jobFolder: string): void {
  const missing = (file: unknown): string => path.join(jobFolder, 'not-run-by-mcp-aot', path.basename(String(file)));
  interceptArguments(childProcess.ChildProcess.prototype, 'spawn', ([given]) => {
    // In the job's process group, it ends with the job.
    const options = { ...(given as SpawnOptions), detached: false };
    if (isEsbuildService(options.args)) return [options];
    if (options.file !== process.execPath && options.file !== 'node')
      return [{ ...options, file: missing(options.file) }];
    const own = [`NODE_OPTIONS=--import=${GUARD.href}`, `${JOB_VARIABLE}=${jobFolder}`];
    const others = options.envPairs?.filter(pair => !pair.startsWith('NODE_OPTIONS=')) ?? [];
    return [{ ...options, file: process.execPath, envPairs: [...own, ...others] }];
  });
  for (const name of ['spawnSync', 'execFileSync'])
    interceptArguments(childProcess, name, args => (isEsbuildService(args[1]) ? args : [missing(args[0])]));
  interceptArguments(childProcess, 'execSync', ([command]) => [command, { shell: missing('shell') }]);
  // A stale lock file may name the user's own running server. Signal 0 only asks whether that exists.
  interceptArguments(process, 'kill', ([pid, signal]) => [pid, pid === process.pid ? signal : 0]);
  guardWorkers(jobFolder);
  moveSockets(jobFolder);
}

/** tsx compiles TypeScript through it. */
function isEsbuildService(args: unknown): boolean {
  return Array.isArray(args) && args.some(arg => /^--service=\d+\.\d+\.\d+$/.test(String(arg)));
}

/** Loggers write from a thread of their own. */
function guardWorkers(jobFolder: string): void {
  workerThreads.setEnvironmentData(JOB_VARIABLE, jobFolder);
  workerThreads.Worker = class extends workerThreads.Worker {
    constructor(file: string | URL, options: workerThreads.WorkerOptions = {}) {
      // A worker that is given its code as text ignores `--import`.
      super(file, { ...options, execArgv: [...(options.execArgv ?? []), '--require', fileURLToPath(GUARD)] });
    }
  };
}

/** Listening on a path creates a file there. */
function moveSockets(jobFolder: string): void {
  if (IS_WINDOWS) return;
  let count = 0;
  const moved = (): string => path.join(jobFolder, `${process.pid}-${count++}.sock`);
  interceptArguments(net.Server.prototype, 'listen', args => {
    const [first, ...rest] = args;
    if (typeof first === 'string' && Number.isNaN(Number(first))) return [moved(), ...rest];
    const hasPath = typeof first === 'object' && first !== null && 'path' in first && typeof first.path === 'string';
    return hasPath ? [{ ...first, path: moved() }, ...rest] : args;
  });
}
