import { McpServer as V1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { InMemoryTransport } from '@modelcontextprotocol/client';
import { fromJsonSchema, McpServer as V2 } from '@modelcontextprotocol/server';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import { McpServer as V1Oldest } from 'sdk-v1-oldest/server/mcp.js';
import { McpServer as V2Oldest } from 'sdk-v2-oldest';
import * as v from 'valibot';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as z3 from 'zod/v3';
import { digest, fingerprint, rowKey } from '../../src/runtime/build-time.ts';
import { declaredSchema } from '../../src/runtime/sdk/lazy-tool.ts';
import { Pending } from '../../src/runtime/sdk/pending.ts';
import { callTool, converseInMemory, LIST, listTools } from '../support/client.js';
import { runtime } from '../support/runtime.js';

const INFO = { name: 'test', version: '1' };
const done = () => ({ content: [], structuredContent: {} });

function serverWith(Server, config, options) {
  const server = new Server(INFO, options);
  server.registerTool('tool', config, done);
  return server;
}

/** A zod 4 field that counts how often it is converted. */
function counted(field = z.string()) {
  return { field, conversions: vi.spyOn(field._zod, 'processJSONSchema').mock.calls };
}

async function collectGarbage() {
  for (let round = 0; round < 3; round++) {
    await new Promise(resolve => setTimeout(resolve));
    globalThis.gc();
  }
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe.each([
  ['v1', V1],
  ['v1, oldest', V1Oldest],
  ['v2', V2],
  ['v2, oldest', V2Oldest],
])('%s', (_, Plain) => {
  const compiled = settings => runtime(settings).serverClass(Plain);

  test('one schema on 25 fresh servers is converted once per direction, and each list gets JSON of its own', async () => {
    const Server = compiled();
    const { field, conversions } = counted(z.string().optional());
    const schema = z.object({ field });
    const lists = [];
    for (let count = 0; count < 25; count++) {
      lists.push(await listTools(serverWith(Server, { inputSchema: schema, outputSchema: schema })));
      await callTool(serverWith(Server, { inputSchema: schema, outputSchema: schema }), 'tool', {});
    }
    expect(conversions).toHaveLength(2);
    expect(new Set(lists.map(([tool]) => tool.inputSchema.properties.field)).size).toBe(25);
    lists[0][0].inputSchema.properties.field.title = 'Edited';
    expect(lists[24]).toEqual(await listTools(serverWith(Plain, { inputSchema: schema, outputSchema: schema })));
  });

  test('a root that is rebuilt around the same fields is recognised, and a changed raw shape is not', async () => {
    const Server = compiled();
    const { field, conversions } = counted();
    const shape = { field };
    for (let count = 0; count < 5; count++) await listTools(serverWith(Server, { inputSchema: shape }));
    expect(conversions).toHaveLength(1);
    shape.added = z.number();
    for (const inputSchema of [
      shape,
      { renamed: field },
      z.strictObject({ field }),
      z.object({ field }).describe('Root'),
    ]) {
      expect(await listTools(serverWith(Server, { inputSchema }))).toEqual(
        await listTools(serverWith(Plain, { inputSchema })),
      );
    }
  });

  test('a field that is added to a root, replaced or deleted after a list shows in the next', async () => {
    const Server = compiled();
    const inputSchema = z.object({ a: z.string() });
    for (const edit of [
      () => {},
      shape => (shape.b = z.int()),
      shape => (shape.a = z.int()),
      shape => delete shape.b,
    ]) {
      edit(inputSchema.shape);
      expect(await listTools(serverWith(Server, { inputSchema }))).toEqual(
        await listTools(serverWith(Plain, { inputSchema })),
      );
    }
  });

  test('a recursive root is not taken for a copy of it', async () => {
    const Server = compiled();
    const node = z.object({
      get next() {
        return node.optional();
      },
    });
    for (const inputSchema of [z.object(node.shape), z.object(node.shape), z.object(node.shape), node]) {
      expect(await listTools(serverWith(Server, { inputSchema }))).toEqual(
        await listTools(serverWith(Plain, { inputSchema })),
      );
    }
  });

  test('a failure is not remembered', async () => {
    const Server = compiled();
    const field = z.string();
    const stock = field._zod.processJSONSchema;
    const inputSchema = z.object({ field });
    field._zod.processJSONSchema = () => {
      throw new Error('not yet');
    };
    await expect(listTools(serverWith(Server, { inputSchema }))).rejects.toThrow('not yet');
    field._zod.processJSONSchema = stock;
    expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.required).toEqual(['field']);
  });

  test('schemas can still be collected', async () => {
    const Server = compiled();
    const references = await (async () => {
      const field = z.string().default(() => 'a');
      const roots = [z.object({ field }), z.object({ field }), z.object({ field })];
      for (const inputSchema of roots) await listTools(serverWith(Server, { inputSchema }));
      return [field, ...roots].map(schema => new WeakRef(schema));
    })();
    await listTools(serverWith(Server, { inputSchema: z.object({ other: z.number() }) }));
    await collectGarbage();
    expect(references.filter(reference => reference.deref())).toEqual([]);
  });

  test("a lasting field keeps no request's field alive, wherever it stands in the shape", async () => {
    const Server = compiled();
    const [first, last] = [z.string(), z.string()];
    const requests = [];
    async function serve() {
      const request = new Set();
      requests.push(new WeakRef(request));
      const own = z
        .string()
        .refine(word => request.has(word))
        .default(() => String(request.size));
      const server = new Server(INFO);
      const shapes = [
        { first, own },
        { first, own, last },
        { own, last },
      ];
      for (const [index, shape] of [...shapes, ...shapes, ...shapes.map(shape => z.object(shape))].entries())
        server.registerTool(`tool${index}`, { inputSchema: shape }, done);
      await converseInMemory(server, [LIST, LIST]);
    }
    for (let count = 0; count < 5; count++) await serve();
    await collectGarbage();
    expect(requests.filter(request => request.deref())).toEqual([]);
  });

  test('a varying default is listed afresh each time', async () => {
    const Server = compiled();
    let now = 0;
    const inputSchema = z.object({ since: z.number().default(() => now) });
    for (now of [1, 2, 2, 1, 3]) {
      expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.properties.since.default).toBe(now);
    }
  });

  test('raw shapes that begin with the same field are told apart, and an edit of one root reaches no other', async () => {
    const Server = compiled();
    const [first, text, count] = [z.string(), z.string(), z.int()];
    const shapes = [{ first, a: text }, { first, a: count }, { first, b: count }, { first }, { first, a: text }];
    for (const shape of shapes.flatMap(shape => [shape, shape, shape])) {
      const server = serverWith(Server, { inputSchema: { ...shape } });
      expect(await listTools(server)).toEqual(await listTools(serverWith(Plain, { inputSchema: shape })));
      const root = server._registeredTools.tool.inputSchema;
      expect(Object.keys(root.shape)).toEqual(Object.keys(shape));
      root.shape.secret = text;
    }
  });

  test('a raw shape becomes an object schema when someone reads it, and then stays that schema', async () => {
    const shape = { a: z.string() };
    const [plain, tool] = [Plain, compiled()].map(Server =>
      new Server(INFO).registerTool('tool', { inputSchema: shape }, done),
    );
    expect(declaredSchema(tool, 'inputSchema')).toBeInstanceOf(Pending);
    expect(Object.keys(tool)).toEqual(Object.keys(plain));
    expect(tool.inputSchema).toBe(tool.inputSchema);
    expect(tool.inputSchema.constructor).toBe(plain.inputSchema.constructor);
    expect(tool.inputSchema.shape).toEqual(shape);
  });

  test.each([
    ['deleted', tool => delete tool.outputSchema],
    ['replaced', tool => (tool.inputSchema = z.object({ b: z.int() }))],
    ['edited', tool => (tool.inputSchema.shape.b = z.int())],
    ['frozen', tool => Object.freeze(tool).inputSchema],
  ])('a raw shape that is %s on its tool is listed as it is plain', async (_, change) => {
    const [plain, ours] = [Plain, compiled()].map(Server => {
      const server = new Server(INFO);
      change(server.registerTool('tool', { inputSchema: { a: z.string() }, outputSchema: { a: z.string() } }, done));
      return server;
    });
    expect(await listTools(ours)).toEqual(await listTools(plain));
  });

  test('an edit of a raw shape after its registration shows as on the plain SDK, however often its fields have come', async () => {
    const [Server, a] = [compiled(), z.string()];
    const answers = Class => {
      const [listed, called] = [{ a }, { a }];
      const server = serverWith(Class, { inputSchema: listed });
      server.registerTool('called', { inputSchema: called }, done);
      listed.b = called.b = z.int();
      return converseInMemory(server, [['tools/call', { name: 'called', arguments: { a: '' } }], LIST]);
    };
    for (let count = 0; count < 6; count++) expect(await answers(Server)).toEqual(await answers(Plain));
  });

  test('a raw shape that the SDK refuses is refused at registration', () => {
    expect(() => serverWith(compiled(), { inputSchema: { a: z.string(), b: z3.string() } })).toThrow(/Zod/);
  });

  test('metadata with a getter is read on each list', async () => {
    const Server = compiled();
    let title;
    const inputSchema = z.object({
      a: z.string().meta({
        get title() {
          return title;
        },
      }),
    });
    for (title of ['a', 'a', 'b'])
      expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.properties.a.title).toBe(title);
  });

  test('the table answers by fingerprint, and nothing is remembered under a key that the build found ambiguous', async () => {
    const { field, conversions } = counted();
    const inputSchema = z.object({ field });
    const id = `${Plain.prototype.toolInputSchemaJson ? 'v2' : 'v1'}:input`;
    const key = rowKey(id, fingerprint(inputSchema, { id }).text);
    const generated = { type: 'object', title: 'From the table' };
    const [tool] = await listTools(
      serverWith(compiled({ schemas: [[() => ({ ...generated }), key]] }), { inputSchema }),
    );
    expect([tool.inputSchema, conversions.length]).toEqual([generated, 0]);

    const Server = compiled({ schemas: [[null, key]] });
    await listTools(serverWith(Server, { inputSchema }));
    const first = conversions.length;
    await listTools(serverWith(Server, { inputSchema }));
    expect(conversions).toHaveLength(2 * first);
  });

  test('user code sees only its own schemas', () => {
    const schema = z.object({});
    const tool = new (compiled())(INFO).registerTool('tool', { inputSchema: schema, outputSchema: schema }, done);
    expect(tool.inputSchema).toBe(schema);
    expect(tool.outputSchema).toBe(schema);
  });

  test('a transport that edits the list gets a copy', async () => {
    const server = serverWith(compiled(), { inputSchema: z.object({ a: z.string() }) });
    const [near, far] = InMemoryTransport.createLinkedPair();
    const send = far.send.bind(far);
    far.send = message => (delete message.result.tools[0].inputSchema.$schema, send(message));
    await server.connect(far);
    const response = await new Promise(resolve => {
      near.onmessage = resolve;
      void near.send({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
    });
    expect(Object.keys(response.result.tools[0].inputSchema)).not.toContain('$schema');
  });

  test.each(['before', 'after'])('precompile works %s the tools are registered', async when => {
    const { precompile } = runtime();
    const { field, conversions } = counted();
    const config = { inputSchema: z.object({ field }), description: 'A tool' };
    const expected = await converseInMemory(serverWith(Plain, config), [LIST]);
    const make = () => {
      if (when === 'after') return precompile(serverWith(Plain, config));
      const server = precompile(precompile(new Plain(INFO, { capabilities: { tools: {} } })));
      server.registerTool('tool', config, done);
      return server;
    };
    const servers = [make(), make(), make()];
    await listTools(make());
    conversions.length = 0;
    for (const server of servers) expect(await converseInMemory(server, [LIST])).toEqual(expected);
    expect(conversions).toHaveLength(0);
  });

  test('precompile keeps the edits of a wrapper that was there first', async () => {
    const server = serverWith(Plain, { inputSchema: z.object({ a: z.string() }) });
    const list = server.server._requestHandlers.get('tools/list');
    server.server._requestHandlers.set('tools/list', async (...args) => {
      const result = await list(...args);
      for (const tool of result.tools) delete tool.inputSchema.$schema;
      return result;
    });
    const [tool] = await listTools(runtime().precompile(server));
    expect(tool.inputSchema).toEqual({ type: 'object', properties: { a: { type: 'string' } }, required: ['a'] });
  });

  describe('precompile gives the same lists as plain through', () => {
    const replace = (server, method, make) => {
      const handlers = server.server._requestHandlers;
      handlers.set(method, make(handlers.get(method)));
    };
    const ownList = server => () => ({
      tools: Object.entries(server._registeredTools).map(([name, { inputSchema }]) => ({
        name,
        inputSchema: inputSchema ? { ...z.toJSONSchema(inputSchema), title: name } : { type: 'object' },
      })),
    });
    const remembering =
      (list, result) =>
      async (...args) =>
        (result ??= await list(...args));
    const counting =
      (list, calls = 0) =>
      async (...args) => ({ _meta: { calls: ++calls }, ...(await list(...args)) });
    const hiding =
      server =>
      list =>
      (...args) => {
        const { hidden, ...visible } = server._registeredTools;
        server._registeredTools = visible;
        const result = list(...args);
        server._registeredTools = { ...visible, hidden };
        return result;
      };
    const ownPrompts = server => () => ({
      prompts: Object.entries(server._registeredPrompts).map(([name, { argsSchema }]) => ({
        name,
        description: Object.keys(argsSchema.def.shape).join(),
      })),
    });
    const shape = { a: z.string() };
    const register = server => {
      server.registerTool('tool', { inputSchema: z.object(shape) }, done);
      server.registerTool('hidden', { inputSchema: z.object(shape) }, done);
      server.registerPrompt('prompt', { argsSchema: shape }, () => ({ messages: [] }));
      return server;
    };
    const REQUESTS = [LIST, LIST, ['prompts/list']];

    test.each([
      ['a handler that converts by itself', server => replace(server, 'tools/list', () => ownList(server))],
      ['a wrapper that remembers', server => replace(server, 'tools/list', list => remembering(list))],
      ['a wrapper that counts its calls', server => replace(server, 'tools/list', list => counting(list))],
      ['a wrapper that swaps the registry', server => replace(server, 'tools/list', hiding(server))],
      ['a prompt handler that reads schemas', server => replace(server, 'prompts/list', () => ownPrompts(server))],
    ])('%s', async (_, patch) => {
      const [plain, adopted] = [register(new Plain(INFO)), register(new Plain(INFO))];
      for (const server of [plain, adopted]) patch(server);
      runtime().precompile(adopted);
      expect(await converseInMemory(adopted, REQUESTS)).toEqual(await converseInMemory(plain, REQUESTS));
    });

    test("a framework's subclass that installs its own handler", async () => {
      class Framework extends Plain {
        setToolRequestHandlers() {
          if (this._toolHandlersInitialized) return;
          super.setToolRequestHandlers();
          const method = this.toolInputSchemaJson ? 'tools/list' : ListToolsRequestSchema;
          this.server.setRequestHandler(method, ownList(this));
        }
      }
      expect(await converseInMemory(register(runtime().precompile(new Framework(INFO))), REQUESTS)).toEqual(
        await converseInMemory(register(new Framework(INFO)), REQUESTS),
      );
    });
  });

  test('instanceof works in both directions, and for subclasses', () => {
    const Server = compiled();
    class Own extends Server {}
    expect([
      new Server(INFO) instanceof Plain,
      new Plain(INFO) instanceof Server,
      new Own(INFO) instanceof Own,
    ]).toEqual([true, true, true]);
    expect(new Server(INFO) instanceof Own).toBe(false);
  });

  test('onMiss warns once per tool, or throws, and MCP_AOT overrides it', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const Server = compiled({ onMiss: 'warn' });
    for (const text of ['a', 'b'])
      await listTools(serverWith(Server, { inputSchema: { a: z.string().describe(text) } }));
    expect(warn.mock.calls).toEqual([[expect.stringContaining('tool is converted at run time')]]);
    vi.stubEnv('MCP_AOT', 'throw');
    await expect(listTools(serverWith(compiled(), { inputSchema: { a: z.string() } }))).rejects.toThrow(
      'converted at run time',
    );
    vi.stubEnv('MCP_AOT', 'off');
    expect(compiled({ onMiss: 'throw' })).toBe(Plain);
  });

  describe('batch caps', () => {
    const CAPS = { batchLimit: 2, batchTools: [['tool', ['calls']]] };
    const refusal = (limit, received) => ({
      code: 'INVALID_INPUT',
      message: expect.any(String),
      retryable: false,
      limit,
      received,
    });

    test.each(['class', 'precompile', 'off'])('are listed and enforced before any item is validated: %s', async how => {
      if (how === 'off') vi.stubEnv('MCP_AOT', 'off');
      const validate = vi.fn(() => true);
      const config = { description: 'Runs.', inputSchema: z.object({ calls: z.array(z.string().refine(validate)) }) };
      const make = () =>
        how === 'precompile' ? runtime(CAPS).precompile(serverWith(Plain, config)) : serverWith(compiled(CAPS), config);
      const [tool] = await listTools(make());
      expect(tool.inputSchema.properties.calls.maxItems).toBe(2);
      expect(tool.description).toBe('Runs. At most 2 items in "calls" per call.');

      const result = await callTool(make(), 'tool', { calls: ['a', 'b', 'c'] });
      expect(result).toMatchObject({ isError: true, structuredContent: refusal(2, 3) });
      expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
      expect(validate).not.toHaveBeenCalled();
      expect((await callTool(make(), 'tool', { calls: ['a', 'b'] })).isError).toBeUndefined();
    });

    test('hold for an array that preprocess makes, with no structured content beside an output schema', async () => {
      const inputSchema = z.object({ calls: z.preprocess(text => text.split(' '), z.array(z.string())) });
      const result = await callTool(serverWith(compiled(CAPS), { inputSchema, outputSchema: z.object({}) }), 'tool', {
        calls: 'a b c',
      });
      expect(JSON.parse(result.content[0].text)).toEqual(refusal(2, 3));
      expect(result.structuredContent).toBeUndefined();
    });

    test('hold under a transform of the root that moves the array', async () => {
      const calls = z.preprocess(text => text.split(' '), z.array(z.string()));
      const inputSchema = z.object({ calls }).transform(input => ({ moved: input.calls }));
      const result = await callTool(serverWith(compiled(CAPS), { inputSchema }), 'tool', { calls: 'a b c' });
      expect(result.structuredContent).toEqual(refusal(2, 3));
    });

    test.each(['class', 'precompile'])('follow a tool that is renamed: %s', async how => {
      const make = () => {
        const server = serverWith(how === 'class' ? compiled(CAPS) : Plain, {
          inputSchema: { calls: z.array(z.string()) },
        });
        runtime(CAPS).precompile(server)._registeredTools.tool.update({ name: 'renamed' });
        return server;
      };
      expect((await listTools(make()))[0].inputSchema.properties.calls.maxItems).toBe(2);
      expect((await callTool(make(), 'renamed', { calls: ['a', 'b', 'c'] })).structuredContent).toEqual(refusal(2, 3));
    });

    test('yield to a lower max, also in a nullable', async () => {
      const config = { inputSchema: z.object({ calls: z.array(z.string()).max(1).nullable() }) };
      expect(
        (await callTool(serverWith(compiled(CAPS), config), 'tool', { calls: ['a', 'b'] })).structuredContent,
      ).toEqual(refusal(1, 2));
    });
  });
});

