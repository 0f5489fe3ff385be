import fc from 'fast-check';
import * as newest from 'zod';
import * as zod325 from 'zod-3.25/v4';
import * as zod42 from 'zod-4.2';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as mini from 'zod/mini';
import * as z3 from 'zod/v3';
import { describe, expect, test } from 'vitest';
import { fingerprint } from '../../src/runtime/fingerprint/index.ts';
import { probesHold } from '../../src/runtime/fingerprint/take.ts';
import { seed } from '../support/seed.js';

const z = newest;
const attempt = convert => {
  try {
    return JSON.stringify(convert());
  } catch {
    return 'throws';
  }
};
const zod4Json = zod => schema =>
  [
    { io: 'input' },
    { io: 'output' },
    { io: 'input', target: 'draft-7', reused: 'ref' },
    { unrepresentable: 'any' },
  ].map(options => attempt(() => zod.toJSONSchema(schema, options)));
const zod3Json = schema =>
  [
    { strictUnions: true, pipeStrategy: 'input' },
    { pipeStrategy: 'output', errorMessages: true, applyRegexFlags: true },
  ].map(options => attempt(() => zodToJsonSchema(schema, options)));

// A recipe is a list of steps over a stack of schemas, so that a small edit of the list is a small edit of the schema.
const TEXTS = ['a', 'b', '', '1:a', 'a)', '__proto__'];
const VALUES = ['a', '1', 1, null, true, [], { a: 1, b: 2 }, { b: 2, a: 1 }, new Date(0), Infinity];
const PATTERNS = [/a/, /a/, /a/i, /b/];
const pick = (list, n) => list[n % list.length];

const COMMON = [
  zod => zod.string(),
  zod => zod.number(),
  zod => zod.coerce.string(),
  zod => zod.any(),
  zod => zod.never(),
  zod => zod.date(),
  (zod, n) => zod.literal(pick(VALUES.slice(0, 5), n)),
  (zod, n) => zod.enum(TEXTS.slice(0, 1 + (n % 3))),
  (zod, n) => zod.nativeEnum({ A: pick(VALUES.slice(0, 3), n), B: 'b' }),
  (zod, n) => zod.string().regex(pick(PATTERNS, n)).regex(PATTERNS[0]),
  (zod, n) => zod.string().startsWith(pick(TEXTS, n)),
  (zod, n) => zod.string().datetime({ offset: n % 2 === 0 }),
  (zod, n) =>
    zod
      .number()
      .int()
      .gt(n)
      .multipleOf(1 + (n % 2)),
  (_, n, top) => top.min(n, pick(TEXTS, n)),
  (_, n, top) => top.max(n),
  (_, n, top) => top.describe(pick(TEXTS, n)),
  (_, n, top) => (n % 2 ? top.optional() : top.nullable()),
  (_, n, top) => top.default(pick(VALUES, n)),
  (_, n, top) => top.catch(pick(VALUES, n)),
  (_, n, top) => top.refine(() => n % 2 === 0),
  (_, n, top) => (n % 2 ? top.transform(String) : top.readonly()),
  (_, n, top) => (n % 2 ? top.strict() : top.passthrough()),
  (_, __, top) => top.partial(),
  (zod, n, top) => zod.preprocess(() => pick(VALUES, n), top),
  (zod, _, top) => zod.array(top),
  (zod, _, top) => zod.lazy(() => top),
  (zod, n, top, below) => zod.object({ [pick(TEXTS, n)]: top, c: below }),
  (zod, n, top) => zod.object(n % 2 ? { a: top, b: top } : { b: top, a: top }),
  (_, __, top, below) => top.catchall(below),
  (zod, n, top, below) => (n % 2 ? zod.union([top, below]) : zod.intersection(top, below)),
  (zod, n, top, below) => (n % 2 ? zod.tuple([top]).rest(below) : zod.record(below, top)),
  (_, __, top, below) => top.pipe(below),
  (zod, _, top) => {
    const node = zod.object({ top, next: zod.lazy(() => node).optional() });
    return node;
  },
];
const ZOD4_ONLY = [
  (_, n, top) =>
    top.meta(pick([{ title: 't', x: 1 }, { x: 1, title: 't' }, { title: undefined }, { examples: [1] }], n)),
  (_, n, top) => top.meta({ id: pick(TEXTS, n) }),
  (_, n, top) => top.prefault(pick(VALUES, n)),
  (_, __, top) => top.nonoptional(),
  (zod, n) => zod.templateLiteral([pick(TEXTS, n), zod.number()]),
  (zod, n) => pick([zod.email(), zod.base64(), zod.uuidv4(), zod.int32()], n),
  (zod, _, top) => zod.partialRecord(zod.enum(['a', 'b']), top),
];

