// The main module for an entry with an `export`: a factory, a fetch handler, or a function that registers tools.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { REPLACED } from '../../../adapters/index.js';
import type { JsonObject } from '../../../model/json.js';
import { resolvePackage } from '../../../project/packages.js';
import { isObjectLike, type SdkClass } from '../../../runtime/build-time.js';
import { askForLists, channel, type Send } from '../conversation.js';
import type { EntryResult } from '../job.js';
import { job, observer, recorder, refuseEntry, refuseThrown } from './entry-state.js';
import { finish } from './io.js';
import { overFetch } from './over-fetch.js';

type Callable = (...args: unknown[]) => unknown;

const file = path.resolve(job.root, job.entry.file);
// With nothing else to wait for, a promise that never settles would end the process in silence.
setInterval(() => {}, 1000);
try {
  const exported = await loadExport(job.entry.export!);
  await observer?.over(() => connectTo(exported));
  const listed = await askForLists(await connectTo(exported), job.client);
  finish<EntryResult>({ recorded: recorder.report(), listed });
} catch (error) {
  refuseThrown(error);
}

async function loadExport(name: string): Promise<unknown> {
  const module = (await import(pathToFileURL(file).href)) as JsonObject;
  const commonJs = module.default as JsonObject | undefined;
  const exports = commonJs?.__esModule || !(name in module) ? { ...module, ...commonJs } : module;
  return exports[name] ?? refuseEntry(`there is no such export. It has: ${Object.keys(exports).join(', ') || 'none'}.`);
}

function method(value: unknown, name: string): Callable | undefined {
  const member = isObjectLike(value) ? (value as JsonObject)[name] : undefined;
  return typeof member === 'function' ? (member as Callable).bind(value) : undefined;
}

async function connectTo(exported: unknown): Promise<Send> {
  const ready = await connectToValue(exported);
  if (ready) return ready;
  if (typeof exported !== 'function') return refuseEntry('the export is not a server, a fetch handler or a function.');
  const callable = exported as Callable;
  const parameter = /^[^(=]*\(\s*([\w$]*)|^(?:async\s+)?([\w$]+)\s*=>/.exec(String(callable))?.slice(1).join('') ?? '';
  if (/^_?req(uest)?$/.test(parameter) || /^(POST|fetch)$/.test(job.entry.export!)) return overHandler(callable);
  const takesServer =
    /(server|mcp)$/i.test(parameter) || (callable.length > 0 && job.entry.export!.startsWith('register'));
  const server = takesServer ? await newServer() : undefined;
  const result = await callable(...(server ? [server] : []), ...job.entry.args);
  const connection =
    (await connectToValue(server ?? result)) ??
    (typeof result === 'function' ? overHandler(result as Callable) : undefined);
  return (
    connection ??
    refuseEntry(
      'the function returned neither a server nor a fetch handler. One that registers tools must name its first parameter `server`.',
    )
  );
}

async function connectToValue(value: unknown): Promise<Send | undefined> {
  const fetch = method(value, 'fetch');
  if (fetch) return overHandler(fetch);
  const connect = method(value, 'connect') ?? method((value as JsonObject | undefined)?.server, 'connect');
  if (!connect) return undefined;
  const transport = {
    onmessage: undefined as ((message: JsonObject) => void) | undefined,
    start: async () => {},
    close: async () => {},
    send: async (message: JsonObject) => connection.receive(JSON.parse(JSON.stringify(message))),
  };
  const connection = channel(message => transport.onmessage?.(message));
  await connect(transport);
  return connection.send;
}

/** Whether such a server is wired is up to the project's own code, so it counts as wired here. */
async function newServer(): Promise<object> {
  const sdkFile =
    resolvePackage(REPLACED[job.overlay.mainLine], file, job.format) ??
    refuseEntry(`cannot find ${REPLACED[job.overlay.mainLine]}.`);
  const { McpServer } = (await import(pathToFileURL(sdkFile).href)) as { McpServer: SdkClass };
  return recorder.runtime.precompile(new McpServer({ name: 'mcp-aot', version: '0' }));
}

/** The first of `args` may give the path. */
function overHandler(handler: Callable): Send {
  const [route] = job.entry.args;
  const isWorker = handler.length > 1 && job.entry.export === 'default';
  const extra = isWorker ? [job.entry.env, { waitUntil() {}, passThroughOnException() {} }] : [];
  const url = new URL(typeof route === 'string' ? route : '/mcp', 'http://localhost');
  return overFetch(async request => (await handler(request, ...extra)) as Response, url);
}
