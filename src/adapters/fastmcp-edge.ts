// `fastmcp/edge` answers requests without the SDK. It converts in output mode, and lists an open object if that throws.
import type { ListedTool, RegistrationKind } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import type { Adapter, Form } from './adapter.js';
import type { Evaluation } from './evaluation.js';
import { ADD_TOOL, definitionOf } from './fastmcp.js';

type EdgeServer = Record<string, (given: unknown) => Promise<Response>>;

/** The request is handed to the server as an object, and reaches no socket. */
function lister<Entry>(run: Evaluation, add: string, list: string, definition: JsonObject): () => Promise<Entry> {
  const Server = run.load('EdgeFastMCP') as new (options: JsonObject) => EdgeServer;
  const server = new Server({ name: 'mcp-aot', version: '0.0.0' });
  void server[add]!(definition);
  return async () => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: `${list}/list` });
    const headers = { accept: 'application/json', 'content-type': 'application/json' };
    const response = await server.fetch!(new Request('http://localhost/mcp', { method: 'POST', headers, body }));
    return ((await response.json()) as { result: Record<string, Entry[]> }).result[list]![0]!;
  };
}

function offering(name: string, kind: RegistrationKind, essential: string): Form {
  return {
    syntax: 'method',
    name,
    kind,
    arity: [1, 1],
    evaluate(run) {
      const list = lister<JsonObject>(run, name, `${kind}s`, definitionOf(run, ['description', 'mimeType'], essential));
      return list().then(offered => ({ schemas: [], offered }));
    },
  };
}

export const fastMcpEdge = {
  name: 'fastmcp-edge',
  packages: ['fastmcp'],
  subpath: 'edge',
  framework: 'fastmcp/edge',
  serverClass: 'EdgeFastMCP',
  forms: [
    {
      syntax: 'method',
      name: 'addTool',
      kind: 'tool',
      arity: [1, 1],
      ...ADD_TOOL,
      evaluate(run) {
        const tool = definitionOf(run, ['description'], 'parameters');
        return run.listedTool({ input: tool.parameters }, lister<ListedTool>(run, 'addTool', 'tools', tool));
      },
    },
    offering('addPrompt', 'prompt', 'arguments'),
    offering('addResource', 'resource', 'uri'),
  ],
} satisfies Adapter;
