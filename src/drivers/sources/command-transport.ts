// Stdio to a shell command. The client's own transport ends only the process that it started, and a command such as
// `npm start` would leave its server running.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { onExit } from 'signal-exit';
import { isJsonObject } from '../../model/json.js';
import { IS_WINDOWS } from '../../project/platform.js';

const STDERR_CHARACTERS = 20_000;
/** How long it gets to end after its stdin closes, and then after SIGTERM. */
const GRACE_MILLISECONDS = [200, 2000];

export class CommandTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what it wrote there. */
  stderr = '';
  /** Completes "the command …", once it has ended by itself. */
  ending: string | undefined;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<unknown>;
  private closing: Promise<void> | undefined;
  private readonly forget = onExit(() => this.signal('SIGTERM'));

  constructor(line: string, cwd: string, env: NodeJS.ProcessEnv) {
    const child = (this.child = spawn(line, { shell: true, cwd, env, detached: !IS_WINDOWS, windowsHide: true }));
    child.stdin.on('error', () => {});
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-STDERR_CHARACTERS)));
    child.on('error', error => (this.ending = `could not be started (${error.message})`));
    child.on('exit', (code, signal) => {
      if (!this.closing) this.ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    });
    this.closed = new Promise(resolve => child.on('close', resolve)).then(() => this.onclose?.());
  }

  async start(): Promise<void> {
    readline.createInterface(this.child.stdout).on('line', line => {
      const message = parsed(line);
      if (isJsonObject(message)) this.onmessage?.(message as JSONRPCMessage);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    return (this.closing ??= this.stop());
  }

  private async stop(): Promise<void> {
    this.child.stdin.end();
    for (const [index, signal] of (['SIGTERM', 'SIGKILL'] as const).entries()) {
      await Promise.race([this.closed, sleep(GRACE_MILLISECONDS[index], undefined, { ref: false })]);
      this.signal(signal);
    }
    // What has left the group may still hold the pipes.
    this.child.stdout.destroy();
    this.child.stderr.destroy();
    this.forget();
  }

  private signal(name: NodeJS.Signals): void {
    const { pid } = this.child;
    try {
      if (pid) process.kill(IS_WINDOWS ? pid : -pid, name);
    } catch {
      // It has ended already.
    }
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A log line on the wrong stream.
    return undefined;
  }
}