test.each([
  ['first', calls => ({ calls, other: calls })],
  ['second', calls => ({ other: calls, calls })],
])('a zod 3 sibling does not inherit the cap of an array that it shares: capped field %s', async (_, shape) => {
  const Server = runtime({ batchTools: [['tool', ['calls']]] }).serverClass(V1);
  const [{ inputSchema }] = await listTools(serverWith(Server, { inputSchema: shape(z3.array(z3.string())) }));
  const array = { type: 'array', items: { type: 'string' } };
  expect(inputSchema.properties).toEqual({ calls: { ...array, maxItems: 100 }, other: array });
});

test('a zod 3 lazy schema is asked again on each list', async () => {
  const Server = runtime().serverClass(V1);
  let names;
  const inputSchema = { name: z3.lazy(() => z3.enum(names)) };
  for (names of [['a'], ['a'], ['a'], ['b']]) {
    expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.properties.name.enum).toEqual(names);
  }
});

test('v2 middleware that edits the list gets a copy', async () => {
  const server = serverWith(runtime().serverClass(V2), { inputSchema: z.object({}) });
  server.server.use('tools/list', async (request, context, next) => {
    const result = await next(request, context);
    result.tools[0].inputSchema.title = 'Edited';
    return result;
  });
  expect((await listTools(server))[0].inputSchema.title).toBe('Edited');
});

