import { describe, expect, test } from 'vitest';
import { openProgram } from '../../src/compiler/1-discover/index.ts';
import { ownLineageOf } from '../../src/program/classes.ts';
import { pathOf, projectOf } from '../support/sources.js';

/** The analysis of a file, and the argument of its `use(…)`. */
function open(text) {
  const { program, sources, calls } = openProgram(projectOf({ 'main.js': text }));
  const start = text.indexOf('use(') + 'use('.length;
  const end = text.indexOf(');', start);
  return { program, sources, calls, argument: program.expressionAt(pathOf('main.js'), { start, end }) };
}

const textsOf = nodes => nodes.map(node => node.getText());

function seenIn(text) {
  const { sources, argument } = open(text);
  return textsOf(sources.seen(argument));
}

describe('tracing a value back', () => {
  // The program, the sources that a proof gets, and those that are seen where they differ.
  test.each([
    ['const a = 1; use(a);', ['1']],
    ['const a = c() ? 1 : 2; use(a);', ['1', '2']],
    ['const a = { b: { c: 1 } }; use(a.b.c);', ['1']],
    ['function f(a) { use(a); } f(1); f(2);', ['1', '2']],
    ['function f(a = 0) { use(a); } f(1);', ['1', '0'], ['1']],
    ['const f = () => ({ a: 1 }); use(f().a);', ['1']],
    ['const f = () => 1; use(f());', ['1'], ['f()']],
    ['let a = 1; a = 2; use(a);', ['a'], ['1']],
    ['var a = 1; use(a);', ['a = 1'], ['1']],
    ['const a = { b: 1 }; other.b = 2; use(a.b);', ['a.b'], ['1']],
    ['const a = { b: 1, ...other }; use(a.b);', ['a.b'], ['1']],
    ['const a = { b: 1, [key]: 2 }; use(a.b);', ['a.b'], ['1']],
    ['const a = { get b() { return 1; } }; use(a.b);', ['a.b'], []],
    ['const f = async () => 1; use(f());', ['f()']],
    ['function f(a) { use(a); } f(1); other(f);', ['a'], ['1']],
    ['function f(a) { use(a); } f(1); f(...[]);', ['a'], ['1']],
    ['function f(...a) { use(a); } f(1);', ['...a'], ['1']],
    ['const { a } = { a: 1, b: 2 }; use(a);', ['a'], ['1']],
    ['for (const { a } of [{ a: 1 }, ...[{ a: 2 }]]) use(a);', ['a'], ['1', '2']],
    ['[1, 2].filter(Boolean).forEach(a => { use(a); });', ['a'], ['1', '2']],
    ['for (const [, a] of Object.entries({ b: 1 })) use(a);', ['a'], ['1']],
    ['const f = a => ({ a }); f(2); use(f(1).a);', ['2', '1'], ['1']],
  ])('%s', (text, sure, seen = sure) => {
    const { sources, argument } = open(text);
    expect(textsOf(sources.of(argument))).toEqual(sure);
    expect(textsOf(sources.seen(argument))).toEqual(seen);
  });

  const chain = passOn => Array.from({ length: 5000 }, (_, n) => `function f${n + 1}(value) { ${passOn(`f${n}`)} }`);

  test.each([
    ['once', callee => `${callee}(value);`],
    ['twice', callee => `${callee}(value); ${callee}(value);`],
  ])('goes through thousands of functions that each pass it on %s', (_, passOn) => {
    const text = ['function f0(value) { use(value); }', ...chain(passOn), 'f5000(new Map());'].join('\n');
    expect(seenIn(text)).toEqual(['new Map()']);
  });

  test('gives the sources in the order of the code, and ends in a cycle of calls', () => {
    const text = `function a(x) { use(x); b(x); } function b(y) { a(y); } a(c() ? 1 : 2); b(3);`;
    expect(seenIn(text)).toEqual(['1', '2', '3']);
    expect(seenIn('function a(x) { use(x); b(x); } function b(y) { a(y); }')).toEqual([]);
  });
});

test.each([
  ['f(1);', ['1']],
  ['const g = other ?? f; g(1);', ['1']],
  ['let g; g = f; g(1);', ['1']],
  ['f.call(null, 1); f.bind(null, 2)();', ['1', '2']],
  ['const table = { run: f }; table.run(1);', ['1']],
  ['function call(g) { g(1); } call(f);', ['1']],
  ['function call(g = f) { g(1); } call();', ['1']],
  ['const make = () => [0, f]; const [, g] = make(); g(1);', ['1']],
  ['f(1); f.apply(null, [2]);', ['1'], false],
  ['f(1); other(f);', ['1'], false],
  ['f(1); new Other(f);', ['1'], false],
  ['f(1); const table = { [key]: f };', ['1'], false],
  ['f(1); const list = [...other, f];', ['1'], false],
])('following a function forward through %s', (text, given, isComplete = true) => {
  const { program, calls, argument } = open(`function f(a) { use(a); } ${text}`);
  const callers = calls.callersOf(program.declarationOf(argument).parent);
  expect(callers.calls.map(({ args }) => textsOf(args).join())).toEqual(given);
  expect(callers.isComplete).toBe(isComplete);
});

test.each([
  ['const a = { run() {} }; use(a.run);', 'run() {}'],
  ['class A { run() {} } const B = class extends A {}; use(new B().run);', 'run() {}'],
  ['class A { run = () => 1; } class B { a = new A(); go() { use(this.a.run); } }', '() => 1'],
  ['let run = () => 1; run = other; use(run);', undefined],
  ['class A { run() {} } use((c() ? new A() : other).run);', undefined],
])('the one function that runs in %s', (text, expected) => {
  const { calls, argument } = open(text);
  expect(calls.soleCalleeOf(argument)?.getText()).toBe(expected);
});

test('classes that extend each other have a lineage that ends', () => {
  const { program, argument } = open('class A extends B {} class B extends A {} use(A);');
  expect(ownLineageOf(program, argument).map(({ name }) => name.text)).toEqual(['A', 'B']);
});
