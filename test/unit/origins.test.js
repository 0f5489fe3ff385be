import { expect, test } from 'vitest';
import { openProgram } from '../../src/compiler/1-discover/index.ts';
import { originsOf } from '../../src/program/origins.ts';
import { pathOf, projectOf } from '../support/sources.js';

/** The origins of the argument of `use(…)`. */
function originsIn(text) {
  const analysis = openProgram(projectOf({ 'main.js': text }));
  const start = text.indexOf('use(') + 'use('.length;
  const argument = analysis.program.expressionAt(pathOf('main.js'), { start, end: text.indexOf(')', start) });
  return originsOf(analysis, argument).map(node => node.getText());
}

const chain = passOn => Array.from({ length: 5000 }, (_, n) => `function f${n + 1}(value) { ${passOn(`f${n}`)} }`);

test.each([
  ['once', callee => `${callee}(value);`],
  ['twice', callee => `${callee}(value); ${callee}(value);`],
])('a value is traced through thousands of functions that each pass it on %s', (_, passOn) => {
  const text = ['function f0(value) { use(value); }', ...chain(passOn), 'f5000(new Map());'].join('\n');
  expect(originsIn(text)).toEqual(['new Map()']);
});

test('origins come in the order of the source, and a cycle of calls ends', () => {
  const text = `function a(x) { use(x); b(x); } function b(y) { a(y); } a(1 > 0 ? 'first' : 'second'); b('third');`;
  expect(originsIn(text)).toEqual(['first', 'second', 'third'].map(word => `'${word}'`));
  expect(originsIn('function a(x) { use(x); b(x); } function b(y) { a(y); }')).toEqual([]);
});
