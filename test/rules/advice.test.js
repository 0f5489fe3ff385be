// Follows the advice of each rule that is about calls, and then calls the real server through the real client.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer as V1Server, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer as V2Server } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
import { createAjv } from '../../src/contract/ajv.js';

const REFUSED = Symbol('refused');
const DAY = new Date('2030-01-02');

async function connected(register, Server = V2Server) {
  const server = new Server({ name: 'advice', version: '1' });
  register(server);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'advice', version: '1' });
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}

/** The field as it is listed, and what the handler gets for each value. `undefined` leaves the field out. */
async function tried(field, values) {
  let received;
  const handler = ({ a }) => ((received = a), { content: [] });
  const Server = '_zod' in field ? V2Server : V1Server;
  const client = await connected(server => server.registerTool('t', { inputSchema: { a: field } }, handler), Server);
  const [{ inputSchema }] = (await client.listTools()).tools;
  const outcomes = [];
  for (const a of values) {
    const { isError } = await client.callTool({ name: 't', arguments: { a } });
    outcomes.push(isError ? REFUSED : received);
  }
  return { listed: JSON.stringify(inputSchema), outcomes };
}

const note = z.object({ pinned: z.boolean().default(false) });
const host = z.hostname();

test.each([
  // The rule, the field as advised, what must no longer be listed, and values with what the handler must get.
  [
    'schema-unconvertible',
    z.string().pipe(z.coerce.date()),
    'date-time',
    ['2030-01-02', DAY],
    ['2030-01-02T01:00+01:00', DAY],
    ['x', REFUSED],
  ],
  ['field-unsatisfiable', z3.coerce.date(), '"not"', ['2030-01-02', DAY]],
  ['field-unsatisfiable', z3.coerce.bigint(), '"not"', [7, 7n]],
  ['required-mismatch', z.int().catch(20).default(20), 'required', [undefined, 20], ['x', 20], [3, 3]],
  ['coerce-boolean', z.union([z.boolean(), z.stringbool()]), '"not"', ['false', false], [true, true]],
  ['default-in-partial', note.extend({ pinned: z.boolean() }).partial(), 'default', [{}, {}]],
  [
    'pattern-unportable',
    z.string().refine(text => host.safeParse(text).success),
    'pattern',
    ['a.b', 'a.b'],
    ['-', REFUSED],
  ],
  ['client-refuses', z.string().refine(text => URL.canParse(text)), 'format', ['a:b', 'a:b'], ['a', REFUSED]],
  ['client-refuses', z.object({}).catchall(z.int()), 'propertyNames', [{ x: 1 }, { x: 1 }], [{ x: '' }, REFUSED]],
  ['client-refuses', z.number().refine(level => [1, 2].includes(level)), 'enum', [1, 1], [3, REFUSED]],
  [
    'array-items',
    z3.array(z3.unknown()),
    '"array"}',
    [
      [1, null],
      [1, null],
    ],
  ],
  [
    'array-items',
    z.array(z.int()).length(2),
    'prefixItems',
    [
      [1, 2],
      [1, 2],
    ],
    [[1], REFUSED],
  ],
  ['schema-not', z3.string().nullable().optional(), '"not"', [null, null], [undefined, undefined], [1, REFUSED]],
  ['batch-uncapped', z.array(z.int()).max(1), '"not"', [[1], [1]], [[1, 2], REFUSED]],
])('%s, case %#', async (_, field, gone, ...pairs) => {
  const { listed, outcomes } = await tried(
    field,
    pairs.map(([value]) => value),
  );
  expect(listed).not.toContain(gone);
  expect(outcomes).toEqual(pairs.map(([, outcome]) => outcome));
});

async function result(outputSchema, returned) {
  const client = await connected(server =>
    server.registerTool('t', { outputSchema }, () => ({ content: [], ...returned })),
  );
  await client.listTools();
  return client.callTool({ name: 't' }).then(
    ({ isError, structuredContent }) => isError ?? structuredContent,
    () => REFUSED,
  );
}

test('an output date needs both the schema and .toISOString()', async () => {
  const schema = z.object({ at: z.iso.datetime() });
  expect(await result(schema, { structuredContent: { at: DAY } })).toBe(true);
  expect(await result(schema, { structuredContent: { at: DAY.toISOString() } })).toEqual({ at: DAY.toISOString() });
});

test('output-default and output-mismatch', async () => {
  const [filled, optional] = [z.int().default(0), z.int().optional()].map(a => z.object({ a }));
  expect(await result(filled, { structuredContent: {} })).toBe(REFUSED);
  expect(await result(optional, { structuredContent: {} })).toEqual({});
  expect(await result(filled, { isError: true, structuredContent: { reason: '' } })).toBe(REFUSED);
  expect(await result(filled, { isError: true })).toBe(true);
});

test('prompt-argument, required-mismatch and metadata-lost on a prompt of SDK v1', async () => {
  const argsSchema = {
    days: z.coerce.number(),
    all: z.stringbool(),
    tone: z.string().default('dry').optional().describe('Tone'),
  };
  const reply = args => ({ description: JSON.stringify(args), messages: [] });
  const client = await connected(server => server.registerPrompt('p', { argsSchema }, reply), V1Server);
  expect((await client.listPrompts()).prompts[0].arguments[2]).toEqual({
    name: 'tone',
    description: 'Tone',
    required: false,
  });
  const { description } = await client.getPrompt({ name: 'p', arguments: { days: '3', all: 'false' } });
  expect(JSON.parse(description)).toEqual({ days: 3, all: false, tone: 'dry' });
});

test.each([
  [['notes://note/{id}'], 'notes://note/1', false],
  [[{ template: 'notes://note/{id}' }], 'notes://note/1', true],
  [[{ template: 'notes://all{?page}' }], 'notes://all', false],
  [[{ template: 'notes://all{?page}' }, 'notes://all'], 'notes://all', true],
])('resource-uri: with %j, a read of %s is found: %s', async (uris, uri, isFound) => {
  const given = uris.map(one => (one.template ? new ResourceTemplate(one.template, { list: undefined }) : one));
  const add = server =>
    given.forEach((one, at) => server.registerResource(`r${at}`, one, {}, () => ({ contents: [] })));
  const client = await connected(add, V1Server);
  expect(await client.readResource({ uri }).then(Boolean, () => false)).toBe(isFound);
});

test.each([
  ['jsonSchema2019-09', false, target => zodToJsonSchema(z3.number().positive(), { target })],
  ['jsonSchema7', true, target => zodToJsonSchema(z3.number().positive(), { target })],
  ['openapi-3.0', false, target => z.toJSONSchema(z.number().positive(), { target })],
  ['draft-2020-12', true, target => z.toJSONSchema(z.number().positive(), { target })],
])('schema-invalid: the target %s gives valid bounds: %s', (target, isValid, convert) => {
  expect(createAjv('2020-12').validateSchema({ ...convert(target), $schema: undefined })).toBe(isValid);
});
