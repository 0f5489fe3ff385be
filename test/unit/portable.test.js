import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { GoogleGenAI } from '@google/genai';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as zodOldest from 'zod-3.25/v4';
import * as zodOlder from 'zod-4.2';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as z3 from 'zod/v3';
import { rewritesOf, tokensSavedByCompact, withPortableLists } from '../../src/compiler/portable.js';
import { portable } from '../../src/runtime/portable/index.js';
import { DRAFT_7, samplesOf, schemas, validator, validators } from '../support/json-schemas.js';
import { seed } from '../support/seed.js';

const DEFAULT = rewritesOf({ portable: true });
const only = (...names) => rewritesOf({ portable: Object.fromEntries(names.map(name => [name, true])) });
const field = (schema, rewrites = DEFAULT, direction = 'input') =>
  portable({ type: 'object', properties: { a: schema } }, direction, rewrites).properties.a;
const converted = (schema, zod = z) => ({ ...zod.toJSONSchema(schema), $schema: undefined });

describe('on random schemas', () => {
  const KEEPING = ['dialect', 'inlineRefs', 'plainKeywords', 'compact'];

  function holds(names, compare) {
    let accepted = 0;
    fc.assert(
      fc.property(
        schemas,
        names,
        fc.constantFrom('input', 'output'),
        fc.nat(),
        (schema, chosen, direction, sampleSeed) => {
          const rewrites = only(...chosen);
          const text = JSON.stringify(schema);
          const result = portable(schema, direction, rewrites);
          expect(JSON.stringify(schema)).toBe(text);
          expect(JSON.stringify(portable(result, direction, rewrites))).toBe(JSON.stringify(result));
          expect(validators[result.$schema === DRAFT_7 ? 'draft7' : 'draft2020'].validateSchema(result)).toBe(true);
          const [before, after] = [validator(schema), validator(result)];
          const values = samplesOf(schema, sampleSeed, 60);
          accepted += values.filter(value => before(value)).length;
          expect(values.filter(value => !compare(before(value), after(value)))).toEqual([]);
        },
      ),
      { seed, numRuns: Number(process.env.PROGRAMS ?? 200) },
    );
    expect(accepted).toBeGreaterThan(2000);
  }

  test('the default rewrites keep each verdict, together and in any selection', () => {
    holds(fc.oneof(fc.constant(KEEPING), fc.subarray(KEEPING, { minLength: 1 })), (before, after) => before === after);
  });

  test('flattenRoot and openOutputs only widen', () => {
    const names = fc.subarray(KEEPING).map(chosen => [...chosen, 'flattenRoot', 'openOutputs']);
    holds(names, (before, after) => after || !before);
  });
});

describe('dialect', () => {
  test('moves the label, tuples and definitions, and the references into them', () => {
    const schema = {
      $schema: DRAFT_7,
      properties: {
        a: { items: [{ type: 'string' }] },
        b: { $ref: '#/properties/a/items/0' },
        c: { $ref: '#/definitions/c' },
      },
      definitions: { c: { dependencies: { x: ['y'] } } },
    };
    expect(portable(schema, 'input', only('dialect'))).toEqual({
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      properties: {
        a: { prefixItems: [{ type: 'string' }], items: {} },
        b: { $ref: '#/properties/a/prefixItems/0' },
        c: { $ref: '#/$defs/c' },
      },
      $defs: { c: { dependentRequired: { x: ['y'] } } },
    });
  });

  test.each([
    ['a closed tuple', z.tuple([z.string(), z.number()]), ['a', 1], ['a', 1, 2]],
    ['a tuple with a rest', z.tuple([z.string()], z.number()), ['a', 1, 2], ['a', 1, 'b']],
  ])("lets the v1 client's draft 7 validator accept a result with %s", (_, tuple, right, wrong) => {
    for (const target of ['draft-7', 'draft-2020-12']) {
      const result = portable(z.toJSONSchema(z.object({ a: tuple }), { target }), 'output', DEFAULT);
      expect(validator(result, 'draft7')({ a: right })).toBe(true);
      expect([right, wrong].map(a => validator(result)({ a }))).toEqual([true, false]);
    }
  });
});

