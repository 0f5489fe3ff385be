import { expect, test } from 'vitest';
import { bytesOf, tokensOf } from '../../src/contract/sizes.js';

const tool = { name: 'search', description: 'Finds notes.', inputSchema: { type: 'object' } };

test('tokens count what a model gets, and nothing else', () => {
  const more = 'Every word here costs something. '.repeat(10);
  expect(tokensOf({ ...tool, title: more, outputSchema: { description: more } })).toBe(tokensOf(tool));
  expect(tokensOf({ ...tool, description: more })).toBeGreaterThan(tokensOf(tool) + 40);
  expect(tokensOf({ ...tool, inputSchema: { description: more } })).toBeGreaterThan(tokensOf(tool) + 40);
});

test('bytes count the whole entry in UTF-8', () => {
  expect(bytesOf({ ...tool, title: 'é' }) - bytesOf(tool)).toBe(',"title":""'.length + 2);
});