test("v2 still warns of a bad header that the build has not seen, through the server's logger", async () => {
  const logger = { warn: vi.fn() };
  const inputSchema = z.object({ a: z.number().meta({ 'x-mcp-header': 'A' }) });
  await listTools(serverWith(runtime().serverClass(V2), { inputSchema }, { logger }));
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining("tool 'tool' carries an invalid x-mcp-header")]]);
});

test('onMiss "throw" still gives the SDK the JSON with which it checks the headers of a call', () => {
  const inputSchema = z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) });
  const server = serverWith(runtime({ onMiss: 'throw' }).serverClass(V2), { inputSchema });
  expect(server.toolInputSchemaJson('tool')).toEqual(serverWith(V2, { inputSchema }).toolInputSchemaJson('tool'));
});

test('a hand-written Standard Schema, and a zod schema with a wrapped converter, are asked on each list', async () => {
  const Server = runtime().serverClass(V2);
  let title;
  const input = () => ({ type: 'object', title });
  const wrapped = z.object({});
  wrapped['~standard'].jsonSchema.input = input;
  for (const inputSchema of [wrapped, { '~standard': { vendor: 'own', validate: () => ({}), jsonSchema: { input } } }])
    for (title of ['a', 'b'])
      expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.title).toBe(title);
});

