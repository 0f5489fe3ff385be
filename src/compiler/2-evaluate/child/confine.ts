// Keeps evaluated code from having any effect outside its job's folder. It guards against accidents, not attacks.
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { confineProcesses } from './processes.js';
import { shadowFiles } from './shadow-files.js';

export function confine(jobFolder: string): void {
  blockConnections();
  shadowFiles(jobFolder);
  confineProcesses(jobFolder);
  syncBuiltinESMExports();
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
