import { InMemoryTransport } from '@modelcontextprotocol/client';
import { McpServer as V1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { fromJsonSchema, McpServer as V2, requireScopes } from '@modelcontextprotocol/server';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import { McpServer as V1Oldest } from 'sdk-v1-oldest/server/mcp.js';
import { McpServer as V2Oldest } from 'sdk-v2-oldest';
import * as v from 'valibot';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z4 from 'zod';
import * as z3 from 'zod/v3';
import { speltBy } from '../../src/runtime/arguments/spelt.ts';
import { listTools } from '../support/client.js';
import { runtime } from '../support/runtime.js';

const REPAIR = { repair: true };
const REFUSE = { unknown: 'refuse' };

function serverWith(Server, inputSchema, { options, config } = {}) {
  const server = new Server({ name: 'test', version: '1' }, options);
  server.registerTool('tool', { inputSchema, ...config }, got => ({ content: [], _meta: { got: inputSchema && got } }));
  return server;
}

/** What the handler got, or else the text of the refusal. */
async function outcome(server, args) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  const { result } = await new Promise(resolve => {
    near.onmessage = resolve;
    void near.send({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'tool', arguments: args } });
  });
  await server.close();
  return result.isError ? result.content[0].text : result._meta.got;
}

function caller(Plain, settings) {
  const Server = runtime(settings).serverClass(Plain);
  const call = (schema, args, more) => outcome(serverWith(Server, schema, more), args);
  const isAsPlain = async (schema, args, more) =>
    expect(await call(schema, args, more)).toEqual(await outcome(serverWith(Plain, schema, more), args));
  return { Server, call, isAsPlain };
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['330', 330],
  [' -1.50 ', -1.5],
  ['1e3', 1000],
  ['0.0', 0],
  ['0.0000001', 1e-7],
  ['9007199254740991', Number.MAX_SAFE_INTEGER],
  ['{"id": "12345678901234567890", "a\\"": [1]}', { id: '12345678901234567890', 'a"': [1] }],
  ...['', ' ', '007', '0x10', '1,000', 'NaN', 'True', "['a']", '9007199254740993', '[12345678901234567890]']
    .concat(['1e999', '1e-999', '0.12345678901234567890123', '{"a":1,"a":2}', '{"a":null,"a":true}'])
    .map(text => [text, undefined]),
])('%j spells %j', (text, value) => expect(speltBy(text)).toEqual(value));