function build(zod, steps, recipe) {
  const stack = [zod.string(), zod.number()];
  for (const [step, n] of recipe) {
    try {
      stack.push(pick(steps, step)(zod, n, stack.at(-1), stack.at(-2)));
    } catch {
      // The step does not apply to this kind of schema.
    }
  }
  return zod.object({ last: stack.at(-1), other: stack.at(-2) });
}

const step = fc.tuple(fc.nat(999), fc.nat(9));
const edit = fc.record({
  at: fc.nat(),
  step,
  kind: fc.constantFrom('argument', 'replace', 'insert', 'remove', 'swap'),
});

function edited(recipe, { at, step: fresh, kind }) {
  const index = recipe.length - 1 - (at % recipe.length);
  if (kind === 'argument') return recipe.with(index, [recipe[index][0], fresh[1]]);
  if (kind === 'swap') return recipe.with(index, recipe.at(index - 1)).with(index - 1, recipe[index]);
  return recipe.toSpliced(index, kind === 'insert' ? 0 : 1, ...(kind === 'remove' ? [] : [fresh]));
}

describe.each([
  ['zod 4', newest, [...COMMON, ...ZOD4_ONLY], zod4Json(newest)],
  ['zod 4.2', zod42, [...COMMON, ...ZOD4_ONLY], zod4Json(zod42)],
  ['zod 3.25/v4', zod325, [...COMMON, ...ZOD4_ONLY], zod4Json(zod325)],
  ['zod 3', z3, COMMON, zod3Json],
])('%s', (_, zod, steps, toJson) => {
  test('equal fingerprints imply equal JSON', () => {
    const seen = new Map();
    const counts = { unknown: 0, equal: 0 };
    const property = fc.property(
      fc.array(step, { minLength: 1, maxLength: 7 }),
      fc.array(edit, { minLength: 3, maxLength: 3 }),
      (recipe, edits) => {
        for (const variant of [recipe, ...edits.map(change => edited(recipe, change))]) {
          const schema = build(zod, steps, variant);
          const text = fingerprint(schema)?.text;
          const json = toJson(schema);
          if (text === undefined) counts.unknown++;
          else if (seen.has(text)) {
            counts.equal++;
            expect(json).toEqual(seen.get(text));
          } else seen.set(text, json);
        }
      },
    );
    fc.assert(property, { seed, numRuns: 1500 });
    // Otherwise a fingerprint that is always unknown, or always new, would pass.
    expect(counts.equal).toBeGreaterThan(1000);
    expect(seen.size).toBeGreaterThan(1000);
    expect(counts.unknown).toBeLessThan(60);
  });

  test('a schema keeps its fingerprint when it is built again, parsed with, or converted', () => {
    const property = fc.property(fc.array(step, { minLength: 1, maxLength: 7 }), recipe => {
      const used = build(zod, steps, recipe);
      attempt(() => used.safeParse({ last: 'a', other: {} }));
      toJson(used);
      expect(fingerprint(used)?.text).toBe(fingerprint(build(zod, steps, recipe))?.text);
    });
    fc.assert(property, { seed, numRuns: 300 });
  });
});

const changed = (schema, change) => (change(schema), schema);
const twice = (zod, make) => {
  const shared = make();
  return [zod.object({ a: shared, b: shared }), zod.object({ a: make(), b: make() })];
};

