// Streamable HTTP, spoken to a function. Nothing goes over a network.
import type { JsonObject } from '../../../model/json.js';
import { type Send, STATELESS_REVISION } from '../conversation.js';

export type Fetch = (request: Request) => Promise<Response>;

export function overFetch(handler: Fetch, url: URL, extraHeaders: Record<string, string> = {}): Send {
  const headers = new Headers({
    host: url.host,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...extraHeaders,
  });
  return async message => {
    if ((message.params as JsonObject | undefined)?._meta) {
      headers.set('mcp-protocol-version', STATELESS_REVISION);
      headers.set('mcp-method', String(message.method));
    }
    const response = await handler(new Request(url, { method: 'POST', headers, body: JSON.stringify(message) }));
    const session = response.headers.get('mcp-session-id');
    if (session) headers.set('mcp-session-id', session);
    if (message.id === undefined) return undefined;
    const text = await response.text();
    const bodies = text.startsWith('{') ? [text] : Array.from(text.matchAll(/^data: ?(\{.*)$/gm), match => match[1]!);
    const answer = bodies.map(body => JSON.parse(body) as JsonObject).find(body => body.id === message.id);
    return answer ?? { error: `HTTP ${response.status} from ${url.pathname}` };
  };
}
