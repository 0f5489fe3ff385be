// Keeps evaluated code from the network and from this machine's identity. It guards against accidents, not attacks.
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { jobFolder } from './io.js';

/** Over a year, and no whole number of weeks, days, hours or minutes, so that every part of a date moves. */
const CLOCK_SHIFT = ((402 * 24 + 5) * 60 + 7) * 60_000 + 11_013;

export function isolate(isSecondRun: boolean): void {
  new Worker(new URL('watchdog.js', import.meta.url), {
    execArgv: [],
    workerData: { jobFolder, parent: process.ppid },
  }).unref();
  blockConnections();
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

function blocked(): Error {
  return Object.assign(new Error('mcp-aot allows no outgoing connections at build time'), { code: 'ENETUNREACH' });
}

function blockConnections(): void {
  net.Socket.prototype.connect = function (this: net.Socket) {
    // While it is connecting, a socket keeps what is written to it and does not report being closed.
    Object.assign(this, { connecting: true });
    process.nextTick(() => this.destroy(blocked()));
    return this;
  };
  const failLater = (...args: unknown[]): void => {
    const callback = args.at(-1);
    if (typeof callback === 'function') process.nextTick(callback, blocked());
  };
  Object.assign(dgram.Socket.prototype, { send: failLater, connect: failLater });

  const lookup = dns.lookup as (...args: unknown[]) => void;
  for (const [owners, replacement] of [
    [[dns, dns.Resolver.prototype], failLater],
    [[dns.promises, dns.promises.Resolver.prototype], () => Promise.reject(blocked())],
  ] as const) {
    for (const owner of owners) {
      const names = Object.getOwnPropertyNames(owner).filter(name => /^(resolve|reverse|lookup)/.test(name));
      for (const name of names) Reflect.set(owner, name, replacement);
    }
  }
  // Listening on a local address goes through `lookup` too.
  const lookUpLocal = (host: string, ...rest: unknown[]): void =>
    host === 'localhost' || net.isIP(host) ? lookup(host, ...rest) : failLater(...rest);
  Reflect.set(dns, 'lookup', lookUpLocal);
}

/** Mirrored between the runs, so that even a coin toss shows as a difference, and shows every time. */
function seedRandom(isMirrored: boolean): void {
  const modulus = 2 ** 31 - 1;
  let state = 20_240_229;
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