describe.each([
  ['v1', V1],
  ['v1, oldest', V1Oldest],
])("%s: the SDK's Ajv", (_, Plain) => {
  const Server = runtime().serverClass(Plain);
  const validatorOf = server => server.server._jsonSchemaValidator;

  /** The test's client answers every form with `{ confirm: true }`. */
  async function elicit(server, type) {
    const requestedSchema = { $id: 'form', type: 'object', properties: { confirm: { type } } };
    server.registerTool('ask', {}, async () => ({
      content: [
        { type: 'text', text: JSON.stringify(await server.server.elicitInput({ message: '', requestedSchema })) },
      ],
    }));
    return (await callTool(server, 'ask', {})).content[0].text;
  }

  test('is built at the first elicitation, once for each server, and judges as before', async () => {
    const plain = [await elicit(new Plain(INFO), 'boolean'), await elicit(new Plain(INFO), 'string')];
    expect(plain).toEqual([expect.stringContaining('accept'), expect.stringContaining('must be string')]);
    const builds = vi.spyOn(Object.getPrototypeOf(validatorOf(new Plain(INFO))._ajv), '_addVocabularies');
    const [first, second] = [serverWith(Server, {}), serverWith(Server, {}, { instructions: 'Ask.' })];
    await listTools(first);
    expect(builds).not.toHaveBeenCalled();
    expect([await elicit(first, 'boolean'), await elicit(second, 'string')]).toEqual(plain);
    expect(validatorOf(first)._ajv).not.toBe(validatorOf(second)._ajv);
    expect(builds).toHaveBeenCalledTimes(2);
  });

  test("yields to the user's validator, and leaves the options as they are", () => {
    const jsonSchemaValidator = { getValidator: () => {} };
    expect(validatorOf(new Server(INFO, { jsonSchemaValidator }))).toBe(jsonSchemaValidator);
    expect(validatorOf(new Server(INFO, Object.create({ jsonSchemaValidator })))).toBe(jsonSchemaValidator);
    const options = Object.freeze({ enforceStrictCapabilities: true });
    expect(new Server(INFO, options).server._options).toBe(options);
  });
});

