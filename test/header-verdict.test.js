import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { RULES } from '../src/compiler/4-check/rules/index.js';
import { Subject } from '../src/compiler/4-check/subject.js';
import { seed } from './support/seed.js';

const ERRORS = RULES.filter(({ name, level }) => name.startsWith('header-') && level === 'error');
const sometimes = (arbitrary, odds) => fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant({}), weight: odds });
const member = (key, value) => fc.tuple(key, value).map(([name, content]) => ({ [name]: content }));

const header = fc.oneof(
  { arbitrary: fc.constantFrom('A', 'a', 'B', 'C-1', "d'|~", 'E'), weight: 6 },
  { arbitrary: fc.constantFrom('', 'a b', 'é', 'a\n', 'a:', 1, null), weight: 1 },
);
const type = fc.constantFrom(
  'string',
  'string',
  'string',
  'integer',
  'boolean',
  'number',
  'object',
  'array',
  ['string', 'null'],
  ['string'],
  undefined,
);
const { schema } = fc.letrec(tie => {
  const inner = fc.oneof(
    { maxDepth: 2, depthIdentifier: 'schema' },
    fc.constant({ type: 'string' }),
    tie('schema'),
    tie('schema'),
  );
  const named = fc.dictionary(fc.constantFrom('a', 'b', 'x-mcp-header', 'items'), inner, {
    maxKeys: 2,
    noNullPrototype: true,
  });
  return {
    schema: fc
      .tuple(
        fc.record({ type }, { noNullPrototype: true }),
        sometimes(member(fc.constant('x-mcp-header'), header), 1),
        sometimes(member(fc.constant('properties'), named), 2),
        sometimes(
          member(
            fc.constantFrom(
              'items',
              'not',
              'if',
              'else',
              'contains',
              'additionalProperties',
              'propertyNames',
              'unevaluatedItems',
              'default',
              'const',
            ),
            inner,
          ),
          6,
        ),
        sometimes(
          member(
            fc.constantFrom('anyOf', 'oneOf', 'allOf', 'prefixItems', 'items', 'examples', 'enum'),
            fc.array(inner, { maxLength: 2 }),
          ),
          8,
        ),
        sometimes(member(fc.constantFrom('$defs', 'definitions', 'patternProperties', 'dependentSchemas'), named), 8),
      )
      .map(parts => Object.assign({}, ...parts)),
  };
});

test('we refuse exactly the tools that the v2 client drops', async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const roots = fc.sample(fc.record({ a: schema, b: sometimes(schema, 1) }), { seed, numRuns: 3000 });
  const tools = roots.map((properties, index) =>
    JSON.parse(JSON.stringify({ name: `tool${index}`, inputSchema: { type: 'object', properties } })),
  );
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools }));
    return server;
  });
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const fetch = (url, options) => handler.fetch(new Request(url, options));
  await client.connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch }));
  const kept = (await client.listTools()).tools.map(({ name }) => name);
  await client.close();

  const isAccepted = listing =>
    ERRORS.every(rule => rule.each(new Subject({ kind: 'tool', schemas: [], listing }, {})).length === 0);
  expect(tools.filter(isAccepted).map(({ name }) => name)).toEqual(kept);
  expect(Math.min(kept.length, tools.length - kept.length)).toBeGreaterThan(500);
});
