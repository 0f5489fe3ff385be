// The rules that need only JSON, run on a catalog that is written by hand.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkContract } from '../../src/compiler/4-check/listed.js';
import { RULES } from '../../src/compiler/4-check/rules/index.js';
import { runRules } from '../../src/compiler/4-check/run-rules.js';
import { refuseUnknownRules } from '../../src/compiler/4-check/settings.js';
import { tokensOf } from '../../src/contract/sizes.js';
import { configSchema } from '../../src/project/config.js';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const field = schema => ({ inputSchema: object({ a: schema }) });

function reports(tools, { config = {}, evidence = [], ...shared } = {}) {
  const registrations = [tools].flat().map((tool, index) => {
    const listing = { name: `t${index}`, inputSchema: object({}), ...tool };
    const location = { file: 'server.ts', line: index + 1, column: 1 };
    return { kind: 'tool', name: listing.name, sdk: 'v2', location, schemas: [], listing, ...shared };
  });
  return runRules({ registrations }, evidence, configSchema.parse(config), {});
}

/** Each finding of one rule, as its tool and the pointer within the schema. */
const places = (rule, ...args) =>
  reports(...args)
    .filter(report => report.rule === rule)
    .map(({ about, at }) => [about.name, ...(at?.pointer ?? [])].join('/'));

describe('schema-invalid', () => {
  test.each([
    [{ type: 'text' }, 'type'],
    [{ type: 'string', required: true }, 'required'],
    [{ type: 'number', minimum: 0, exclusiveMinimum: true }, 'exclusiveMinimum'],
    [{ type: 'array', items: { type: 'string', maxLength: '5' } }, 'items/maxLength'],
  ])('reports %j once, at the keyword', (schema, keyword) => {
    expect(places('schema-invalid', field(schema))).toEqual([`t0/properties/a/${keyword}`]);
    const inputSchema = object({ a: schema }, { $schema: DRAFT_7 });
    expect(places('schema-invalid', { inputSchema })).toEqual([`t0/properties/a/${keyword}`]);
  });

  test.each([
    object({ a: { type: 'array', items: [{ type: 'string' }] } }),
    object({ a: { enum: ['x', 'x'] } }, { $schema: DRAFT_7 }),
    object({ a: { type: 'string', nullable: true, 'x-own': 1 } }),
    object({ a: { type: 'number', maximum: '(varies)' } }),
    object({ a: { minimum: 0, exclusiveMinimum: true } }, { $schema: 'http://json-schema.org/draft-04/schema#' }),
  ])('accepts %j', inputSchema => expect(places('schema-invalid', { inputSchema })).toEqual([]));

  test.each([{ $ref: '#/$defs/Gone' }, { enum: [] }, { type: 'string', pattern: '\\:' }, { nullable: true }])(
    'reports %j in an output only, since clients compile only those',
    schema => {
      expect(places('schema-invalid', { outputSchema: object({ a: schema }) })).toEqual(['t0/properties/a']);
      expect(places('schema-invalid', field(schema))).toEqual([]);
    },
  );

  test('outputs may share an $id', () => {
    const outputs = ['string', 'number'].map(type => ({ outputSchema: object({ a: { type } }, { $id: 'result' }) }));
    expect(places('schema-invalid', outputs)).toEqual([]);
  });

  test.each([
    [{ $schema: DRAFT_7 }, 'z.toJSONSchema()'],
    [{ _def: { typeName: 'ZodObject' } }, 'listed as it is'],
    [{ a: { def: { type: 'string' }, type: 'string' } }, 'z.object()'],
  ])('names the mistake behind the root %j', (inputSchema, advice) => {
    const errors = reports({ inputSchema }, { sdk: undefined }).filter(({ severity }) => severity === 'error');
    expect(errors).toMatchObject([{ rule: 'schema-invalid', message: expect.stringContaining(advice) }]);
  });
});

test.each([null, 7, 'text', [], { properties: 7, required: 7 }, object({ a: null, b: 7, c: { type: [7], anyOf: 7 } })])(
  'no rule throws on the malformed schema %j',
  schema => {
    const config = { batch: { tools: { t0: 'a' } }, budget: { tokens: 1 } };
    const found = reports({ inputSchema: schema, outputSchema: schema, description: 7 }, { config });
    expect(found.map(({ rule }) => rule)).toContain('budget');
  },
);

