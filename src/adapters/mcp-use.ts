// mcp-use keeps each definition, and registers it again on an McpServer of its own for each session.
import type { ListedTool, RegistrationKind } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import { type Adapter, type Form, keyed } from './adapter.js';
import { type Callable, type Evaluation, firstListed, type Found } from './evaluation.js';

type ServerClass = new (options: JsonObject) => Record<string, Callable>;

const DESCRIBING_KEYS = ['title', 'description', 'mimeType', 'annotations', '_meta'];

/** `essentials` are the members without which the entry has not been seen. */
function definitionOf(run: Evaluation, essentials: string[]): JsonObject {
  const name = run.readName(() => (run.argument(0) as JsonObject).name);
  const given = run.argument(0) as JsonObject;
  const entries = essentials.map((key): [string, unknown] => [key, run.force(given[key])]);
  return { name, ...Object.fromEntries(entries), ...run.members(given, DESCRIBING_KEYS) };
}

function lister<Entry>(run: Evaluation, method: string, list: string, definition: JsonObject): () => Promise<Entry> {
  // It would otherwise report its use to its makers.
  process.env.MCP_USE_ANONYMIZED_TELEMETRY = 'false';
  const MCPServer = run.load('MCPServer') as ServerClass;
  return () => {
    const server = new MCPServer({ name: 'mcp-aot', version: '0' });
    server[method]!(definition, () => {});
    return firstListed<Entry>((server.getServerForSession!() as JsonObject).server, list);
  };
}

function tool(run: Evaluation): Promise<Found> {
  const definition = definitionOf(run, ['schema', 'inputs', 'outputSchema', 'widget']);
  const found = run.listedTool({ input: definition.schema }, lister<ListedTool>(run, 'tool', 'tools/list', definition));
  // A widget's address holds the id of the build.
  return definition.widget ? found.then(listed => ({ ...listed, unknownKeys: ['_meta'] })) : found;
}

function method(name: string, kind: RegistrationKind, evaluate: Form['evaluate']): Form {
  return { syntax: 'method', name, method: `use.${name}`, kind, arity: [1, 2], handler: 1, evaluate };
}

function offering(kind: RegistrationKind, list: string, essentials: string[]): Form {
  return method(kind, kind, run =>
    lister<JsonObject>(run, kind, list, definitionOf(run, essentials))().then(offered => ({ schemas: [], offered })),
  );
}

function widget(): never {
  throw new Error('mcp-use makes resources of a widget, and may make a tool, only once its server has started');
}

export const mcpUse = {
  name: 'mcp-use',
  packages: ['mcp-use'],
  subpath: 'server',
  framework: 'mcp-use/server',
  serverClass: 'MCPServer',
  forms: [
    { ...method('tool', 'tool', tool), schemas: keyed(0, 'schema') },
    offering('prompt', 'prompts/list', ['schema', 'args']),
    offering('resource', 'resources/list', ['uri']),
    offering('resourceTemplate', 'resources/templates/list', ['uriTemplate', 'resourceTemplate']),
    method('uiResource', 'resource', widget),
    {
      syntax: 'exports',
      name: 'widget',
      kind: 'resource',
      folder: { path: () => 'resources', files: /^([^/]+|[^/]+\/widget)\.tsx$/, exports: [] },
      evaluate: widget,
    },
  ],
} satisfies Adapter;
