import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as zodOlder from 'zod-4.2';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as z3 from 'zod/v3';
import { bumpFor, pathText } from '../../src/contract/changes.js';
import { compareSchemas } from '../../src/contract/compare-schemas.js';
import { compareContracts } from '../../src/contract/diff.js';
import { isZodPattern, portable } from '../../src/runtime/portable/index.js';

const options = { isZodPattern };
const object = (properties, more) => ({ type: 'object', properties, ...more });
const toJson = (schema, io) => (schema._zod ? z.toJSONSchema(schema, { io }) : schema);
const compare = (role, before, after) => compareSchemas(role, toJson(before, role), toJson(after, role), options);
const brief = ({ level, kind, name, path = [], example }) =>
  [level, kind, name, pathText(path), JSON.stringify(example)].filter(Boolean).join(' ');
const verdicts = (role, before, after) => compare(role, before, after).map(brief);
const holding = field => (field._zod ? z.object({ a: field }) : object({ a: field }, { required: ['a'] }));

const kind = (name, shape = {}) => z.object({ kind: z.literal(name), ...shape });
const tagged = (...branches) => z.discriminatedUnion('kind', branches);
const tree = label => {
  const node = z.object({ label, children: z.lazy(() => z.array(node)).optional() });
  return node;
};

describe('an input field', () => {
  test.each([
    ['number to integer', z.number(), z.int(), ['breaking type-changed a {"a":0.5}']],
    ['a bound made exclusive', z.number().min(0), z.number().gt(0), ['breaking limit-changed a {"a":0}']],
    [
      'a bound past the safe integers',
      { type: 'integer', maximum: 1e18 },
      { type: 'integer', maximum: 2 ** 53 - 1 },
      ['breaking limit-changed a {"a":9007199254740992}'],
    ],
    ['the same integers', z.int().gt(0), z.int().min(1), ['safe restated']],
    ['a range as a list', z.int().min(1).max(3), z.literal([1, 2, 3]), ['safe restated']],
    ['a shorter string', z.string(), z.string().max(2), ['breaking limit-changed a {"a":"aaa"}']],
    [
      'a shorter array',
      z.array(z.boolean()),
      z.array(z.boolean()).max(1),
      ['breaking limit-changed a {"a":[false,false]}'],
    ],
    ['a string to an enum', z.string(), z.enum(['a']), ['breaking values-changed a {"a":""}']],
    ['an enum to a string', z.enum(['a']), z.string(), ['safe relaxed a']],
    ['a new format', z.string(), z.url(), ['breaking format-changed a {"a":"a"}']],
    [
      'a narrower pattern',
      z.string().regex(/^[A-Z]+-\d+$/),
      z.string().regex(/^A-\d+$/),
      ['breaking pattern-changed a {"a":"AA-0"}'],
    ],
    [
      'a pattern that may be the same',
      z.string().regex(/^\d+$/),
      z.string().regex(/^[0-9]+$/),
      ['risky pattern-changed a'],
    ],
    [
      'no more offsets',
      z.iso.datetime({ offset: true }),
      z.iso.datetime(),
      ['breaking pattern-changed a {"a":"2000-01-01T00:00:00+01:00"}'],
    ],
    ['offsets too', z.iso.datetime(), z.iso.datetime({ offset: true }), ['safe relaxed a']],
    [
      "a tuple's item",
      z.tuple([z.string(), z.string()]),
      z.tuple([z.string(), z.null()]),
      ['breaking type-changed a[1] {"a":["a","a"]}'],
    ],
    [
      "a record's values",
      z.record(z.string(), z.number()),
      z.record(z.string(), z.number().min(0)),
      ['breaking limit-changed a.* {"a":{"a":-1}}'],
    ],
    [
      'a free-form object given a field',
      z.record(z.string(), z.any()),
      z.object({ b: z.string().optional() }),
      ['breaking type-changed a.b {"a":{"b":0}}'],
    ],
    ['an object made strict', z.object({}), z.strictObject({}), ['risky field-forbidden a.* {"a":{"a":"a"}}']],
    [
      'a free-form object closed',
      { type: 'object' },
      object({}, { additionalProperties: false }),
      ['breaking field-forbidden a.* {"a":{"a":"a"}}'],
    ],
    [
      'an object that lists nothing any more',
      z.object({ b: z.object({ c: z.int() }) }),
      z.any(),
      ['risky fields-unlisted a'],
    ],
    ['a lost description', z.string().describe('The name'), z.string(), ['risky description-removed a']],
    [
      'a cycle, narrowed',
      tree(z.string()),
      tree(z.string().min(1)),
      ['breaking limit-changed a.label {"a":{"label":""}}'],
    ],
    ['a cycle, widened', tree(z.string().min(1)), tree(z.string()), ['safe relaxed a.label']],
    [
      'a field gone from one branch',
      tagged(kind('p', { id: z.string() }), kind('q', { id: z.string() })),
      tagged(kind('p', { id: z.string() }), kind('q')),
      ['breaking field-removed a.id'],
    ],
    [
      'a branch of oneOf that overlaps',
      { oneOf: [{ type: 'string' }] },
      { oneOf: [{ type: 'string' }, { const: 'x' }] },
      ['breaking constraint-changed a {"a":"x"}'],
    ],
    ['an invalid schema', { type: 'string' }, { type: 'text' }, ['risky undecided']],
    ['a reference to nothing', { type: 'string' }, { $ref: '#/nothing' }, ['risky undecided']],
  ])('%s', (_, before, after, expected) => {
    expect(verdicts('input', holding(before), holding(after))).toEqual(expected);
  });
});

