import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { compareLists, compareRuns } from '../../src/compiler/2-evaluate/variation.ts';

const ROOT = path.resolve('/people/ada/my code/server');

function run(field) {
  const inputSchema = { type: 'object', properties: { a: { type: 'string', ...field } } };
  const schemas = [{ json: JSON.stringify(inputSchema), fingerprint: 'same' }];
  return [{ kind: 'tool', name: 'save', site: 'a.js:1:1', schemas, listing: { name: 'save', inputSchema } }];
}

function compared(first, second) {
  const [{ schemas, listing }] = compareRuns(first, second, ROOT);
  return { varies: schemas[0].varies ?? false, field: listing.inputSchema.properties.a };
}

test('what both runs agree on is kept', () => {
  const field = { type: 'string', default: '/usr/src' };
  expect(compared(run(field), run(field))).toEqual({ varies: false, field });
});

test.each([
  ['another value', { default: 'a' }, run({ default: 'b' }), { default: '(varies)' }],
  ['no value', { default: 'a' }, run({}), { default: '(varies)' }],
  ['fewer items', { enum: ['a', 'b'] }, run({ enum: ['a'] }), { enum: ['a', '(varies)'] }],
  ['failed', { default: 'a' }, [], { default: '(varies)' }],
])('a value varies if the second run has %s', (_, field, second, shown) => {
  expect(compared(run(field), second)).toEqual({ varies: true, field: { type: 'string', ...shown } });
});

test.each([
  [`${ROOT}/data`, './data'],
  [`${path.dirname(ROOT)}/sibling`, '../sibling'],
  [`${pathToFileURL(ROOT).href}/data`, 'file://./data'],
])('the path %s reaches no generated file', (text, shown) => {
  const same = run({ default: text });
  expect(compared(same, same)).toEqual({ varies: true, field: { type: 'string', default: shown } });
});

test('a listed tool is masked in the same way', () => {
  const tools = [{ name: 'save', description: `Saves in ${ROOT}`, title: os.hostname() }];
  expect(compareLists(tools, [{ ...tools[0], title: '' }], ROOT)).toEqual([
    { name: 'save', description: 'Saves in .', title: '(varies)' },
  ]);
});