describe.each([
  ['v1, zod 3', V1, z3],
  ['v1, zod 4', V1, z4],
  ['v1 oldest, zod 3', V1Oldest, z3],
  ['v2', V2, z4],
  ['v2 oldest', V2Oldest, z4],
])('%s', (_, Plain, z) => {
  const branches = [
    z.object({ kind: z.literal('a'), id: z.number() }),
    z.object({ kind: z.literal('b'), id: z.string(), n: z.number() }),
  ];

  test('repair mends a field that came in the wrong form', async () => {
    const { call } = caller(Plain, REPAIR);
    for (const [field, sent, meant] of [
      [z.number().int(), '330', 330],
      [z.boolean(), 'false', false],
      [z.literal(2), '2', 2],
      [z.enum(['open']), '"open"', 'open'],
      [z.number().nullable(), 'null', null],
      [z.number().optional(), null, undefined],
      [z.number().optional(), 'null', undefined],
      [z.number().default(10), null, 10],
      [z.coerce.number().min(1).optional(), null, undefined],
      [z.array(z.number()).max(2), '[1, "2"]', [1, 2]],
      [z.object({ id: z.string(), n: z.number().optional() }), '{"id":"7","n":null}', { id: '7' }],
      [z.record(z.string(), z.tuple([z.boolean()])), { a: ['true'] }, { a: [true] }],
      [z.union([z.number(), z.boolean()]), 'true', true],
      [z.union(branches), { kind: 'b', id: '1', n: '2' }, { kind: 'b', id: '1', n: 2 }],
      [z.array(z.union([z.null(), z.union(branches)])), [{ kind: 'a', id: '1' }], [{ kind: 'a', id: 1 }]],
      [z.discriminatedUnion('kind', branches), '{"kind":"a","id":"1"}', { kind: 'a', id: 1 }],
      [z.number().refine(async n => n > 1), '2', 2],
      [z.number().transform(n => n + 1), '2', 3],
    ]) {
      expect(await call({ field, word: z.string() }, { field: sent, word: '1' })).toEqual({ field: meant, word: '1' });
    }
  });

  test('repair leaves the first error where it would lose or invent something, and a valid call as it is', async () => {
    const { isAsPlain } = caller(Plain, REPAIR);
    const deep = Array.from({ length: 5 });
    for (const [field, sent] of [
      [z.number(), ''],
      [z.number(), 'many'],
      [z.number(), '9007199254740993'],
      [z.number().max(5), '6'],
      [z.number(), null],
      [z.string(), 330],
      [z.string().max(3), '"abc"'],
      [z.string().min(5).optional(), 'null'],
      [z.coerce.number(), 'null'],
      [z.coerce.number(), '[]'],
      [z.coerce.date(), 'null'],
      [z.array(z.number().optional()), [null]],
      [z.any().refine(value => value !== null), null],
      [z.any().refine(value => typeof value !== 'string'), '1'],
      [z.number().refine(() => JSON.parse('{')), '1'],
      [deep.reduce(inner => z.array(inner), z.number()), deep.reduce(inner => JSON.stringify([inner]), 1)],
      [z.union([z.string(), z.number()]), '330'],
      [z.string().nullish(), null],
    ]) {
      await isAsPlain({ field }, { field: sent });
    }
    await isAsPlain({ field: z.number() }, undefined);
  });

  test('a valid call is validated once, and the list is as before', async () => {
    const { Server, call } = caller(Plain, { ...REPAIR, ...REFUSE });
    const check = vi.fn(() => true);
    const shape = { n: z.number().refine(check) };
    await call(shape, { n: 1 });
    expect(check).toHaveBeenCalledTimes(1);
    expect(await listTools(serverWith(Server, shape))).toEqual(await listTools(serverWith(Plain, shape)));
  });

  test("repair edits no object of the request's, and __proto__ stays a plain key", async () => {
    const { call } = caller(Plain, REPAIR);
    const sent = { inner: Object.freeze({ n: '1' }) };
    expect(await call({ inner: z.object({ n: z.number() }) }, sent)).toEqual({ inner: { n: 1 } });

    let seen;
    const inner = z.preprocess(value => (seen = value), z.object({ n: z.number() }));
    await call({ inner }, { inner: '{"__proto__":{"isAdmin":true},"n":"1"}' });
    expect(Object.entries(seen)).toEqual([
      ['__proto__', { isAdmin: true }],
      ['n', 1],
    ]);
    expect(seen.isAdmin).toBeUndefined();
  });

  test('batch caps hold for what is repaired, and no item of an oversized batch is validated', async () => {
    const { call } = caller(Plain, { ...REPAIR, batchLimit: 2, batchTools: [['tool', ['calls']]] });
    const check = vi.fn(() => true);
    const shape = { calls: z.array(z.number().refine(check)) };
    for (const calls of [[1, 2, '3'], '[1,2,3]', '"[1,2,3]"'])
      expect(await call(shape, { calls })).toContain('INVALID_INPUT');
    expect(check).not.toHaveBeenCalled();
    expect(await call(shape, { calls: '"[1,2]"' })).toEqual({ calls: [1, 2] });
  });

  test.runIf(Plain === V1 || Plain === V2)("the SDK's size limit holds before and after a repair", async () => {
    const { isAsPlain } = caller(Plain, REPAIR);
    const check = vi.fn(() => true);
    for (const ids of ['[1,2,3,4]', [1, 2, 3, '4']])
      await isAsPlain({ ids: z.array(z.number().refine(check)) }, { ids }, { options: { maxToolInputElements: 4 } });
    expect(check).not.toHaveBeenCalled();
  });

  test('a name that would be dropped is refused, with the nearest field', async () => {
    const { call } = caller(Plain, REFUSE);
    const root = z.object({ filters: z.string(), pageSize: z.number().optional() });
    for (const schema of [
      root.shape,
      root,
      root.refine(() => true),
      root.transform(({ filters }) => ({ query: filters })),
      root.pipe(z.any()),
      root.brand('a').readonly().optional(),
      z.lazy(() => root),
      z.union([root, branches[0]]),
      z.intersection(root.pick({ filters: true }), root.pick({ pageSize: true })),
    ]) {
      expect(await call(schema, { filter: 'a', page_size: 1 })).toBe(
        'Input validation error: Invalid arguments for tool tool: Unknown argument "filter". Did you mean "filters"? Unknown argument "page_size". Did you mean "pageSize"?',
      );
      expect(await call(schema, { filters: 'a' })).toBeTypeOf('object');
    }
    expect(await call(root, { filters: 'a', toString: 1 })).toMatch(
      /"toString". The tool takes "filters", "pageSize".$/,
    );
    for (const schema of [undefined, {}]) expect(await call(schema, { a: 1 })).toContain('takes no arguments');
    expect(await call(z.discriminatedUnion('kind', branches), { kind: 'a', id: 1, n: 2 })).toContain('"n" does not go');
    const flood = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`${index}`.repeat(500), 1]));
    expect((await call(root, flood)).length).toBeLessThan(1500);
  });

  test('a name that the schema keeps, reads or refuses itself is left to it', async () => {
    const { isAsPlain } = caller(Plain, REFUSE);
    const root = z.object({ filters: z.string().optional() });
    for (const schema of [
      root.passthrough(),
      root.strict(),
      root.catchall(z.string()),
      root.passthrough().transform(({ filter }) => ({ filters: filter })),
      z.preprocess(({ filter }) => ({ filters: filter }), root),
      z.record(z.string(), z.string()),
      z.union([root.passthrough(), branches[0]]),
      z.object({ filter: z.string().transform(() => undefined) }),
    ]) {
      await isAsPlain(schema, { filter: 'a' });
    }
  });

  test('both work together, through precompile, and under MCP_AOT=off', async () => {
    vi.stubEnv('MCP_AOT', 'off');
    const shape = { size: z.number(), word: z.string().optional() };
    const call = args => outcome(runtime({ ...REPAIR, ...REFUSE }).precompile(serverWith(Plain, shape)), args);
    expect(await call({ size: '1', word: null })).toEqual({ size: 1 });
    expect(await call({ size: '1', words: null })).toContain('Did you mean "word"?');
  });
});