describe('pairs that a plain walk of the definition confuses', () => {
  test.each([
    ['metadata order', z.string().meta({ a: 1, b: 2 }), z.string().meta({ b: 2, a: 1 })],
    [
      'undefined metadata',
      z.string().describe('a').meta({ description: undefined }),
      z.string().describe('a').meta({}),
    ],
    ['the parent chain', z.string().meta({ id: 'Name' }).describe('a'), z.string().describe('a')],
    ['the bag', changed(z.string(), schema => (schema._zod.bag.format = 'x')), z.string()],
    ['an override', changed(z.string(), schema => (schema._zod.toJSONSchema = () => ({ type: 'null' }))), z.string()],
    ['a repeated pattern', z.string().regex(PATTERNS[0]).regex(PATTERNS[0]), z.string().regex(/a/).regex(/a/)],
    ['a default function', z.number().default(() => 1), z.number().default(() => 2)],
    ['a catch function', z.number().catch(() => 1), z.number().catch(() => 2)],
    ['a lazy schema', z.lazy(() => z.string()), z.lazy(() => z.number())],
    ['dates', z.any().default(new Date(0)), z.any().default(new Date(1))],
    ['infinities', z.number().min(Infinity), z.number().min(-Infinity).min(0)],
    ['shared instances', ...twice(z, () => z.string())],
    ['key order', z.object({ a: z.string(), b: z.string() }), z.object({ b: z.string(), a: z.string() })],
    ['strings that imitate the syntax', z.enum(['a,1:b']), z.enum(['a', 'b'])],
    [
      'cached enum values',
      z.record(
        changed(z.enum({ a: 'a' }), ({ def }) => (def.entries.b = 'b')),
        z.any(),
      ),
      z.record(z.enum(['a', 'b']), z.any()),
    ],
  ])('zod 4: %s', (_, first, second) => {
    expect(zod4Json(z)(first)).not.toEqual(zod4Json(z)(second));
    expect(fingerprint(first).text).not.toBe(fingerprint(second).text);
  });

  test.each([
    ['a refinement', z3.object({ a: z3.any().refine(() => true) }), z3.object({ a: z3.any().refine(() => false) })],
    ['z.custom', z3.object({ a: z3.custom(() => true) }), z3.object({ a: z3.custom(() => false) })],
    [
      'preprocess',
      z3.object({ a: z3.preprocess(() => 1, z3.number()) }),
      z3.object({ a: z3.preprocess(() => '', z3.number()) }),
    ],
    ['shared instances', ...twice(z3, () => z3.string())],
  ])('zod 3: %s', (_, first, second) => {
    expect(zod3Json(first)).not.toEqual(zod3Json(second));
    expect(fingerprint(first).text).not.toBe(fingerprint(second).text);
  });

  test('versions and flavours of zod differ', () => {
    expect(new Set([newest, zod42, zod325, mini, z3].map(zod => fingerprint(zod.string()).text)).size).toBe(5);
  });
});

test.each([
  ['a symbol key', z.object({ [Symbol('key')]: z.string() })],
  ['an object that inherits from a schema', Object.create(z.string().describe('a'))],
  ['a default with its own toJSON', z.any().default(new URL('https://example.com'))],
  ['a replaced converter', Object.assign(z.object({}), { '~standard': { jsonSchema: { input: () => ({}) } } })],
  [
    'an endless lazy schema',
    (function endless() {
      return z3.lazy(endless);
    })(),
  ],
  ['a class that is named like one of zod', new (z.core.$constructor('ZodKey', z.ZodString.init))({ type: 'string' })],
  ['metadata with a getter', z.string().meta(Object.defineProperty({}, 'title', { get: () => 'a', enumerable: true }))],
  ['metadata with a toJSON', z.string().meta({ examples: Object.assign([], { toJSON: () => [] }) })],
  ['another library', { '~standard': { vendor: 'other' } }],
])('%s is unknown', (_, schema) => expect(fingerprint(schema)).toBeUndefined());

test.each([z, z3])('a default function is read again', zod => {
  let value = 1;
  const { probes } = fingerprint(zod.object({ a: zod.any().default(() => ({ value })) }));
  expect(probesHold(probes)).toBe(true);
  value = 2;
  expect(probesHold(probes)).toBe(false);
});
