// Sets up the process that evaluates: its watchdog, its guards, and an identity, clock and luck that are not this machine's.
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { confine } from './confine.js';
import { jobFolder } from './io.js';

/** Over a year, and no whole number of weeks, days, hours or minutes, so that every part of a date moves. */
const CLOCK_SHIFT = ((402 * 24 + 5) * 60 + 7) * 60_000 + 11_013;
const SEED = 20_240_229;

let state = SEED;

export function isolate(isSecondRun: boolean): void {
  new Worker(new URL('watchdog.js', import.meta.url), {
    execArgv: [],
    workerData: { jobFolder, parent: process.ppid },
  }).unref();
  confine(jobFolder);
  const identity = isSecondRun ? 'another' : 'build';
  os.hostname = () => identity;
  os.userInfo = (() => ({
    username: identity,
    uid: -1,
    gid: -1,
    shell: null,
    homedir: os.homedir(),
  })) as typeof os.userInfo;
  syncBuiltinESMExports();
  seedRandom(isSecondRun);
  if (isSecondRun) shiftClock();
}

/** The two runs of a job must draw the same numbers, whatever jobs their children have had. */
export function restartRandom(): void {
  state = SEED;
}

/** Mirrored between the runs, so that even a coin toss shows as a difference, and shows every time. */
function seedRandom(isMirrored: boolean): void {
  const modulus = 2 ** 31 - 1;
  Math.random = () => {
    state = (state * 48_271) % modulus;
    return (isMirrored ? modulus - state : state) / modulus;
  };
}

function shiftClock(): void {
  const RealDate = Date;
  const realNow = Date.now;
  const now = (): number => realNow() + CLOCK_SHIFT;
  RealDate.now = now;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length === 0 ? [now()] : args, newTarget) as Date,
    apply: () => new RealDate(now()).toString(),
  });
}
