// The quick proofs may only spare work: whatever they pass, Ajv and the SDKs must pass too.
import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { specTypeSchemas } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlainSchema, isPlainTool, plainlyAccepts } from '../../src/compiler/4-check/plainly-valid.js';
import { createAjv, DIALECTS } from '../../src/contract/ajv.js';
import { seed } from '../support/seed.js';

const scalars = [0, 1, -1, 1.5, true, null, '', 'a', 'string', 'integer', 'object', 'optional'];
const lists = [[], ['a'], ['a', 'a'], ['string', 'null'], [1], [{}], [{}, {}], [{ type: 'integer' }]];
const maps = [{}, { a: {} }, { a: 1 }, { a: true }, { title: 1 }, { readOnlyHint: true }, { taskSupport: 'a' }];
const roots = [{}, { type: 'text' }, { required: [1] }, { properties: { a: true } }];
const value = fc.constantFrom(...scalars, ...lists, ...maps, ...roots.map(root => ({ type: 'object', ...root })));
const objectWith = keys => fc.dictionary(fc.constantFrom(...keys.split(' ')), value, { minKeys: 1, maxKeys: 2 });
const schemas = objectWith(
  'type enum items anyOf prefixItems properties required minimum maximum exclusiveMinimum minLength not title examples',
);

test.each(Object.keys(DIALECTS))('a plain schema passes the meta-schema of %s', dialect => {
  const validate = createAjv(dialect).getSchema(DIALECTS[dialect].id);
  const plain = fc.sample(schemas, { seed, numRuns: 4000 }).filter(isPlainSchema);
  expect(plain.length).toBeGreaterThan(100);
  expect(plain.filter(schema => !validate(schema))).toEqual([]);
});

test('Ajv accepts a value that is plainly accepted', () => {
  const ajv = createAjv('2020-12');
  const pairs = fc.sample(fc.tuple(schemas, value), { seed, numRuns: 8000 });
  const passed = pairs.filter(([schema, given]) => isPlainSchema(schema) && plainlyAccepts(schema, given));
  expect(passed.length).toBeGreaterThan(50);
  expect(passed.filter(([schema, given]) => !ajv.validate(schema, given))).toEqual([]);
});

test('both SDKs accept a plain tool', () => {
  const members = objectWith('name title description inputSchema outputSchema annotations execution _meta icons');
  const tools = fc.sample(members, { seed, numRuns: 4000 });
  const plain = tools.map(tool => ({ name: 'a', inputSchema: { type: 'object' }, ...tool })).filter(isPlainTool);
  const isRefused = tool => [ToolSchema, specTypeSchemas.Tool].some(one => one['~standard'].validate(tool).issues);
  expect(plain.length).toBeGreaterThan(100);
  expect(plain.filter(isRefused)).toEqual([]);
});
