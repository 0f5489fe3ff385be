// Asks a program that serves HTTP and not stdio. Its listener is handed connections that exist only in memory.
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { duplexPair } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../model/errors.js';
import { askForLists, type Send } from '../conversation.js';
import type { EntryResult } from '../job.js';
import { job, observer, recorder, refuseEntry } from './entry-state.js';
import { finish } from './io.js';
import { type Fetch, overFetch } from './over-fetch.js';

const PATHS = ['/mcp', '/', '/api/mcp'];
/** A stdio server may open a page for a login or a dashboard before it starts to read. */
const GRACE_MILLISECONDS = 750;
const PATIENCE_MILLISECONDS = 5000;

const readsStdin = (): boolean => ['data', 'readable'].some(event => process.stdin.listenerCount(event) > 0);

export function askListeners(): void {
  // oxlint-disable-next-line typescript/unbound-method
  const { listen } = http.Server.prototype;
  http.Server.prototype.listen = function (this: http.Server, ...args: unknown[]) {
    this.once('listening', () => void ask(this));
    return listen.apply(this, args as Parameters<typeof listen>);
  };
}

async function ask(server: http.Server): Promise<void> {
  await sleep(GRACE_MILLISECONDS);
  if (readsStdin() || !server.listening) return;
  const { port = 80 } = server.address() as Partial<AddressInfo>;
  const refusals: string[] = [];
  // Many servers only pass the caller's token on.
  for (const headers of [undefined, { authorization: 'Bearer fake' }]) {
    for (const route of PATHS) {
      try {
        const connect = async (): Promise<Send> =>
          overFetch(inMemory(server), new URL(route, `http://localhost:${port}`), headers);
        await observer?.over(connect);
        const listed = await askForLists(await connect(), job.client);
        finish<EntryResult>({ recorded: recorder.report(), listed });
      } catch (error) {
        refusals.push(messageOf(error));
      }
    }
  }
  await sleep(PATIENCE_MILLISECONDS);
  if (!readsStdin()) refuseEntry(`the entry does not read stdin, and over HTTP ${refusals[0]}.`);
}

function inMemory(server: http.Server): Fetch {
  return async request => {
    const [near, far] = duplexPair();
    const ignore = (): object => far;
    const address = { remoteAddress: '127.0.0.1', localAddress: '127.0.0.1' };
    server.emit(
      'connection',
      Object.assign(far, address, { setTimeout: ignore, setNoDelay: ignore, setKeepAlive: ignore }),
    );
    const options = {
      method: 'POST',
      headers: Object.fromEntries(request.headers),
      createConnection: () => near as Socket,
    };
    const body = await request.text();
    const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
      http.request(request.url, options, resolve).on('error', reject).end(body),
    );
    const bytes = await buffer(response);
    const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(bytes.length > 0 ? bytes : null, { status: response.statusCode, headers });
  };
}
