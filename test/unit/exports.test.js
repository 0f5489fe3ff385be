// Build output names its imports and exports through helpers, which must lead to the same declarations.
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { openProgram } from '../../src/compiler/1-discover/index.ts';
import { pathOf, projectOf } from '../support/sources.js';

const SOURCES = {
  'kinds.js': "export enum Kind { Note = 'note' }\nexport const LIMIT = 3;",
  'barrel.js': "export * from './kinds.js';",
  'main.js':
    "import * as z from 'zod';\nimport { Kind, LIMIT } from './barrel.js';\nconsole.log([z.string, Kind, LIMIT]);",
};

test.each([
  ['esbuild', text => transformSync(text, { loader: 'ts', format: 'cjs' }).code],
  ['tsc', text => ts.transpile(text, { module: 'commonjs', target: 'es2022', esModuleInterop: true })],
])("names are followed through %s's CommonJS", (_, compile) => {
  const files = Object.fromEntries(Object.entries(SOURCES).map(([name, text]) => [name, compile(text)]));
  const { program } = openProgram(projectOf(files));
  const [list] = program.source(pathOf('main.js')).statements.at(-1).expression.arguments;
  const [library, ...declared] = list.elements.map(node => program.meaning(node));
  expect(library).toMatchObject({ specifier: 'zod', path: ['string'] });
  expect(declared.map(({ node }) => program.fileOf(node))).toEqual([pathOf('kinds.js'), pathOf('kinds.js')]);
});