test('an example has valid values for the other required fields, and no optional one', () => {
  const others = {
    id: z.uuid(),
    code: z.string().regex(/^v\d+(\.\d+){2}$/),
    tags: z.array(z.email()).min(1),
    note: z.string().optional(),
  };
  const [change] = compare('input', z.object({ ...others, n: z.int() }), z.object({ ...others, n: z.int().max(9) }));
  expect(change.example).toEqual({
    id: '00000000-0000-4000-8000-000000000000',
    code: 'v0.0.0',
    tags: ['a@example.com'],
    n: 10,
  });
  expect(change.pointer).toBe('/inputSchema/properties/n');
});

test.each([/^[\w-.]+$/, /^(['"])\w+\1$/, /^[а-я]{2}$/])('an example is found beside %s', pattern => {
  const a = z.string().regex(pattern);
  const [{ level, example }] = compare('input', z.object({ a }), z.object({ a, b: z.string() }));
  expect(level).toBe('breaking');
  expect(example.a).toMatch(pattern);
});

test('a new required field breaks, even where no value is found for another', () => {
  const a = z.string().regex(/^(?=.*x)(?=.*y).{9}$/);
  expect(verdicts('input', z.object({ a }), z.object({ a, b: z.string() }))).toEqual(['breaking required-changed b']);
});

test('where one of several fields is newly required, none is required by itself', () => {
  const fields = { a: {}, b: {} };
  const either = object(fields, { anyOf: [{ required: ['a'] }, { required: ['b'] }] });
  expect(compare('input', object(fields), either)).toMatchObject([{ path: [], choices: [['a'], ['b']], example: {} }]);
});

test('a null in place of the required fields, as Go writes it, is none', () => {
  expect(verdicts('input', object({ a: {} }, { required: null }), object({ a: {} }, { required: ['a'] }))).toEqual([
    'breaking required-changed a {}',
  ]);
});

test('a part that is invalid does not hide a break beside it', () => {
  const invalid = { type: 'string', required: true };
  expect(verdicts('input', object({ invalid, team: { type: 'string' } }), object({ invalid }))).toEqual([
    'breaking field-removed team',
    'risky undecided',
  ]);
});

test('a rename is one change, and unrelated fields are not paired', () => {
  const renamed = compare('input', z.object({ search: z.string() }), z.object({ searchText: z.string() }));
  expect(renamed).toMatchObject([
    { kind: 'field-renamed', to: 'searchText', level: 'breaking', example: { search: 'a' } },
  ]);
  const text = (name, description) => z.object({ [name]: z.string().optional().describe(description) });
  expect(verdicts('input', text('committer', 'Who made it'), text('commitEndDate', 'The last day'))).toEqual([
    'breaking field-removed committer',
    'safe field-added commitEndDate',
  ]);
  expect(
    verdicts('input', z.object({ color: z.string().optional() }), z.object({ limit: z.int().optional() })),
  ).toEqual(['breaking field-removed color', 'safe field-added limit']);
});

test('fields may have the names of keywords, and of members of Object.prototype', () => {
  const schema = type =>
    JSON.parse(`{"type":"object","properties":{"constructor":{"type":"${type}"},"description":{"type":"${type}"}}}`);
  expect(verdicts('input', schema('string'), schema('null'))).toEqual([
    'breaking type-changed constructor {"constructor":"a"}',
    'breaking type-changed description {"description":"a"}',
  ]);
});

test.each([
  ['an optional field left out', z.object({ a: z.string().optional() }), z.object({}), ['safe field-removed a']],
  ['a required field left out', z.object({ a: z.string() }), z.object({}), ['breaking field-removed a {}']],
  [
    'a field made nullable',
    z.object({ a: z.string() }),
    z.object({ a: z.string().nullable() }),
    ['breaking type-changed a {"a":null}'],
  ],
  ['an object opened', z.object({}), z.looseObject({}), ['safe output-opened']],
  ['an object made a record', z.object({}), z.record(z.string(), z.int()), ['breaking field-forbidden * {"a":0}']],
  [
    'a whole object left out',
    z.looseObject({ a: z.object({ b: z.int() }) }),
    z.looseObject({}),
    ['breaking field-removed a {}'],
  ],
])('an output with %s', (_, before, after, expected) => {
  expect(verdicts('output', before, after)).toEqual(expected);
});

describe('noise', () => {
  const shape = zod => {
    const point = zod.object({ x: zod.number().int() });
    const text = zod.string();
    return zod.object({
      from: point,
      blob: text.base64(),
      to: point,
      id: text.uuid(),
      mail: text.email(),
      at: text.datetime(),
      name: text.startsWith('a').nullable(),
      pair: zod.tuple([text, text]),
      map: zod.record(text, text),
      either: zod.discriminatedUnion(
        'k',
        ['p', 'q'].map(k => zod.object({ k: zod.literal(k) })),
      ),
    });
  };
  const unsafe = (...pair) => verdicts(...pair).filter(text => !text.startsWith('safe'));

  test.each(['input', 'output'])('an upgrade from zod 3 or an older zod 4 is safe for an %s', role => {
    const now = z.toJSONSchema(shape(z), { io: role });
    expect(unsafe(role, zodToJsonSchema(shape(z3)), now)).toEqual([]);
    const older = zodOlder.toJSONSchema(shape(zodOlder).omit({ pair: true }), { io: role, target: 'draft-7' });
    expect(unsafe(role, older, shape(z).omit({ pair: true }))).toEqual([]);
  });

  test.each(['input', 'output'])('turning on portable is safe for an %s', role => {
    const plain = z.toJSONSchema(shape(z), { io: role, target: 'draft-7' });
    const rewrites = { dialect: true, inlineRefs: true, plainKeywords: true, compact: true };
    expect(unsafe(role, plain, portable(plain, role, rewrites))).toEqual([]);
  });
});

describe('what would take exponential time is risky', () => {
  test('forty unions in a row', () => {
    const unions = limit => ({
      type: 'object',
      allOf: Array.from({ length: 40 }, (_, n) => ({ anyOf: [{ required: [`a${n}`] }, { maxProperties: limit + n }] })),
    });
    expect(verdicts('input', unions(2), unions(1))).toEqual(['risky undecided']);
  });

  test('a pattern that backtracks', () => {
    const before = holding({ const: `${'a'.repeat(60)}!` });
    expect(verdicts('input', before, holding({ pattern: '^(a+)+$' }))).toEqual(['risky undecided']);
  });

  test('but definitions that double forty times are judged', () => {
    const doubling = leaf => {
      const ref = level => ({ $ref: `#/$defs/d${level}` });
      const levels = Array.from({ length: 40 }, (_, n) => [`d${n}`, object({ l: ref(n + 1), r: ref(n + 1) })]);
      return object({ a: ref(0) }, { $defs: { ...Object.fromEntries(levels), d40: leaf } });
    };
    const changes = compare('input', doubling({ type: 'string' }), doubling({ type: 'string', minLength: 1 }));
    expect(changes.map(({ level }) => level)).toEqual(['breaking', 'breaking']);
  });
});

describe('a list', () => {
  const tool = (name, more) => ({ name, inputSchema: object({}), ...more });
  const item = (key, definition) => ({ key, definition, presence: 'always' });
  const contract = (tools, unknown = []) => ({
    source: 'code',
    tools: [...tools.map(one => item(one.name, one)), ...unknown.map(name => item(name))],
    gaps: [],
  });
  const changes = (base, head) =>
    compareContracts(base, head, options).flatMap(({ name, differences }) =>
      differences.map(one => ({ ...one, name })),
    );
  const header = name => ({ inputSchema: object({ a: { type: 'string', 'x-mcp-header': name } }) });

  test.each([
    [{}, { annotations: { readOnlyHint: false }, execution: { taskSupport: 'forbidden' } }, [], 'none'],
    [{ description: 'Old' }, { description: 'New' }, ['safe reworded t'], 'patch'],
    [{ annotations: { readOnlyHint: true } }, {}, ['risky hint-changed t'], 'minor'],
    [{}, { _meta: { ui: 'ui://a' } }, ['risky metadata-changed t'], 'minor'],
    [{}, { execution: { taskSupport: 'required' } }, ['breaking tasks-changed t'], 'major'],
    [{}, { outputSchema: object({}) }, ['safe output-added t'], 'minor'],
    [{ outputSchema: object({}) }, {}, ['breaking output-removed t'], 'major'],
    [header('Region'), header('Zone'), ['breaking header-changed t a'], 'major'],
    [header('Region'), header('REGION'), ['safe restated t'], 'patch'],
    [{}, header('Region'), ['safe field-added t a'], 'minor'],
    [{}, header('My Region'), ['breaking header-invalid t a'], 'major'],
    [header('Region'), header('My Region'), ['breaking header-invalid t a'], 'major'],
    [{ description: 'Old' }, {}, ['risky description-removed t'], 'minor'],
    [
      { annotations: { readOnlyHint: true } },
      { annotations: { readOnlyHint: true, destructiveHint: false } },
      ['safe hint-changed t'],
      'minor',
    ],
    [{}, { inputSchema: { properties: {} } }, ['safe relaxed t', 'breaking root-changed t'], 'major'],
    [
      { outputSchema: { anyOf: [object({}), { type: 'null' }] } },
      { outputSchema: object({}) },
      ['safe relaxed t', 'breaking root-changed t'],
      'major',
    ],
  ])('a tool with %j, then %j', (before, after, expected, bump) => {
    const found = changes(contract([tool('t', before)]), contract([tool('t', after)]));
    expect([found.map(brief), bumpFor(found)]).toEqual([expected, bump]);
  });

  test('a tool is renamed, removed, added or unknown', () => {
    const base = contract(['list_notes', 'purge', 'hidden'].map(name => tool(name)));
    const head = contract(
      ['listNotes', 'export'].map(name => tool(name)),
      ['hidden'],
    );
    expect(changes(base, head).map(brief)).toEqual([
      'breaking tool-renamed list_notes',
      'breaking tool-removed purge',
      'risky tool-unknown hidden',
      'safe tool-added export',
    ]);
  });

  test('a rename takes two signs, and the fields of a renamed tool are compared too', () => {
    const notes = (name, description, readOnlyHint, limit = { type: 'integer' }) =>
      contract([tool(name, { description, annotations: { readOnlyHint }, inputSchema: object({ limit }) })]);
    const kinds = (...pair) => changes(...pair).map(({ kind }) => kind);
    const old = notes('notes', 'Lists the notes of one user.', true);
    expect(kinds(old, notes('list_notes', 'Lists the notes of a user.', true, { enum: [1] }))).toEqual([
      'tool-renamed',
      'values-changed',
      'reworded',
    ]);
    expect(kinds(old, notes('delete_notes', 'Deletes the notes of one user.', false))).toEqual([
      'tool-removed',
      'tool-added',
    ]);
    expect(kinds(old, notes('notes_count', 'Counts.', true))).toEqual(['tool-removed', 'tool-added']);
  });

  test('what moves behind a setting is no longer there for everyone', () => {
    const behind = (...conditions) => ({
      ...contract([]),
      tools: [{ ...item('t', tool('t')), presence: conditions.length > 0 ? 'conditional' : 'always', conditions }],
    });
    const [optIn, optOut] = [{ text: "env.BETA === '1'", isOffByDefault: true }, { text: '!env.READ_ONLY' }];
    const levels = (...pair) => changes(...pair).map(({ level }) => level);
    expect(levels(behind(), behind(optIn))).toEqual(['breaking']);
    expect(levels(behind(optOut), behind(optOut, optIn))).toEqual(['breaking']);
    expect(levels(behind(), behind(optOut))).toEqual(['risky']);
    expect(levels(behind(optIn), behind({ ...optIn, text: 'env.BETA==="1"' }))).toEqual([]);
    expect(levels(behind(optIn), behind())).toEqual(['safe']);
    expect(changes(behind(optIn), { ...contract([]), source: 'server' }).map(brief)).toEqual(['risky tool-unknown t']);
  });

  test('resources, templates and instructions are compared', () => {
    const offering = (uri, uriTemplate, mimeType, instructions) => ({
      ...contract([]),
      resources: [item(uri, { name: 'card', uri })],
      resourceTemplates: [item(uriTemplate, { name: 'note', uriTemplate, mimeType })],
      instructions: instructions ? [item('instructions', instructions)] : [],
    });
    const old = offering('a://card', 'a://{id}', 'text/plain', 'Be brief.');
    expect(changes(old, offering('a://cards/1', 'a://{id}', 'text/html', 'Be kind.')).map(brief)).toEqual([
      'breaking resource-renamed a://card',
      'risky metadata-changed a://{id}',
      'safe reworded instructions',
    ]);
    expect(changes(old, offering('a://card', 'b://{id}', 'text/plain')).map(brief)).toEqual([
      'breaking template-renamed a://{id}',
      'risky instructions-removed instructions',
    ]);
  });

  test('a tool with a definition for each configuration', () => {
    const variant = field => tool('t', { inputSchema: holding(field) });
    const [text, number] = [variant({ type: 'string' }), variant({ type: 'number' })];
    expect(changes(contract([text, number]), contract([number, text]))).toEqual([]);
    expect(changes(contract([text]), contract([text, variant({})])).map(brief)).toEqual(['safe relaxed t a']);
    expect(changes(contract([text, number]), contract([variant({ type: 'integer' }), text])).map(brief)).toEqual([
      'breaking type-changed t a {"a":0.5}',
    ]);
  });

  test("a prompt's arguments are judged, if both sides know of prompts", () => {
    const withPrompt = required => ({
      ...contract([]),
      prompts: [item('p', { name: 'p', arguments: [{ name: 'topic', required }] })],
    });
    expect(changes(withPrompt(false), withPrompt(true)).map(brief)).toEqual(['breaking required-changed p topic {}']);
    expect(changes(withPrompt(false), contract([]))).toEqual([]);
  });
});