test.each([
  ['^(?=a)', true],
  ['(?<!a)b', true],
  ['\\P{L}', true],
  ['[\\p{L}]', true],
  ['[a[]', true],
  ['a\\-b', true],
  ['(?:a)(?<name>b)', false],
  ['\\\\p', false],
  ['\\(?!', false],
  ['[(?!]', false],
  ['[\\[\\]]', false],
])('pattern-unportable on %s: %s', (pattern, isReported) => {
  expect(places('pattern-unportable', field({ type: 'string', pattern }))).toHaveLength(Number(isReported));
});

test.each([
  [{}, true],
  [{ description: 'Anything.' }, true],
  [{ anyOf: [{}, { type: 'null' }] }, true],
  [{ anyOf: [{ type: 'string' }, {}] }, false],
  [{ enum: ['a'] }, true],
  [{ type: 'array', items: { properties: {} } }, true],
  [{ type: 'string', anyOf: [{ enum: ['a'] }] }, false],
  [{ const: 'a' }, false],
  [{ type: 'array', items: {} }, false],
])('field-untyped on %j: %s', (schema, isReported) => {
  expect(places('field-untyped', field(schema))).toHaveLength(Number(isReported));
});

test('default-invalid follows references, and leaves a varying default alone', () => {
  const properties = {
    fine: { $ref: '#/$defs/Size', default: 1 },
    small: { $ref: '#/$defs/Size', default: 0 },
    list: { type: 'array', items: { $ref: '#/$defs/Size' }, default: [0] },
    nothing: { type: 'string', default: null },
    varying: { type: 'number', default: '(varies)' },
  };
  const inputSchema = object(properties, { $defs: { Size: { type: 'integer', minimum: 1 } } });
  const expected = ['small', 'list', 'nothing'].map(name => `t0/properties/${name}`);
  expect(places('default-invalid', { inputSchema })).toEqual(expected);
});

test('schema-size counts only what Codex keeps, in UTF-8', () => {
  const room = 5000 - JSON.stringify(field({ description: '' }).inputSchema).length;
  const sized = description => field({ description, pattern: 'a'.repeat(500), default: 'a'.repeat(500) });
  const tools = [sized('a'.repeat(room)), sized('a'.repeat(room + 1)), sized('é'.repeat(room))];
  expect(places('schema-size', tools)).toEqual(['t1', 't2']);
});

test('description-length takes its limit from the options', () => {
  const tools = [undefined, ' \n', 'a'.repeat(4096), 'a'.repeat(4097)].map(description => ({ description }));
  expect(places('description-length', tools)).toEqual(['t1/description', 't3/description']);
  const config = { rules: { 'description-length': ['error', { max: 10 }] } };
  expect(reports(tools, { config }).map(({ severity }) => severity)).toEqual(['error', 'error', 'error']);
});

test('list-size counts each server apart, and the variants of a tool once', () => {
  const config = { rules: { 'list-size': ['warning', { maxTools: 2 }] } };
  const tools = [{ name: 'a' }, { name: 'a', title: 'A' }, { name: 'b' }, { name: 'c' }, { name: 'd' }];
  expect(places('list-size', tools, { config })).toEqual(['c']);
  const evidence = ['x', 'x', 'x', 'y', 'y'].map(server => ({ servers: [server] }));
  expect(places('list-size', tools, { config, evidence })).toEqual([]);
  const large = field({ description: 'a'.repeat(2 ** 19) });
  expect(places('list-size', [large, large, large])).toEqual(['t1']);
});

test('budget fails at the tool that is over, and counts batch caps', () => {
  const tool = { name: 't0', ...field({ type: 'array', items: { type: 'string' } }) };
  const tools = [tool, { ...tool, name: 't1' }, { ...tool, name: 't2' }];
  const cost = tokensOf(tool);
  const over = config => places('budget', tools, { config });
  expect(over({})).toEqual([]);
  expect(over({ budget: { tokens: 3 * cost, toolTokens: cost } })).toEqual([]);
  expect(over({ budget: { tokens: 2 * cost - 1 } })).toEqual(['t1']);
  expect(over({ budget: { toolTokens: cost }, batch: { tools: { t2: 'a' } } })).toEqual(['t2']);
});

test('a portable rewrite is named only where it would apply', () => {
  const tool = { inputSchema: { type: 'object', anyOf: [object({})] } };
  expect(reports({ inputSchema: { type: 'object', allOf: [object({})] } })[0].message).not.toContain('portable');
  expect(reports(tool)[0].message).toContain('"flattenRoot"');
  expect(reports(tool, { sdk: undefined })[0].message).not.toContain('portable');
});

