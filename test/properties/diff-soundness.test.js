// Edits random schemas, and holds each verdict against Ajv.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareSchemas } from '../../src/contract/compare-schemas.js';
import { isZodPattern } from '../../src/runtime/portable/index.js';
import { DRAFT_7, samplesOf, schemas, subschemas, validator } from '../support/json-schemas.js';
import { seed } from '../support/seed.js';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 300);

/** The schemas that the root uses, and its definitions. */
function nodesOf(node) {
  if (typeof node !== 'object') return [];
  const named = ['properties', 'patternProperties', '$defs', 'definitions'].flatMap(key =>
    Object.values(node[key] ?? {}),
  );
  const held = 'items prefixItems additionalItems additionalProperties anyOf oneOf allOf not if else'.split(' ');
  return [node, ...[...named, ...held.flatMap(key => node[key] ?? [])].flatMap(nodesOf)];
}

const keywordAt = (node, number) => {
  const keys = Object.keys(node).filter(key => !/^(\$schema|\$defs|definitions)$/.test(key));
  return keys[number % keys.length];
};

const EDITS = [
  (node, other, number) => delete node[keywordAt(node, number)],
  (node, other, number) =>
    keywordAt(other, number) && (node[keywordAt(other, number)] = other[keywordAt(other, number)]),
  (node, other, number) => {
    const key = keywordAt(node, number);
    if (typeof node[key] === 'number' && key !== 'multipleOf') node[key] = Math.abs(node[key] + (number % 3) - 1);
    else if (Array.isArray(node[key]) && node[key].length > 1) node[key] = node[key].slice(1);
    else delete node[key];
  },
  (node, other, number) => (node.properties = { ...node.properties, ['ab'[number % 2]]: other }),
  (node, other) => node.anyOf?.push(other) ?? node.oneOf?.push(other) ?? (node.allOf = [other]),
  (node, other, number) =>
    Object.assign(
      node,
      [{ dependencies: { a: ['b'] } }, { dependencies: { b: other } }, { maxProperties: 1 }, { required: ['a'] }][
        number % 4
      ],
    ),
];

const edit = fc.tuple(fc.constantFrom(...EDITS), fc.nat(), subschemas(true, 1), subschemas(false, 1), fc.nat());

function edited(schema, edits) {
  const copy = structuredClone(schema);
  for (const [apply, place, older, newer, number] of edits) {
    const nodes = nodesOf(copy);
    apply(nodes[place % nodes.length], structuredClone(schema.$schema === DRAFT_7 ? older : newer), number);
  }
  return copy;
}

const pairs = fc
  .tuple(schemas, fc.array(edit, { maxLength: 1 }), fc.array(edit, { minLength: 1, maxLength: 2 }))
  .map(([schema, ...sides]) => sides.map(edits => edited(schema, edits)));

/** By design, the callers of an open input are taken not to send a field that its schema does not name. */
function withoutOpenness(schema) {
  const copy = structuredClone(schema);
  for (const node of nodesOf(copy))
    if ((node === copy || node.properties) && !(node.additionalProperties === false))
      node.properties = { a: {}, b: {}, const: {}, ...node.properties };
  return copy;
}

/** By design, a server that opens an output is taken not to send more than it lists. */
function withoutStrays(schema, changes) {
  const copy = structuredClone(schema);
  for (const { pointer } of changes.filter(({ kind }) => kind === 'output-opened')) {
    const steps = pointer
      .replace(/\/additionalProperties$/, '')
      .split('/')
      .slice(2);
    steps.reduce((node, step) => node[step], copy).additionalProperties = false;
  }
  return copy;
}

test.each(['input', 'output'])('no value contradicts a safe %s change, and each example shows a break', role => {
  const counts = { safe: 0, breaking: 0, risky: 0 };
  fc.assert(
    fc.property(pairs, fc.nat(), (pair, valueSeed) => {
      const [narrow, wide] = role === 'input' ? pair.map(withoutOpenness) : pair;
      const [before, after] = role === 'input' ? [narrow, wide] : [wide, narrow];
      const changes = compareSchemas(role, before, after, { isZodPattern });
      const worst = ['breaking', 'risky'].find(level => changes.some(change => change.level === level)) ?? 'safe';
      const [accepts, stillAccepts] = [validator(narrow), validator(wide)];
      const breaks = value => accepts(value) && !stillAccepts(value);
      if (changes.length > 0) counts[worst]++;
      expect(changes.filter(({ example }) => example !== undefined && !breaks(example))).toEqual([]);
      if (worst !== 'safe') return;
      const sent = withoutStrays(narrow, changes);
      expect(samplesOf(sent, valueSeed, 300).filter(breaks).slice(0, 1)).toEqual([]);
    }),
    { seed, numRuns: RUNS, endOnFailure: true },
  );
  // A comparison that always answered "risky" would pass all of the above.
  expect(counts.safe).toBeGreaterThan(RUNS / 3);
  expect(counts.risky).toBeLessThan(counts.breaking / 2);
});