test('a mixed tuple keeps the types of its members in `items`', () => {
  const schema = z.toJSONSchema(z.object({ a: z.tuple([z.string(), z.number(), z.string()]) }));
  expect(portable(schema, 'input', DEFAULT).properties.a.items).toEqual({
    anyOf: [{ type: 'string' }, { type: 'number' }],
  });
});

test("a nullable field's description reaches Gemini through its real client", async ({ onTestFinished }) => {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await json(request));
    response.setHeader('content-type', 'application/json').end('{}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const { $schema: _, ...schema } = z.toJSONSchema(
    z.object({ note: z.string().nullable().describe('A note'), tags: z.array(z.string()).nullable().describe('Tags') }),
  );
  const client = new GoogleGenAI({
    apiKey: 'fake',
    httpOptions: { baseUrl: `http://127.0.0.1:${server.address().port}` },
  });
  const tools = [{ functionDeclarations: [{ name: 'add', parameters: portable(schema, 'input', DEFAULT) }] }];
  await client.models.generateContent({ model: 'any', contents: 'Hello', config: { tools } });
  expect(bodies[0].tools[0].functionDeclarations[0].parameters.properties).toMatchObject({
    note: { nullable: true, description: 'A note' },
    tags: { nullable: true, description: 'Tags' },
  });
});

describe('inlineRefs', () => {
  test("inlines zod 3's references to siblings, and zod 4's to definitions", () => {
    const point = z3.object({ x: z3.number() });
    const old = portable(zodToJsonSchema(z3.object({ from: point, to: point })), 'input', DEFAULT);
    expect(old.properties.to).toEqual(old.properties.from);
    const name = zodOlder.string().meta({ id: 'name' });
    const json = zodOlder.toJSONSchema(zodOlder.object({ a: name.describe('Who') }), { target: 'draft-7' });
    const result = portable(json, 'input', DEFAULT);
    expect([result.properties.a, result.$defs]).toEqual([{ type: 'string', description: 'Who' }, undefined]);
  });

  test('keeps a cycle, and inlines what the cycle uses', () => {
    const tree = { properties: { name: { $ref: '#/$defs/name' }, next: { $ref: '#/$defs/tree' } } };
    const schema = { properties: { a: { $ref: '#/$defs/tree' } }, $defs: { tree, name: { type: 'string' } } };
    expect(portable(schema, 'input', DEFAULT)).toEqual({
      properties: schema.properties,
      $defs: { tree: { properties: { ...tree.properties, name: { type: 'string' } } } },
    });
  });

  test('stops where definitions would double forty times', () => {
    const ref = level => ({ $ref: `#/$defs/d${level}` });
    const levels = Array.from({ length: 40 }, (_, n) => [`d${n}`, { properties: { a: ref(n + 1), b: ref(n + 1) } }]);
    const schema = { properties: { a: ref(0) }, $defs: { ...Object.fromEntries(levels), d40: { type: 'string' } } };
    expect(JSON.stringify(portable(schema, 'input', DEFAULT)).length).toBeLessThan(150_000);
  });

  test.each([{ $ref: '#/missing' }, { $ref: 'other.json' }, { $anchor: 'a' }, { unevaluatedProperties: false }])(
    'leaves a schema with %j as it is',
    part => {
      const schema = { $schema: DRAFT_7, properties: { a: part, b: { const: 1 } } };
      expect(portable(schema, 'input', DEFAULT)).toEqual(schema);
    },
  );
});