test.each([
  [{ 'tool-nam': 'off' }, 'Did you mean "tool-name"?'],
  [{ 'schema-not': ['warning', { max: 1 }] }, '"rules.schema-not": This rule has no options'],
  [{ 'tool-name': ['warning', { pattern: '(' }] }, 'Expected a regular expression'],
  [{ 'schema-size': ['warning', { bytes: 1 }] }, '"bytes"'],
  [{ 'schema-size': ['warning', { maxBytes: -1 }] }, '"rules.schema-size": maxBytes'],
])('the config may not say %j', (rules, message) => {
  expect(() => refuseUnknownRules(configSchema.parse({ rules }))).toThrow(message);
});

test('docs/rules.md has each rule, in order and with its level', () => {
  const docs = fs.readFileSync(new URL('../../docs/rules.md', import.meta.url), 'utf8');
  const documented = [...docs.matchAll(/^### (.+)\n\n(\w+)/gm)].map(([, name, level]) => [name, level.toLowerCase()]);
  expect(documented).toEqual(RULES.map(({ name, level }) => [name, level]));
});

test.each([
  ['Call the `list_folders` tool first.', true],
  ['Get the id from list_folders.', true],
  ['Use the fetch_page tool.', true],
  ['Use `list_notes` or see list_note_tags() first.', true],
  ['Use list_notes first, or list_notes_* for more.', false],
  ['Sorted by created_at, with list_order: "asc".', false],
  ['Use the list_mode parameter.', false],
  ['Page with list_cursor.', false],
  ['A read-only tool. Use list-folders in the shell.', false],
  ['Use read_file from the filesystem MCP server.', false],
  ['This replaces the list_folders tool.', false],
  ['See https://example.com/list_folders, or use add_note_v2.json.', false],
  ['Use the note_text tool.', false],
])('tool-reference on %j: %s', (description, isReported) => {
  const tools = [
    { name: 'add_note', description, inputSchema: object({ list_cursor: { type: 'string' } }) },
    { name: 'list_notes' },
    { name: 'get_note_text' },
  ];
  expect(places('tool-reference', tools)).toHaveLength(Number(isReported));
  expect(places('tool-reference', tools, { isUncounted: true })).toEqual([]);
});

test('a naming convention takes the place of the providers’ pattern', () => {
  const pattern = '^[a-z.]+$';
  const config = { rules: { 'tool-name': ['warning', { pattern }], 'property-name': ['warning', { pattern }] } };
  const tools = [{ name: 'a.b', inputSchema: object({ aB: { type: 'string' } }) }, { name: 'a_b' }];
  expect(places('tool-name', tools, { config })).toEqual(['a_b']);
  expect(places('property-name', tools, { config })).toEqual(['a.b/properties/aB']);
});

test('a list with no code gets the rules that need only JSON, and none of their advice names zod', () => {
  const faulty = object({
    tuple: { type: 'array', items: [{ type: 'string' }] },
    calls: { type: 'array' },
    slug: { type: 'string', pattern: '(?!a)' },
    gone: { not: {} },
    any: {},
    size: { type: 'number', 'x-mcp-header': 'Size', minimum: 0, exclusiveMinimum: true },
    closed: { type: 'object', additionalProperties: false },
  });
  const definitions = [{ name: 'a', inputSchema: { ...faulty, anyOf: [{}] } }, { name: 'a' }];
  const tools = definitions.map(definition => ({ key: 'a', definition, presence: 'always' }));
  const fallback = { file: 'tools.json', line: 1, column: 1 };
  const place = (item, pointer) => ({ ...fallback, line: tools.indexOf(item) + 1, column: pointer.length });
  const found = checkContract({ source: 'file', tools, gaps: [] }, configSchema.parse({}), {}, place, fallback);
  expect([...new Set(found.map(({ line, rule }) => `${line} ${rule}`))].sort()).toEqual([
    ...`array-items batch-uncapped field-unsatisfiable field-untyped header-type pattern-unportable root-combinator
    schema-invalid schema-not`
      .split(/\s+/)
      .map(rule => `1 ${rule}`),
    '2 schema-invalid',
    '2 tool-duplicate',
  ]);
  expect(found.filter(({ message }) => /zod|\.\w+\(\)/.test(message))).toEqual([]);
});

test('tool-reference does not take every name with the tools’ own prefix for one of them', () => {
  const texts = ['Reads from pg_stat_statements.', 'See pg_list_roles.', 'Call pg_connect first.', ''];
  const tools = texts.map((description, index) => ({ name: `pg_list_${index}`, description }));
  expect(places('tool-reference', tools)).toEqual(['pg_list_1/description', 'pg_list_2/description']);
});