describe('other libraries', () => {
  const word = toStandardJsonSchema(v.object({ word: v.string() }));
  const listedBy = async (Server, inputSchema) => (await listTools(serverWith(Server, { inputSchema })))[0].inputSchema;

  test('a Valibot schema is converted once if the build has vouched for its JSON, and otherwise each time', async () => {
    const text = JSON.stringify(await listedBy(V2, word));
    const input = vi.spyOn(word['~standard'].jsonSchema, 'input');
    for (const [steady, conversions] of [
      [[digest(text)], 1],
      [[], 5],
    ]) {
      const Server = runtime({ steady }).serverClass(V2);
      input.mockClear();
      for (let count = 0; count < 5; count++) expect(JSON.stringify(await listedBy(Server, word))).toBe(text);
      expect(input).toHaveBeenCalledTimes(conversions);
    }
  });

  test('an ArkType schema is converted once', async () => {
    const schema = type({ word: 'string', size: 'number = 1' });
    const Server = runtime().serverClass(V2);
    const first = await listedBy(Server, schema);
    const convert = vi.spyOn(Object.getPrototypeOf(schema), 'toJsonSchema');
    expect(await listedBy(Server, schema)).toEqual(first);
    expect(convert).not.toHaveBeenCalled();
    expect(await listedBy(V2, schema)).toEqual(first);
    expect(convert).toHaveBeenCalled();
  });

  test('fromJsonSchema is no miss', async () => {
    const json = { type: 'object', properties: { a: { type: 'string' } } };
    expect(await listedBy(runtime({ onMiss: 'throw' }).serverClass(V2), fromJsonSchema(json))).toEqual(json);
  });

  test.each([
    ['ArkType', read => type({ size: ['number', '=', read] })],
    ['Valibot', read => toStandardJsonSchema(v.object({ size: v.optional(v.number(), read) }))],
  ])('a varying default in %s is listed afresh', async (_, make) => {
    let size = 0;
    const inputSchema = make(() => size);
    const Server = runtime().serverClass(V2);
    for (size of [1, 1, 2])
      expect((await listTools(serverWith(Server, { inputSchema })))[0].inputSchema.properties.size.default).toBe(size);
  });
});