test.each([
  [
    { type: ['string', 'null'], minLength: 1, title: 'T' },
    { title: 'T', anyOf: [{ type: 'string', minLength: 1 }, { type: 'null' }] },
  ],
  [{ type: ['array', 'null'] }, { anyOf: [{ type: 'array', items: {} }, { type: 'null' }] }],
  [{ const: 3 }, { enum: [3] }],
  [converted(z.int().positive()), { type: 'integer', minimum: 1 }],
  [
    { type: 'integer', exclusiveMaximum: 1 },
    { type: 'integer', maximum: 0 },
  ],
  [{ anyOf: [{ not: {} }, { type: 'string' }] }, { type: 'string' }],
  [converted(z.record(z.string(), z.any())), { type: 'object', additionalProperties: {} }],
  [{ default: { const: 1, $ref: '#' } }, { default: { const: 1, $ref: '#' } }],
])('rewrites %j', (schema, expected) => {
  expect(field(schema)).toEqual(expected);
});

describe('compact', () => {
  test.each([z, zodOlder, zodOldest])("drops zod's own patterns, in version %#", zod => {
    const { iso } = zod;
    const stock = [
      zod.email(),
      zod.uuid(),
      zod.guid(),
      zod.ipv4(),
      iso.date(),
      iso.duration(),
      iso.datetime(),
      iso.datetime({ offset: true }),
    ];
    const patterns = [...stock, z.ipv6(), z.hostname()].map(
      schema => field(converted(schema, stock.includes(schema) ? zod : z)).pattern,
    );
    expect(patterns.filter(Boolean)).toEqual([]);
  });

  test("keeps a pattern that is the user's, or that tells the branches of oneOf apart", () => {
    const kept = [
      z.email({ pattern: /@x$/ }),
      z.string().startsWith('a'),
      z.uuidv4(),
      z.iso.datetime({ precision: 3 }),
      z.xor([z.email(), z.uuid()]),
    ];
    for (const schema of kept) expect(field(converted(schema))).toEqual(converted(schema));
  });
});

test('a header keeps its type, its bounds and its place, and is declared once', () => {
  const header = converted(z.int().meta({ 'x-mcp-header': 'Shard' }));
  const holder = { type: ['object', 'null'], properties: { header } };
  expect(field(holder)).toEqual(holder);
  const schema = { properties: { a: header, b: { $ref: '#/properties/a' } } };
  expect(portable(schema, 'input', DEFAULT).properties).toEqual({ a: header, b: { type: 'integer' } });
});

test('flattenRoot makes one object of a discriminated union', () => {
  const union = z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('file'), id: z.string(), path: z.string() }),
    z.strictObject({ kind: z.literal('link'), id: z.string() }),
  ]);
  expect(portable(converted(union), 'input', only('flattenRoot'))).toEqual({
    type: 'object',
    properties: { kind: { type: 'string', enum: ['file', 'link'] }, id: { type: 'string' }, path: { type: 'string' } },
    required: ['kind', 'id'],
    additionalProperties: false,
  });
});

test('openOutputs opens outputs, and no input', () => {
  const closed = { type: 'object', additionalProperties: false };
  expect(field(closed, only('openOutputs'), 'output')).toEqual({ type: 'object' });
  expect(field(closed, only('openOutputs'), 'input')).toEqual(closed);
});

test("the catalog's McpServer tools are rewritten, and a low-level server's are not", () => {
  const listing = { name: 't', inputSchema: converted(z.object({ id: z.uuid() })) };
  const catalog = {
    registrations: [
      { kind: 'tool', sdk: 'v1', listing },
      { kind: 'tool', listing },
    ],
  };
  const [rewritten, lowLevel] = withPortableLists(catalog, { portable: true }).registrations;
  expect(rewritten.listing.inputSchema.properties.id).toEqual({ type: 'string', format: 'uuid' });
  expect(lowLevel.listing).toBe(listing);
  expect(tokensSavedByCompact(catalog, { portable: true })).toBeGreaterThan(50);
  for (const portable of [false, {}, { compact: false }])
    expect(withPortableLists(catalog, { portable })).toBe(catalog);
});
