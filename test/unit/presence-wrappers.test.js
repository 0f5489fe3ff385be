// Code that stands between a registration and the list, and settings whose value picks the tools.
import { expect, test } from 'vitest';
import { discover, openProgram } from '../../src/compiler/1-discover/index.ts';
import { contractOf } from '../../src/compiler/contract.ts';
import { registrationsOf } from '../support/evaluation.js';
import { expand, presences, program, SDK, START } from '../support/presence.js';
import { projectOf } from '../support/sources.js';

const BOUND = 'const original = server.registerTool.bind(server);\n';
const SKIP = "if (name === 'b' && process.env.X) return;";
const HIDDEN = "!(name === 'b') || !process.env.X";

test.each([
  program(`${BOUND}server.registerTool = (name, ...rest) => { ${SKIP} original(name, ...rest) };\n@a; @b`),
  program(`${BOUND}server.registerTool = (...args) => { const [name] = args; ${SKIP} original(...args) };\n@a; @b`),
  `${SDK}class Own extends McpServer { registerTool(name, ...rest) { ${SKIP} super.registerTool(name, ...rest) } }
   const server = new Own({});\n@a; @b${START}`,
])('a wrapper that spreads its arguments is asked about each tool: %#', async source => {
  expect(await presences(source)).toEqual({ a: 'always', b: HIDDEN });
  expect((await registrationsOf({ 'main.ts': expand(source) })).map(({ name }) => name)).toEqual(['a', 'b']);
});

test.each([
  [
    'a wrapper that applies its arguments',
    program(`const original = server.registerTool;
      server.registerTool = function () { if (!process.env.X) original.apply(this, arguments) };\n@a`),
    '!process.env.X',
  ],
  [
    'one with no test',
    program(
      'const original = server.registerTool;\nserver.registerTool = function () { original.apply(this, arguments) };\n@a',
    ),
    'always',
  ],
  [
    'a Proxy',
    `${SDK}const real = new McpServer({});
     const server = new Proxy(real, { get: (target, key) => (...args) => process.env.X && target[key](...args) });
     @a\nawait real.connect(transport);`,
    'process.env.X',
  ],
  [
    'a deletion from the store',
    program('@a; const all = server._registeredTools;\nfor (const name of off) delete all[name];'),
    'whether `delete all[name]` runs',
  ],
  [
    'a switch on what the store holds',
    program('@a; for (const tool of Object.values(server._registeredTools)) if (isOff(tool)) tool.disable();'),
    'whether `tool.disable()` runs',
  ],
  ['a look at the store', program('@a; log(Object.keys(server._registeredTools).length);'), 'always'],
])('%s', async (_, source, a) => expect(await presences(source)).toEqual({ a }));

test('a name that a wrapper changes is in doubt', async () => {
  const source = program(`${BOUND}server.registerTool = (name, ...rest) => original('my_' + name, ...rest);\n@a`);
  expect(await presences(source)).toEqual({ my_a: 'always', a: 'whether a wrapper gives it another name' });
});

test('arguments may be spread from a table', async () => {
  const source = program("for (const row of [['a', { title: 'A' }, () => {}]]) server.registerTool(...row);");
  expect(await registrationsOf({ 'main.ts': source })).toMatchObject([{ listing: { name: 'a', title: 'A' } }]);
});

test.each([
  "(process.env.X ?? 'a').split(',')",
  "{ few: ['a'], all: ['a', 'b'] }[process.env.X || 'few']",
  "['a', 'b'].slice(0, Number(process.env.X ?? 1))",
])('the total is unknown where a value picks the tools: %s', async names => {
  expect(await registrationsOf({ 'main.ts': expand(program(`for (const name of ${names}) @(name);`)) })).toMatchObject([
    { name: 'a', conditions: [{ text: 'the value of process.env.X', settings: ['X'] }] },
    { isUncounted: true },
  ]);
});

test.each([
  ["switch (process.env.X) { case 'all': return ['a', 'b']; default: return ['a']; }", "process.env.X === 'all'"],
  ["return process.env.X ? ['a', 'b'].filter(Boolean, process.env.X.trim()) : ['a'];", 'process.env.X'],
  ["new URL(process.env.X ?? 'http://localhost').port = 1;\nreturn ['a', 'b'];", 'always'],
])('and known where it only chooses an arm: %s', async (body, b) => {
  const source = program(`function names() { ${body} }\nfor (const name of names()) @(name);`);
  expect(await presences(source)).toEqual({ a: 'always', b });
  expect((await registrationsOf({ 'main.ts': expand(source) })).filter(({ isUncounted }) => isUncounted)).toEqual([]);
});

test.each([
  ["a.update({ name: 'b' });", [{ code: 'updated', at: 'src/main.ts:4' }]],
  ['a.update({ enabled: true });', []],
  ["server.registerTool('rename', {}, () => a.update({ name: 'b' }));", []],
])('an update at start leaves the list in doubt: %s', (use, gaps) => {
  const project = projectOf({ 'main.ts': expand(program(`const a = @a;\n${use}`)) });
  expect(discover(openProgram(project)).gaps).toEqual(gaps);
});

