// FastMCP lists tools on a low-level server, once for each session. It converts through `~standard.jsonSchema`.
import type { ListedTool, RegistrationKind, SchemaRole } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';
import { type Adapter, type Form, instructionsOption, keyed } from './adapter.js';
import { type Evaluation, firstListed, type Found } from './evaluation.js';

type SessionClass = new (options: JsonObject) => { server: unknown };

/** What it passes to a schema's converter, for inputs and outputs alike. */
const CONVERTER_OPTIONS = { target: 'draft-07' };
const SCHEMA_KEYS = { input: 'parameters', output: 'outputSchema' } as const;

/** The members of the definition that a list may show, with its name. */
export function definitionOf(run: Evaluation, keys: string[], essential?: string): JsonObject {
  const name = run.readName(() => (run.argument(0) as JsonObject).name);
  const given = run.argument(0) as JsonObject;
  return { name, ...(essential && { [essential]: run.force(given[essential]) }), ...run.members(given, keys) };
}

function lister<Entry>(run: Evaluation, method: string, definitions: JsonObject): () => Promise<Entry> {
  const Session = run.load('FastMCPSession') as SessionClass;
  const empty = { prompts: [], resources: [], resourcesTemplates: [], tools: [] };
  const options = { name: 'mcp-aot', version: '0.0.0', logger: console, ...empty, ...definitions };
  return () => firstListed<Entry>(new Session(options).server, method);
}

/** The schemas are converted before anything is awaited, so that whatever they read is known to have gone into them. */
function tool(run: Evaluation): Promise<Found> {
  const definition = definitionOf(run, ['description', 'annotations', '_meta']);
  const { parameters, outputSchema } = run.argument(0) as JsonObject;
  const schemas = { input: parameters as object, output: outputSchema as object };
  const roles = (['input', 'output'] as const).filter(role => schemas[role]);
  const records = roles.map(role => run.compileStandard(schemas[role], CONVERTER_OPTIONS));
  const list = lister<ListedTool>(run, 'tools/list', { tools: [{ ...definition, parameters, outputSchema }] });
  // What FastMCP does to a converter's result changes nothing when it is done again, so the listed JSON can stand for it.
  const asListed = (role: SchemaRole, listing: ListedTool): Found['schemas'][number] =>
    run.compile('fastmcp', schemas[role], { key: SCHEMA_KEYS[role] }, () => listing[`${role}Schema`]!);
  return list().then(
    listing => ({
      schemas: roles.map((role, index) => ({ ...(records[index] ?? asListed(role, listing)), role })),
      listing,
    }),
    (error: unknown) => {
      const index = records.findIndex(record => record?.failure);
      return index === -1
        ? run.listedTool(schemas, () => Promise.reject(error as Error))
        : { schemas: [{ ...records[index]!, role: roles[index]! }] };
    },
  );
}

function offering(method: string, option: string, essential: string): Form['evaluate'] {
  return run => {
    const definition = definitionOf(run, ['title', 'description', 'mimeType'], essential);
    const list = lister<JsonObject>(run, method, { [option]: [definition] });
    return list().then(offered => ({ schemas: [], offered }));
  };
}

/** `addTool(definition)`, and `addTools([…])`. */
function adding(name: string, kind: RegistrationKind, evaluate: Form['evaluate'], one?: Partial<Form>): Form[] {
  const form: Form = { syntax: 'method', name, kind, arity: [1, 1], onlyReads: kind === 'tool', evaluate };
  return [
    { ...form, ...one },
    { ...form, name: `${name}s`, each: { of: 'elements' } },
  ];
}

export const ADD_TOOL = {
  schemas: keyed(0, SCHEMA_KEYS.input, SCHEMA_KEYS.output),
  definitionKeys: ['name', 'parameters', 'execute'],
};

export const fastMcp = {
  name: 'fastmcp',
  packages: ['fastmcp'],
  framework: 'fastmcp',
  standIn: {
    id: 'fastmcp',
    specifier: 'fastmcp',
    // Earlier versions may convert a zod schema without asking it, and must be given the schema itself.
    since: '4.0.0',
    replacements: [
      {
        name: 'FastMCP',
        uses: ['FastMCP'],
        wrap: original => `aot.fastMcp(${original})`,
        isServerClass: true,
        typeParameters: {
          declared: 'Auth extends Record<string, unknown> | undefined = Record<string, unknown> | undefined',
          used: 'Auth',
        },
      },
    ],
  },
  serverClass: 'FastMCP',
  forms: [
    ...adding('addTool', 'tool', tool, ADD_TOOL),
    ...adding('addPrompt', 'prompt', offering('prompts/list', 'prompts', 'arguments')),
    ...adding('addResource', 'resource', offering('resources/list', 'resources', 'uri')),
    ...adding(
      'addResourceTemplate',
      'resourceTemplate',
      offering('resources/templates/list', 'resourcesTemplates', 'uriTemplate'),
    ),
    instructionsOption('FastMCP', 0),
  ],
} satisfies Adapter;
