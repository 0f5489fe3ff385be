// A low-level server answers each list request with a handler of its own, so the entries that it returns are the list.
import type { ListedTool, RegistrationKind } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import { type Adapter, type Form, instructionsOption } from './adapter.js';
import { type Evaluation, type Found, onTheWire } from './evaluation.js';
import { mcpServer } from './mcp-server.js';

/** `essentials` are the members without which the entry has not been seen. */
function readEntry(run: Evaluation, essentials: string[]): JsonObject {
  const name = run.readName(() => (run.argument(0) as JsonObject).name);
  const given = run.argument(0) as JsonObject;
  const read = (key: string): unknown => {
    if (key === 'name') return name || given.name;
    return essentials.includes(key) ? run.force(given[key]) : run.optional(key, () => given[key]);
  };
  return Object.fromEntries(Object.getOwnPropertyNames(given).map(key => [key, read(key)]));
}

function toolEntry(run: Evaluation): Found {
  const entry = readEntry(run, ['inputSchema', 'outputSchema']);
  const schemas = (['input', 'output'] as const)
    .filter(role => entry[`${role}Schema`] !== undefined)
    .map(role => run.handWritten(role, entry[`${role}Schema`]));
  return { schemas, listing: schemas.some(({ failure }) => failure) ? undefined : onTheWire(entry as ListedTool) };
}

/** Evaluates a prompt, a resource or a template that the project writes as it is sent. */
export function offeredEntry(essential: string): (run: Evaluation) => Found {
  return run => ({ schemas: [], offered: onTheWire(readEntry(run, [essential])) });
}

/** v2 names a request by its method, and v1 by its schema. */
function listHandler(kind: RegistrationKind, selectors: string[], evaluate: (run: Evaluation) => Found): Form {
  return {
    syntax: 'method',
    name: 'setRequestHandler',
    kind,
    arity: [2, 2],
    selectors,
    each: { of: 'results', key: `${kind}s` },
    evaluate,
  };
}

export const TOOL_LIST = ['tools/list', 'ListToolsRequestSchema'];

export const lowLevel = {
  name: 'low-level',
  packages: mcpServer.packages,
  isLowLevel: true,
  serverClass: 'Server',
  forms: [
    listHandler('tool', TOOL_LIST, toolEntry),
    listHandler('prompt', ['prompts/list', 'ListPromptsRequestSchema'], offeredEntry('arguments')),
    listHandler('resource', ['resources/list', 'ListResourcesRequestSchema'], offeredEntry('uri')),
    listHandler(
      'resourceTemplate',
      ['resources/templates/list', 'ListResourceTemplatesRequestSchema'],
      offeredEntry('uriTemplate'),
    ),
    instructionsOption('Server', 1),
  ],
} satisfies Adapter;