test('prompts and resources have a presence too', async () => {
  const source = program(`if (process.env.X) server.registerPrompt('p', {}, () => {});
    function unused() { server.registerResource('r', 'notes://all', {}, () => {}); }`);
  expect(await presences(source)).toEqual({ p: 'process.env.X', r: 'absent' });
});

test('a tool that a wrapper registers on either of two paths needs only one of them', async () => {
  const source = program(`function add(name) {
      if (process.env.PRO) return void @(name);
      if (name === 'a' && !process.env.X) @(name);
    }
    add('a'); add('b');`);
  const { tools } = contractOf({ registrations: await registrationsOf({ 'main.ts': expand(source) }) });
  expect(tools.map(({ key, conditions }) => [key, conditions])).toEqual([
    ['a', [{ text: 'process.env.PRO || !process.env.PRO && !process.env.X', settings: ['PRO', 'X'] }]],
    ['b', [{ text: 'process.env.PRO', settings: ['PRO'], isOffByDefault: true }]],
  ]);
});

test('a wrapper may come out of its factory in an array', async () => {
  const source = program(`function createAdder() {
      const added = [];
      const add = tool => { added.push(tool.name); @(tool.name) };
      return [add, added];
    }
    const [add] = createAdder();
    const first = { name: 'a' };
    add(first);`);
  expect(await registrationsOf({ 'main.ts': expand(source) })).toMatchObject([{ name: 'a' }]);
});

const titled = title => `{ server.registerTool(name, { title: '${title}' }, run) }`;

test.each([
  `const tools = [{ name: 'a', add(name) ${titled('a')} }, { name: 'b', add: async name => ${titled('b')} }];`,
  `function one(name) ${titled('a')}\nfunction two(name) ${titled('b')}
   const tools = [{ name: 'a', add: one }, { name: 'b', add: two }];`,
  `class A { name = 'a'; add(name) ${titled('a')} }\nclass B { name = 'b'; add(name) ${titled('b')} }
   const tools = [new A(), new B()];`,
])("each definition's own method registers only that definition: %#", async table => {
  const found = await registrationsOf({
    'main.ts': program(`${table}\nfor (const tool of tools) tool.add(tool.name);`),
  });
  expect(found.map(({ listing }) => listing.name + listing.title)).toEqual(['aa', 'bb']);
});

test.each([
  "switch (row.kind) { case 'tool': @(row.name) }",
  "if (row.kind !== 'tool') { if (!row.isKept) continue; }\n@(row.name);",
])("a row's own values rule it out: %s", async body => {
  const rows = "[{ name: 'a', kind: 'tool' }, { name: 'b', kind: 'prompt' }]";
  expect(await presences(program(`for (const row of ${rows}) { ${body} }`))).toEqual({ a: 'always' });
});

test.each([
  ["const more = await fetch(url);\nconst names = ['a', ...(more ?? [])];", [{ name: 'a' }, { isUncounted: true }]],
  ['const names = (await fetch(url)).names || [];', [{ isUncounted: true }]],
])('a fallback does not stand for a list that could not be evaluated: %s', async (list, expected) => {
  const source = program(`${list}\nfor (const name of names) @(name);`);
  expect(await registrationsOf({ 'main.ts': expand(source) })).toMatchObject(expected);
});

test('but it does for an option that no caller gives', async () => {
  const source = `${SDK}export function make({ more }) { const server = new McpServer({});
    for (const name of ['a', ...(more ?? [])]) @(name); }`;
  expect(await registrationsOf({ 'main.ts': expand(source) })).toMatchObject([{ name: 'a' }]);
});

test('a loop that is empty for every caller has an unknown number of tools', async () => {
  const add = 'function add(names) { for (const name of names) @(name); }\n';
  const found = calls => registrationsOf({ 'main.ts': expand(program(add + calls)) });
  expect(await found('add([]);')).toMatchObject([{ isUncounted: true }]);
  expect(await found("add([]); add(['a']);")).toMatchObject([{ name: 'a' }]);
});

test.each([
  ["['b'].forEach(name => registry.enter(name));", ['a', 'b']],
  ["const other = new Registry(); other.enter('b'); keep(registry);", ['a']],
  ["registry.enter('b').enter('c');", ['a', 'b', 'c']],
  ["for (const plugin of [given => given.enter('b')]) plugin(registry);", ['a', undefined]],
  ["class Plugin { constructor(to) { this.to = to; this.to.enter('b'); } }\nnew Plugin(registry);", ['a', undefined]],
])('a registry is replayed, or known in part: %s', async (fill, names) => {
  const source = program(`class Registry { names = ['a']; enter(name) { this.names.push(name); return this; } }
    const registry = new Registry();\n${fill}\nfor (const name of registry.names) @(name);`);
  expect((await registrationsOf({ 'main.ts': expand(source) })).map(({ name }) => name)).toEqual(names);
});
