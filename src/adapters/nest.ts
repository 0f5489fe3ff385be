// @rekog/mcp-nest lists the methods that carry its decorators, and converts their schemas itself for each request.
import type { ListedTool, RegistrationKind } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import { type Adapter, type Form, instructionsOption, keyed } from './adapter.js';
import { type Evaluation, firstListed, type Found } from './evaluation.js';

interface Strategy extends Record<'prompts' | 'resources' | 'templates', JsonObject[]> {
  registerTool(definition: JsonObject): void;
  createBoundServer(session: JsonObject): { server: unknown };
}

/** These hide a tool from callers who lack a scope or a role, and say so in its `_meta`. */
const GUARDS = ['ToolScopes', 'ToolRoles', 'requiredScopes', 'requiredRoles'];

function newStrategy(run: Evaluation): Strategy {
  const McpStrategy = run.load('McpStrategy') as (new (options: JsonObject) => Strategy) | undefined;
  if (!McpStrategy) throw new Error('@rekog/mcp-nest is read from version 2 on');
  return new McpStrategy({ name: 'mcp-aot', version: '0', transports: [], logging: false });
}

/** What has no name of its own takes its method's. */
function nameOf(run: Evaluation): string {
  return run.readName(() => (run.argument(0) as JsonObject).name ?? run.argument(1));
}

function tool(run: Evaluation): Promise<Found> {
  const name = nameOf(run);
  const given = run.argument(0) as JsonObject;
  const [parameters, outputSchema] = run.force([given.parameters, given.outputSchema]);
  const definition = { name, parameters, outputSchema, ...run.members(given, ['description', 'annotations', '_meta']) };
  const strategy = newStrategy(run);
  const found = run.listedTool({ input: parameters, output: outputSchema }, () => {
    strategy.registerTool({ ...definition, handler() {} });
    return firstListed<ListedTool>(strategy.createBoundServer({}).server, 'tools/list');
  });
  const decorators = (run.argument(2) ?? []) as string[];
  const guards = GUARDS.filter(guard => decorators.includes(guard) || guard in given);
  if (guards.length === 0) return found;
  const conditions = guards.map(guard => ({ text: `the caller passes ${guard}` }));
  return found.then(listed => ({ ...listed, presence: 'conditional', conditions, unknownKeys: ['_meta'] }));
}

/** `essential` is the member without which the entry has not been seen. */
function offering(list: 'prompts' | 'resources' | 'templates', method: string, essential: string): Form['evaluate'] {
  return run => {
    const name = nameOf(run);
    const given = run.argument(0) as JsonObject;
    const others = Object.getOwnPropertyNames(given).filter(key => ![essential, 'name', 'handler'].includes(key));
    const strategy = newStrategy(run);
    strategy[list].push({
      metadata: { name, [essential]: run.force(given[essential]), ...run.members(given, others) },
    });
    return firstListed(strategy.createBoundServer({}).server, method).then(offered => ({ schemas: [], offered }));
  };
}

function decorator(name: string, kind: RegistrationKind, evaluate: Form['evaluate']): Form {
  return { syntax: 'decorator', name, kind, arity: [1, 1], evaluate };
}

const DECORATORS = [
  { ...decorator('Tool', 'tool', tool), schemas: keyed(0, 'parameters', 'outputSchema') },
  decorator('Prompt', 'prompt', offering('prompts', 'prompts/list', 'parameters')),
  decorator('Resource', 'resource', offering('resources', 'resources/list', 'uri')),
];

export const nest = {
  name: 'mcp-nest',
  packages: ['@rekog/mcp-nest'],
  framework: '@rekog/mcp-nest',
  serverClass: 'McpStrategy',
  forms: [
    ...DECORATORS,
    // The strategy also takes the same definitions while it runs.
    ...DECORATORS.map((form): Form => ({
      ...form,
      syntax: 'method',
      name: `register${form.name}`,
      method: 'register',
    })),
    decorator('ResourceTemplate', 'resourceTemplate', offering('templates', 'resources/templates/list', 'uriTemplate')),
    instructionsOption('McpStrategy', 0),
  ],
} satisfies Adapter;
