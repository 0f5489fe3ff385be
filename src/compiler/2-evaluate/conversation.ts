// The few requests that make a server show its lists, over any channel.
import { isJsonObject, type JsonObject } from '../../model/json.js';

/** Sends a message. For a request, it resolves to the whole response. */
export type Send = (message: JsonObject) => Promise<JsonObject | undefined>;

const START_UP_MILLISECONDS = 250;
const MAX_PAGES = 1000;
const METHOD_NOT_FOUND = -32601;
/** The first revision with no `initialize`, in which each request says who asks. */
export const STATELESS_REVISION = '2026-07-28';

export interface Listing {
  tools: unknown[];
  /** What the server said, if it has a tool list and could not give it. */
  failure?: string;
}

/** A list that fails is not an error here: the recorder finds the schema at fault. */
export async function askForLists(send: Send): Promise<Listing> {
  let id = 0;
  let envelope: JsonObject = {};
  const request = (method: string, params: JsonObject): ReturnType<Send> =>
    send({ jsonrpc: '2.0', id: ++id, method, params: { ...params, ...envelope } });
  const capabilities = { roots: {}, sampling: {}, elicitation: { form: {}, url: {} } };
  const clientInfo = { name: 'mcp-aot', version: '0' };
  const greeting = await request('initialize', { protocolVersion: '2025-11-25', capabilities, clientInfo });
  if (greeting?.result) await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  else {
    const meta = { protocolVersion: STATELESS_REVISION, clientInfo, clientCapabilities: capabilities };
    envelope = {
      _meta: Object.fromEntries(Object.entries(meta).map(([key, value]) => [`io.modelcontextprotocol/${key}`, value])),
    };
    if (!(await request('server/discover', {}))?.result)
      throw new Error(`it refused to initialize: ${JSON.stringify(greeting?.error ?? greeting)}`);
  }
  // Some servers add tools only once they are initialized.
  await new Promise(resolve => setTimeout(resolve, START_UP_MILLISECONDS));

  const listing: Listing = { tools: [] };
  let cursor: unknown;
  for (let page = 0; page < MAX_PAGES; page++) {
    const { result, error } = (await request('tools/list', cursor ? { cursor } : {})) ?? {};
    if (isJsonObject(error) && error.code !== METHOD_NOT_FOUND) listing.failure = String(error.message);
    if (isJsonObject(result) && Array.isArray(result.tools)) listing.tools.push(...result.tools);
    cursor = isJsonObject(result) && result.nextCursor;
    if (!cursor) break;
  }
  await request('prompts/list', {});
  return listing;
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
