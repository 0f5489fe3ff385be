// Holds the table of zod's functions against the installed versions of zod.
import { expect, test } from 'vitest';
import * as z4 from 'zod';
import * as mini from 'zod/mini';
import * as z3 from 'zod/v3';
import * as early4 from 'zod-3.25/v4';
import { ZOD_NAMES, zodFunction, zodMethod } from '../../src/program/zod-api.ts';
import { copiesDefault } from '../../src/program/zod-version.ts';

function samples(z) {
  const text = z.string();
  const plain = [z.number(), z.date(), z.array(text), z.object({}), z.enum(['a']), z.tuple([]), z.set(text)];
  const wrapped = [text.optional(), text.default('a'), text.catch('a'), text.transform(String), z.file?.()];
  return [text, ...plain, ...wrapped].filter(Boolean);
}

const member = (z, name) => name.split('.').reduce((owner, key) => owner?.[key], z);

test.each([
  [3, z3, [z3]],
  [4, z4, [z4, mini]],
])('the table gives zod %i exactly the names that it has', (major, z, modules) => {
  const hasFunction = name => modules.some(module => typeof member(module, name) === 'function');
  const hasMethod = name => samples(z).some(schema => typeof schema[name] === 'function');
  const builds = signature => signature.gives !== 'data';
  const functions = ZOD_NAMES.functions.filter(name => builds(zodFunction([name])));
  const methods = ZOD_NAMES.methods.filter(name => builds(zodMethod(name)));
  expect(functions.filter(name => !!zodFunction(['z', name], major) !== hasFunction(name))).toEqual([]);
  expect(methods.filter(name => !!zodMethod(name, major) !== hasMethod(name))).toEqual([]);
});

test('a name that runs or changes anything else has no signature', () => {
  expect(['apply', 'clone', 'openapi', 'constructor'].map(name => zodMethod(name))).toEqual(Array(4).fill(undefined));
  expect([['config'], ['registry'], ['globalRegistry', 'add'], ['z']].filter(path => zodFunction(path))).toEqual([]);
});

test.each([
  [3, z3],
  [4, z4],
])('in zod %i a method without arguments that is said to give a new schema does', (major, z) => {
  const names = ZOD_NAMES.methods.filter(name => {
    const signature = zodMethod(name, major);
    return signature?.gives === 'new' && signature.uses.length === 0 && !['pick', 'omit'].includes(name);
  });
  const same = names.filter(name => samples(z).some(schema => schema[name]?.() === schema));
  expect(names.length).toBeGreaterThan(30);
  expect(same).toEqual([]);
});

test.each([
  ['zod 3, array', z3.array(z3.string()).optional(), { major: 3 }, true],
  ['zod 3, any', z3.any(), { major: 3 }, false],
  ['zod 4', z4.any(), { major: 4, clonesDefaults: true }, false],
  ['an early zod 4', early4.array(early4.string()), { major: 4, clonesDefaults: false }, true],
])('whether a default is copied: %s', (_, schema, version, rebuilds) => {
  const fallback = [];
  expect(schema.default(fallback).parse(undefined) !== fallback).toBe(copiesDefault(version, rebuilds));
});