describe('direct converters', () => {
  test('parse a zod 3 field again only where a callback may change whether it is required', () => {
    const convert = runtime().converter('zodToJsonSchema', zodToJsonSchema);
    let [fallback, isAccepted] = ['long', true];
    const plain = z3
      .string()
      .min(2)
      .default(() => fallback);
    const schema = z3.object({
      plain,
      refined: z3
        .string()
        .default('a')
        .refine(() => isAccepted),
    });
    convert(schema);
    const parses = vi.spyOn(plain, 'isOptional');
    expect(convert(schema).required).toBeUndefined();
    expect(parses).not.toHaveBeenCalled();
    fallback = '';
    expect(convert(schema)).toEqual(zodToJsonSchema(schema));
    isAccepted = false;
    expect(convert(schema).required).toEqual(['plain', 'refined']);
  });

  test('give a fresh copy, per set of options', () => {
    const original = vi.fn(zodToJsonSchema);
    const convert = runtime().converter('zodToJsonSchema', original);
    const schema = z3.object({ a: z3.string() });
    convert(schema).properties.a.type = 'edited';
    expect(convert(schema)).toEqual(zodToJsonSchema(schema));
    expect(convert(schema, 'Named')).toEqual(zodToJsonSchema(schema, 'Named'));
    expect(original).toHaveBeenCalledTimes(2);
  });

  test('run options that hold a function each time, and keep a date a date', () => {
    const { precompiled, converter } = runtime();
    const schema = z.object({});
    for (const title of ['a', 'b']) {
      expect(
        precompiled(z.toJSONSchema)(schema, { override: ({ jsonSchema }) => (jsonSchema.title = title) }).title,
      ).toBe(title);
    }
    expect(converter('zodToJsonSchema', zodToJsonSchema)(z3.date().default(new Date(0))).default).toEqual(new Date(0));
  });

  test("give zod 4's JSON the hidden Standard Schema that zod gives it", () => {
    const convert = runtime().precompiled(z.toJSONSchema);
    const schema = z.object({ a: z.string().default('a') });
    const [plain, ours] = [z.toJSONSchema(schema), convert(schema)].map(json => {
      const { value, ...attributes } = Object.getOwnPropertyDescriptor(json, '~standard');
      const { input, output } = value.jsonSchema;
      return [attributes, Object.keys(value), value.validate({}), input({ target: 'draft-07' }), output()];
    });
    expect(ours).toEqual(plain);
  });

  test('leave alone what is not zod', () => {
    const other = { toJSONSchema: () => 'own' };
    expect(runtime().precompiled(other)).toBe(other);
  });
});

