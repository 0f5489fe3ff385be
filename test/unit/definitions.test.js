import { expect, test } from 'vitest';
import { definitionOf } from '../../src/program/definitions.js';
import { Project } from '../../src/project/project.js';
import { folderWith } from '../support/folder.js';

const project = new Project({
  root: folderWith({
    'a-dispatch.ts': `// name: 'listed'
import '@modelcontextprotocol/sdk';
export const run = name => { switch (name) { case 'listed': case 'only_run': return log('listed', name); } };
export enum Names { Search = 'by_enum' }`,
    'tools.ts': `import { Names } from './a-dispatch.js';
export const tools = [
  { name: 'listed', inputSchema: { properties: {
    filter: { properties: { limit: {} } },
    limit: {},
  } } },
  { name: Names.Search, description: 'Searches' },
];
add('wrapped', {
  limit: 1 });
export const table = { keyed: { limit: 1 } };
export class Tool { name = 'of_class' as const; }`,
  }),
});

test.each([
  ['listed', [], 3],
  ['listed', ['limit'], 5],
  ['listed', ['filter', 'limit', 'unwritten'], 4],
  ['by_enum', [], 7],
  ['wrapped', ['limit'], 10],
  ['keyed', [], 11],
  ['of_class', [], 12],
  ['only_run', [], undefined],
])('%s with the fields %j is defined on line %s', (name, fields, line) => {
  expect(definitionOf(project, name, fields)).toEqual(line && { file: 'tools.ts', line, column: expect.any(Number) });
});
