// Random JSON Schemas over a small vocabulary, and values that often come close to passing them.
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import fc from 'fast-check';

export const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';

const options = { strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } };
export const validators = { draft7: new Ajv(options), draft2020: new Ajv2020(options) };

export function validator(schema, dialect = schema.$schema === DRAFT_7 ? 'draft7' : 'draft2020') {
  const validate = validators[dialect].compile(schema);
  validators[dialect].removeSchema(schema);
  return validate;
}

const NAMES = ['a', 'b', 'const'];
const SCALARS = [null, true, false, 0, 1, 2, 3, -1, 1.5, 6, '', 'a', 'b', 'ab', 'abc'];
const TYPES = ['string', 'integer', 'number', 'boolean', 'null', 'array', 'object'];

const pick = values => fc.constantFrom(...values);
const count = fc.nat(3);
const bound = pick([0, 1, 1.5, 3, -1]);
/** Each of `optional` is there one time in three. */
const some = (required, optional) =>
  fc
    .record({
      ...required,
      ...Object.fromEntries(
        Object.entries(optional).map(([key, value]) => [key, fc.oneof(pick([undefined]), pick([undefined]), value)]),
      ),
    })
    .map(record => Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)));

/** `refs` are the targets allowed below an object or an array, where a cycle cannot loop on one value. */
export function subschemas(isDraft7, depth, { refs = [], here = [] } = {}) {
  const leaves = [
    some({ type: pick(['string']) }, { minLength: count, maxLength: count, pattern: pick(['^a', 'b$']) }),
    some(
      { type: pick(['integer', 'number']) },
      { minimum: bound, exclusiveMinimum: bound, exclusiveMaximum: bound, maximum: bound, multipleOf: pick([2, 3]) },
    ),
    some({ type: fc.subarray(TYPES, { minLength: 1, maxLength: 3 }) }, { minimum: bound, minLength: count }),
    some({ const: pick(SCALARS) }, { description: pick(['Text']) }),
    some({ enum: fc.subarray(SCALARS, { minLength: 1, maxLength: 3 }) }, { type: pick(['string', 'integer']) }),
    pick([{}, { not: {} }, { type: 'boolean' }]),
    ...here.map($ref =>
      fc.oneof(pick([{ $ref }, { allOf: [{ $ref }] }]), some({ $ref: pick([$ref]) }, { minimum: bound })),
    ),
  ];
  if (depth === 0) return fc.oneof(...leaves);
  const inner = subschemas(isDraft7, depth - 1, { refs, here: refs });
  const beside = subschemas(isDraft7, depth - 1, { refs, here });
  const list = schema => fc.array(schema, { minLength: 1, maxLength: 3 });
  const [prefix, rest] = isDraft7 ? ['items', 'additionalItems'] : ['prefixItems', 'items'];
  return fc.oneof(
    fc.oneof(...leaves),
    objects(inner),
    some(
      { type: pick(['array', ['array', 'null']]) },
      { items: inner, minItems: count, maxItems: count, uniqueItems: fc.boolean() },
    ),
    some({ type: pick(['array']), [prefix]: list(inner) }, { [rest]: fc.oneof(inner, pick([false])), minItems: count }),
    fc.oneof(
      ...['anyOf', 'anyOf', 'oneOf', 'allOf'].map(keyword => some({ [keyword]: list(beside) }, {})),
      some({ not: beside }, { type: pick(TYPES) }),
      some({ if: beside, else: beside }, {}),
    ),
  );
}

function objects(inner) {
  const properties = fc.dictionary(pick(NAMES), inner, { maxKeys: 3, noNullPrototype: true });
  return some(
    { type: pick(['object']), properties },
    { required: fc.subarray(NAMES, { maxLength: 2 }), additionalProperties: fc.oneof(pick([false]), inner) },
  ).chain(schema =>
    fc.oneof(
      { weight: 5, arbitrary: pick([schema]) },
      some(
        {},
        {
          propertyNames: pick([{ type: 'string' }, { enum: ['a', 'b'] }]),
          minProperties: count,
          patternProperties: inner.map(item => ({ '^a': item })),
        },
      ).map(more => ({ ...schema, ...more })),
    ),
  );
}

/** Whole schemas of both dialects, with definitions, cycles, and now and then a union at the root. */
export const schemas = fc.oneof(
  ...[true, false].map(isDraft7 => {
    const keyword = isDraft7 ? 'definitions' : '$defs';
    const refs = [`#/${keyword}/x`, `#/${keyword}/y`, '#'];
    const object = objects(subschemas(isDraft7, 2, { refs, here: refs }));
    const union = fc
      .tuple(pick(['anyOf', 'oneOf']), object, object)
      .map(([key, ...branches]) => ({ type: 'object', [key]: branches }));
    const definition = subschemas(isDraft7, 1, { refs });
    return fc
      .tuple(fc.oneof(object, object, union), definition, definition)
      .map(([root, x, y]) =>
        JSON.parse(JSON.stringify({ ...root, [keyword]: { x, y }, ...(isDraft7 && { $schema: DRAFT_7 }) })),
      );
  }),
);

/** `count` values shaped after the schema, with mistakes. The same seed gives the same values. */
export function samplesOf(root, seed, count) {
  let state = (seed % 2147483646) + 1;
  const below = limit => (state = (state * 48271) % 2147483647) % limit;
  const any = values => values[below(values.length)];
  const sample = (schema, depth) => {
    if (typeof schema !== 'object' || depth > 7 || below(12) === 0) return any([...SCALARS, [], {}]);
    const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    if (branches) return sample(any(branches), depth + 1);
    if (schema.$ref)
      return sample(
        schema.$ref
          .split('/')
          .slice(1)
          .reduce((node, key) => node[key], root),
        depth + 1,
      );
    if ('const' in schema || schema.enum) return any(schema.enum ?? [schema.const]);
    const type = any([schema.type ?? TYPES].flat());
    if (type === 'object') {
      const names = [...NAMES, 'z'].filter(
        name => schema.required?.includes(name) || below(schema.properties?.[name] ? 2 : 6) === 0,
      );
      return Object.fromEntries(
        names.map(name => [name, sample(schema.properties?.[name] ?? schema.additionalProperties, depth + 1)]),
      );
    }
    if (type !== 'array')
      return any(
        SCALARS.filter(value => (value === null ? 'null' : typeof value) === type.replace('integer', 'number')),
      );
    const [prefix, rest] = Array.isArray(schema.items)
      ? [schema.items, schema.additionalItems]
      : [schema.prefixItems, schema.items];
    return Array.from({ length: below(5) }, (_, index) => sample(prefix?.[index] ?? rest, depth + 1));
  };
  return Array.from({ length: count }, () => sample(root, 0));
}