test('the memos stay bounded when every schema is new', async () => {
  const Server = runtime().serverClass(V2);
  const field = z.string();
  const heapAfter = async (from, to) => {
    for (let n = from; n < to; n++)
      await listTools(serverWith(Server, { inputSchema: z.object({ field }).describe(`${n} `.repeat(1000)) }));
    await collectGarbage();
    return process.memoryUsage().heapUsed;
  };
  const settled = await heapAfter(0, 500);
  // Keeping these would take over 20 MB.
  expect((await heapAfter(500, 2500)) - settled).toBeLessThan(3 * 2 ** 20);
});

describe('an SDK that is not as expected', () => {
  class Changed extends V2 {}
  Changed.prototype.validateToolInput = undefined;

  test('is left alone, with one warning', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const { serverClass, precompile } = runtime();
    expect(serverClass(Changed)).toBe(Changed);
    expect(await listTools(precompile(serverWith(Changed, { inputSchema: z.object({}) })))).toHaveLength(1);
    expect(warn).toHaveBeenCalledOnce();
  });

  test('fails loudly where a batch cap is configured', () => {
    expect(() => runtime({ batchTools: [['tool', ['calls']]] }).serverClass(Changed)).toThrow(
      'batch caps cannot be enforced',
    );
  });

  test("may be a test's stub, which runs in silence", () => {
    const warn = vi.spyOn(console, 'warn');
    const { serverClass, precompile, inputRequired } = runtime({ batchTools: [['tool', ['calls']]] });
    const stub = { registerTool() {}, connect() {} };
    const Stub = vi.fn(function () {
      return stub;
    });
    expect(new (serverClass(Stub))()).toBe(stub);
    expect([precompile(stub), serverClass(undefined), inputRequired(undefined)]).toEqual([stub, undefined, undefined]);
    expect(warn).not.toHaveBeenCalled();
  });
});
