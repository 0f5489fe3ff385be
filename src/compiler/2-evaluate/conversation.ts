// The few requests that make a server show its lists, over any channel.
import { type Condition, KEY_MEMBERS, LISTS, type ListName } from '../../model/contract.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';

/** Sends a message. For a request, it resolves to the whole response. */
export type Send = (message: JsonObject) => Promise<JsonObject | undefined>;
/** Resolves to the whole response, which has a `result` or an `error`. */
export type Request = (method: string, params: JsonObject) => Promise<JsonObject | undefined>;

const START_UP_MILLISECONDS = 250;
/** Resources often come from a service, which a server may keep trying to reach. */
const RESOURCE_MILLISECONDS = 8000;
const MAX_PAGES = 10_000;
const METHOD_NOT_FOUND = -32601;
/** The first revision with no `initialize`, in which each request says who asks. */
export const STATELESS_REVISION = '2026-07-28';

/** Some servers offer a tool only to a client that has what the tool needs. Asking as both shows which. */
export const CLIENTS = { capable: { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } }, plain: {} };
export type ClientKind = keyof typeof CLIENTS;
export const CLIENT_CONDITION: Condition = { text: 'depends on whether the client has roots, sampling or elicitation' };
export const CLIENT_INFO = { name: 'mcp-aot', version: '0' };

export const LIST_METHODS: Record<ListName, string> = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
};

export interface Listing extends Record<ListName, JsonObject[]> {
  instructions?: string;
  /** What the server said, for each list that it has and could not give whole. */
  failures: Partial<Record<ListName, string>>;
}

export function emptyListing(): Listing {
  return { tools: [], prompts: [], resources: [], resourceTemplates: [], failures: {} };
}

/** A list that fails is not an error here: the recorder finds the schema at fault. */
export async function askForLists(send: Send, client?: ClientKind): Promise<Listing> {
  const { request, greeting } = await greet(send, client);
  return readLists(request, greeting);
}

/** Opens a session in whichever revision the server takes. */
export async function greet(
  send: Send,
  client: ClientKind = 'capable',
): Promise<{ request: Request; greeting: JsonObject }> {
  let id = 0;
  let envelope: JsonObject = {};
  const request: Request = (method, params) =>
    send({ jsonrpc: '2.0', id: ++id, method, params: { ...params, ...envelope } });
  const greeting = await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: CLIENTS[client],
    clientInfo: CLIENT_INFO,
  });
  if (isJsonObject(greeting?.result)) {
    await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return { request, greeting: greeting.result };
  }
  const meta = {
    protocolVersion: STATELESS_REVISION,
    clientInfo: CLIENT_INFO,
    clientCapabilities: CLIENTS[client],
  };
  envelope = {
    _meta: Object.fromEntries(Object.entries(meta).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value])),
  };
  const discovered = (await request('server/discover', {}))?.result;
  if (isJsonObject(discovered)) return { request, greeting: discovered };
  throw new Error(`it refused to initialize: ${JSON.stringify(greeting?.error ?? greeting)}`);
}

/** `greeting` is what the server said of itself on connecting. */
export async function readLists(request: Request, { capabilities, instructions }: JsonObject): Promise<Listing> {
  // Some servers add tools only once they are initialized.
  await new Promise(resolve => setTimeout(resolve, START_UP_MILLISECONDS));
  const listing = { ...emptyListing(), ...(typeof instructions === 'string' && instructions && { instructions }) };
  const declared = isJsonObject(capabilities) ? capabilities : {};
  for (const list of LISTS) {
    const [capability] = LIST_METHODS[list].split('/');
    if (list !== 'tools' && !declared[capability!]) continue;
    const failure = await readPages(capability === 'resources' ? impatient(request) : request, list, listing[list]);
    if (failure !== undefined) listing.failures[list] = failure;
  }
  return listing;
}

/** Adds each page's entries, and gives the reason if it did not get to the end. */
async function readPages(request: Request, list: ListName, entries: JsonObject[]): Promise<string | undefined> {
  const cursors = new Set<unknown>();
  const key = KEY_MEMBERS[list];
  let params = {};
  let fault: string | undefined;
  while (cursors.size < MAX_PAGES) {
    const { result, error } = (await request(LIST_METHODS[list], params)) ?? {};
    if (isJsonObject(error) && error.code === METHOD_NOT_FOUND && cursors.size === 0) return undefined;
    if (error) return String(isJsonObject(error) ? error.message : error);
    const page = isJsonObject(result) ? result[list] : undefined;
    // Go writes null for an empty list.
    if (!isJsonObject(result) || !(Array.isArray(page) || page === null)) return `the result has no "${list}" array`;
    for (const entry of page ?? []) {
      if (isJsonObject(entry) && typeof entry[key] === 'string') entries.push(entry);
      else fault = `an entry has no "${key}"`;
    }
    if (!result.nextCursor) return fault;
    if (cursors.has(result.nextCursor)) return 'it gave the same cursor twice';
    cursors.add(result.nextCursor);
    params = { cursor: result.nextCursor };
  }
  return `it has over ${MAX_PAGES} pages`;
}

function impatient(request: Request): Request {
  return (method, params) =>
    new Promise((resolve, reject) => {
      const error = `no answer came in ${RESOURCE_MILLISECONDS / 1000} s`;
      const timer = setTimeout(() => resolve({ error }), RESOURCE_MILLISECONDS).unref();
      request(method, params)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
}

/** Matches responses with requests on a two-way channel, and declines whatever the server asks. */
export function channel(write: (message: JsonObject) => void): { send: Send; receive(message: unknown): void } {
  const waiting = new Map<unknown, (response: JsonObject) => void>();
  return {
    send: message =>
      new Promise(resolve => {
        if (message.id === undefined) resolve(undefined);
        else waiting.set(message.id, resolve);
        write(message);
      }),
    receive(message) {
      if (!isJsonObject(message) || message.id === undefined) return;
      const answer =
        message.method === 'roots/list'
          ? { result: { roots: [] } }
          : { error: { code: METHOD_NOT_FOUND, message: 'Not available' } };
      if (message.method === undefined) waiting.get(message.id)?.(message);
      else write({ jsonrpc: '2.0', id: message.id, ...answer });
    },
  };
}