describe('SDK v2', () => {
  const { call, isAsPlain } = caller(V2, { ...REPAIR, ...REFUSE });

  test('a repair never changes what an Mcp-Param header would hold', async () => {
    const tenant = z4.int().meta({ 'x-mcp-header': 'Tenant' }).optional();
    const shape = { tenant, target: z4.object({ region: z4.string().meta({ 'x-mcp-header': 'Region' }) }).optional() };
    expect(await call(shape, { tenant: '7', target: null })).toEqual({ tenant: 7 });
    expect(await call(shape, { tenant: null })).toEqual({});
    for (const args of [{ tenant: '7e0' }, { tenant: ' 7' }, { tenant: 'null' }, { target: '{"region":"eu"}' }])
      await isAsPlain(shape, args);
  });

  test('a call that a scope challenge has judged is not repaired', async () => {
    await isAsPlain({ force: z4.boolean() }, { force: 'true' }, { config: { scopeChallenge: requireScopes('a') } });
  });

  test('Valibot and ArkType schemas are repaired, and refuse only what they would drop', async () => {
    const entries = { size: v.number(), tags: v.optional(v.array(v.number())) };
    const [valibot, ark] = [toStandardJsonSchema(v.object(entries)), type({ size: 'number', 'tags?': 'number[]' })];
    for (const schema of [valibot, ark]) {
      expect(await call(schema, { size: '1', tags: '["2"]' })).toEqual({ size: 1, tags: [2] });
      expect(await call(schema, { size: 1, tags: null })).toEqual({ size: 1 });
    }
    for (const schema of [valibot, ark.onUndeclaredKey('delete')])
      expect(await call(schema, { size: 1, tag: [] })).toContain('Did you mean "tags"?');
    const json = fromJsonSchema({ type: 'object', properties: { size: { type: 'number' } } });
    for (const schema of [toStandardJsonSchema(v.looseObject(entries)), ark, json])
      await isAsPlain(schema, { size: 1, tag: [] });
    await isAsPlain(json, { size: '1' });
  });
});
