// The SDK's McpServer, on both lines. Each site is handed to a private server of the project's own SDK.
import { isJsonObject, type JsonObject } from '../model/json.js';
import { type Adapter, type Form, instructionsOption, keyed } from './adapter.js';
import type { Evaluation, Found } from './evaluation.js';
import { sdkV1 } from './sdk-v1.js';
import { sdkV2 } from './sdk-v2.js';

const TOOL_KEYS = ['title', 'description', 'annotations', 'icons', 'execution', '_meta'];
const PROMPT_KEYS = ['title', 'description', 'icons', '_meta'];

/** What `registerTool` is given, as far as a list shows it. */
export function toolConfig(run: Evaluation, index: number, inputKey = 'inputSchema'): JsonObject {
  const given = run.argument(index) as JsonObject;
  return {
    inputSchema: run.force(given[inputKey]),
    outputSchema: run.force(given.outputSchema),
    ...run.members(given, TOOL_KEYS),
  };
}

/** A method whose first argument is a name, and whose last is a handler. */
function named(
  name: string,
  form: Omit<Form, 'syntax' | 'name' | 'evaluate'>,
  evaluate: (run: Evaluation, method: string) => Found | Promise<Found>,
): Form {
  return {
    syntax: 'method',
    name,
    handler: -1,
    onlyReads: form.kind !== 'resource',
    ...form,
    evaluate(run) {
      run.readName(() => run.argument(0));
      return evaluate(run, name);
    },
  };
}

function configuredTool(name: string): Form {
  return named(name, { kind: 'tool', arity: [3, 3], schemas: keyed(1, 'inputSchema', 'outputSchema') }, run =>
    run.registerTool(name, [toolConfig(run, 1)]),
  );
}

function configuredPrompt(run: Evaluation, index: number): Found {
  const given = run.argument(index) as JsonObject;
  return run.registerPrompt(run.force(given.argsSchema), run.members(given, PROMPT_KEYS));
}

/** `tool()` takes an optional description, shape and annotations. Only the shape has to be evaluated. */
function positionalArguments(run: Evaluation): unknown[] {
  const count = run.argumentCount - 1;
  const optional = (key: string, index: number): unknown[] =>
    [run.optional(key, () => run.argument(index)) ?? []].flat();
  if (count === 0) return [];
  if (count === 3) return [...optional('description', 1), run.force(run.argument(2)), ...optional('annotations', 3)];
  const last = run.force(run.argument(count));
  if (count === 1) return [last];
  const isShape = isJsonObject(last) && Object.values(last).some(field => isJsonObject(field));
  return isShape ? [...optional('description', 1), last] : [run.force(run.argument(1)), last];
}

/** `prompt()` takes an optional description and an optional shape. */
function positionalPrompt(run: Evaluation): Found {
  const count = run.argumentCount - 1;
  const last = count === 0 ? undefined : run.force(run.argument(count));
  if (typeof last === 'string') return run.registerPrompt(undefined, { description: last });
  const description = count === 2 ? run.optional('description', () => run.argument(1)) : undefined;
  return run.registerPrompt(last, { description });
}

/** The SDK lists whatever the metadata holds. */
function resource(run: Evaluation, method: string): Promise<Found> {
  const given = (run.argumentCount > 2 ? run.argument(2) : {}) as JsonObject;
  return run.registerResource(method, run.argument(1), run.members(given, Object.getOwnPropertyNames(given)));
}

const UPDATE = { syntax: 'method', name: 'update', arity: [1, 1], onlyReads: true } satisfies Partial<Form>;
const UPDATE_TOOL: Form = {
  ...UPDATE,
  kind: 'tool',
  schemas: keyed(0, 'paramsSchema', 'outputSchema'),
  evaluate: run => run.registerTool('registerTool', [toolConfig(run, 0, 'paramsSchema')]),
};

export const mcpServer = {
  name: 'mcp-server',
  packages: [...sdkV1.packages, ...sdkV2.packages],
  serverClass: 'McpServer',
  forms: [
    configuredTool('registerTool'),
    configuredTool('registerToolTask'),
    named('registerPrompt', { kind: 'prompt', arity: [3, 3], schemas: keyed(1, 'argsSchema') }, run =>
      configuredPrompt(run, 1),
    ),
    named('registerResource', { kind: 'resource', arity: [4, 4] }, resource),
    named('tool', { kind: 'tool', line: 'v1', arity: [2, 5], schemas: 'between', isCommonName: true }, run =>
      run.registerTool('tool', positionalArguments(run)),
    ),
    named(
      'prompt',
      { kind: 'prompt', line: 'v1', arity: [2, 4], schemas: 'between', isCommonName: true },
      positionalPrompt,
    ),
    named('resource', { kind: 'resource', line: 'v1', arity: [3, 4], isCommonName: true }, resource),
    {
      ...UPDATE,
      kind: 'prompt',
      keys: ['argsSchema'],
      schemas: keyed(0, 'argsSchema'),
      evaluate: run => configuredPrompt(run, 0),
    },
    { ...UPDATE_TOOL, keys: ['paramsSchema'] },
    { ...UPDATE_TOOL, keys: ['outputSchema'], isCommonName: true },
    {
      syntax: 'method',
      name: 'elicitInput',
      kind: 'elicitation',
      schemas: keyed(0, 'requestedSchema'),
      onlyReads: true,
      evaluate: run => run.conversion(),
    },
    instructionsOption('McpServer', 1),
  ],
} satisfies Adapter;
