// Which registrations clients get. Each program is a project of its own, since one server's start decides for all files.
import { expect, test } from 'vitest';
import { contractOf } from '../../src/compiler/contract.ts';
import { registrationsOf } from '../support/evaluation.js';
import { BUILD, expand, presences, program, SDK, START } from '../support/presence.js';

const ADMIN = { 'admin.ts': 'export function addAdmin(server) { @purge }' };
const IMPORT = "import { addAdmin } from './admin.js';\n";
const SINGLETON = { 'server.ts': `${SDK}export ${BUILD}` };
const SHARED = "import { server } from './server.js';\n";

test.each([
  [
    'a function that is never called',
    program('function add() { @a }\nconst more = () => { add(); @b };'),
    { a: 'absent', b: 'absent' },
  ],
  [
    'a class that makes itself in static code',
    program(
      'class A { static { new this() } constructor() { @a } }\nclass B { static one = new this(); constructor() { @b } }',
    ),
    { a: 'always', b: 'always' },
  ],
  ['functions that only call each other', program('function f() { g(); @a }\nfunction g() { f() }'), { a: 'absent' }],
  ['an export that nothing calls', { ...ADMIN, 'main.ts': program('@a', IMPORT) }, { a: 'always', purge: 'absent' }],
  [
    'an export that a factory leaves out',
    { ...ADMIN, 'main.ts': `${SDK}export function make() { ${BUILD} @a; return server }` },
    { a: 'always', purge: 'absent' },
  ],
  [
    'a table that nothing reads',
    program('const groups = { a: () => @a };\nconst used = [() => @b];\nused.forEach(add => add());'),
    { a: 'absent', b: 'always' },
  ],
  [
    'a class that is never made',
    program(`class Tool { install() { @(this.name) } }
      class A extends Tool { name = 'a' }
      class B extends Tool { name = 'b' }
      class C { constructor() { @c } }
      for (const tool of [new A()]) if (!(tool instanceof C)) tool.install();`),
    { a: 'always', b: 'absent', c: 'absent' },
  ],
  [
    'a method that is never called',
    `${SDK}class App { server = new McpServer({});
      constructor() { this.addA(this.server) }
      addA(server) { @a }
      addB(server) { @b }
      run() { return this.server.connect(transport) } }
      new App().run();`,
    { a: 'always', b: 'absent' },
  ],
  [
    'a module that is no longer imported',
    { ...SINGLETON, 'a.ts': `${SHARED}@a`, 'b.ts': `${SHARED}@b`, 'main.ts': `${SHARED}import './a.js';${START}` },
    { a: 'always', b: 'absent' },
  ],
  [
    'a tool that is switched off at start',
    program(`@a.disable();
      const b = @b; b.remove();
      const c = @c; c.update({ enabled: false });
      const d = @d; d.disable(); d.enable();
      const add = name => @(name);
      add('e').disable(); add('f');`),
    { a: 'absent', b: 'absent', c: 'absent', d: 'always', e: 'absent', f: 'always' },
  ],
  ['a constant that is false', program('const BETA = false;\nif (BETA) @a; else @b;'), { a: 'absent', b: 'always' }],
])('absent: %s', async (_, files, expected) => expect(await presences(files)).toEqual(expected));

test.each([
  ['a project with no server', ADMIN],
  ['a server that others finish', { ...ADMIN, 'main.ts': `${SDK}export const make = () => new McpServer({});` }],
  ['a server that is never started', { ...ADMIN, ...SINGLETON }],
  [
    'a handler of requests',
    {
      ...ADMIN,
      ...SINGLETON,
      'route.ts': `${IMPORT}${SHARED}export async function POST() { addAdmin(server); ${START} }`,
      'main.ts': SHARED + START,
    },
  ],
  [
    'a whole module',
    {
      ...ADMIN,
      'main.ts': program('for (const add of Object.values(all)) add(server);', "import * as all from './admin.js';"),
    },
  ],
  ['a dynamic import by name', { ...ADMIN, 'main.ts': program("(await import('./admin.js')).addAdmin(server);") }],
  [
    'CommonJS',
    { 'admin.cjs': 'exports.add = server => { @purge };', 'main.ts': program("require('./admin.cjs').add(server);") },
  ],
  [
    'a named import of a CommonJS object',
    {
      'admin.cjs': 'module.exports = { addAdmin(server) { @purge } };',
      'main.ts': program('addAdmin(server);', IMPORT.replace('.js', '.cjs')),
    },
  ],
  [
    'a wrapper that a factory hands to its users',
    {
      'kit.ts': `${SDK}export function makeKit() { ${BUILD} return { add(name) { @(name) } }; }`,
      'tools.ts': "export const addTools = kit => kit.add('purge');",
    },
  ],
  ['a namespace', program('namespace Tools { export function add() { @purge } }\nTools.add();')],
  [
    'a method that a base class calls',
    `${SDK}import { Agent } from 'agents';\nexport class Mine extends Agent { server = new McpServer({}); init() { const { server } = this; @purge } }`,
  ],
  [
    'a method that a package calls',
    program('class Plugin { setup() { @purge } }\nuse(new Plugin());', "import { use } from 'plugins';"),
  ],
  [
    'a method that is called by key',
    program('class All { run(key) { this[key]() } addPurge() { @purge } }\nnew All().run(key);'),
  ],
  ['a listener', program('server.server.oninitialized = () => { @purge };')],
  [
    'a check that stops the program',
    `${SDK}if (!process.env.KEY) process.exit(1);\nfunction add() { if (!process.env.KEY) throw new Error(); @purge }\n${BUILD}add();${START}`,
  ],
  [
    'the choice of a transport',
    `${SDK}function add(server) { @purge }\nasync function main() { if (process.argv[2] === 'help') return; ${BUILD} add(server); ${START} }\nif (process.env.MAIN) main();`,
  ],
  ['code that runs once', program('let isDone;\nfunction add() { if (isDone) return; isDone = true; @purge }\nadd();')],
  [
    'an option that its only caller sets',
    program('function add({ admin }) { if (admin) @purge }\nadd({ admin: true });'),
  ],
  ['both arms', program('const add = () => { @purge };\nif (process.env.A) add(); else add();')],
  [
    'a tool that a call removes later',
    program("const purge = @purge;\nserver.registerPrompt('purge', {}, () => purge.remove());"),
  ],
])('always: %s', async (_, files) => expect(await presences(files)).toEqual({ purge: 'always' }));

test.each([
  [
    'a setting',
    program("if (process.env.MODE === 'rw') @a;\nprocess.env.OFF || @b;"),
    { a: "process.env.MODE === 'rw'", b: '!process.env.OFF' },
  ],
  [
    'a setting at the call',
    { ...ADMIN, 'main.ts': program('if (process.env.ADMIN) addAdmin(server);', IMPORT) },
    { purge: 'process.env.ADMIN' },
  ],
  [
    'an option of a factory',
    `${SDK}export function make(options) { ${BUILD} @a; if (options.readOnly) return server; @b; return server }`,
    { a: 'always', b: '!options.readOnly' },
  ],
  ['callers that disagree', program('function add(admin) { if (admin) @a }\nadd(true); add(false);'), { a: 'admin' }],
  [
    'an object that other code may change',
    program('const flags = { beta: false };\nload(flags); flags.beta = read();\nif (flags.beta) @a;'),
    { a: 'flags.beta' },
  ],
  ['a case', program("switch (process.env.MODE) { case 'full': @a }"), { a: "process.env.MODE === 'full'" }],
  [
    "a wrapper's own test",
    program(
      "const add = (name, writes) => { if (writes && process.env.READ_ONLY) return; @(name) };\nadd('a', false); add('b', true);",
    ),
    { a: 'always', b: '!process.env.READ_ONLY' },
  ],
  [
    'a list that a setting extends',
    program(
      "const names = ['a', ...(process.env.B ? ['b'] : [])];\nif (!process.env.C) names.push('c');\nfor (const name of names) @(name);",
    ),
    { a: 'always', b: 'process.env.B', c: '!process.env.C' },
  ],
  [
    'a filter',
    program("for (const name of ['a', 'b'].filter(each => each === 'a' || !process.env.HIDE)) @(name);"),
    { a: 'always', b: "each === 'a' || !process.env.HIDE" },
  ],
  [
    'a filter that cannot be decided',
    `${SDK}export function make(user) { ${BUILD} ['a'].filter(name => user.may(name)).forEach(name => @(name)); }`,
    { a: 'user.may(name)' },
  ],
  [
    'settings around the calls of one wrapper',
    program("const add = name => @(name);\nif (process.env.A) add('a');\nif (process.env.B) add('b');"),
    { a: 'process.env.A', b: 'process.env.B' },
  ],
  [
    'an instance that only some lists hold',
    program(`class Tool { constructor(name) { this.name = name } install() { @(this.name) } }
      const core = [new Tool('a')], more = [new Tool('b')];
      export const spare = new Tool('d');
      keep(new Tool('c'));
      const usable = tools => tools.filter(Boolean);
      usable(core).forEach(tool => tool.install());
      if (process.env.MORE) usable(more).forEach(tool => tool.install());`),
    { a: 'always', b: 'process.env.MORE', c: 'whether it gets the call `tool.install()`', d: 'absent' },
  ],
  [
    'a test that guards a write of its own variable',
    program('let level = 0;\nfunction raise() { if (level < 1) level = read(); }\nraise();\nif (level > 0) @a;'),
    { a: 'level > 0' },
  ],
  [
    'a variable that holds one handle after another',
    program('let last = @a;\nlast = @b;\nlast.disable();'),
    { a: 'whether `last.disable()` runs', b: 'whether `last.disable()` runs' },
  ],
  [
    'an object that a package gets',
    program(
      'const flags = { beta: false };\nparse(process.argv, flags);\nif (flags.beta) @a;',
      "import { parse } from 'flags';",
    ),
    { a: 'flags.beta' },
  ],
  ['a removal', program('const a = @a;\nif (process.env.SAFE) a.remove();'), { a: '!process.env.SAFE' }],
  [
    'a call of another tool',
    program("const a = @a; a.disable();\nserver.registerTool('login', {}, () => { a.enable(); @b });"),
    { a: 'whether `a.enable()` runs', b: 'a call of another tool', login: 'always' },
  ],
  [
    'a computed import',
    {
      'tools/admin.ts': ADMIN['admin.ts'],
      'main.ts': program('(await import(`./tools/${name}.js`)).addAdmin(server);'),
    },
    { purge: 'a dynamic import of src/tools/admin.ts' },
  ],
  [
    'an import behind a setting',
    { ...SINGLETON, 'a.ts': `${SHARED}@a`, 'main.ts': `${SHARED}if (process.env.A) await import('./a.js');${START}` },
    { a: 'process.env.A' },
  ],
  [
    'an import that only a bundler resolves',
    { ...ADMIN, 'main.ts': program('addAdmin(server);', "import { addAdmin } from '~/admin';") },
    { purge: 'a use of the exported `addAdmin`' },
  ],
])('conditional: %s', async (_, files, expected) => expect(await presences(files)).toEqual(expected));

test('a condition names the variables that it reads, however it gets at them', async () => {
  const source = program("const { env } = process;\nconst config = { beta: env.BETA === '1' };\nif (config.beta) @a;");
  const registrations = await registrationsOf({ 'src/main.ts': expand(source) });
  const [{ conditions }] = registrations;
  const shown = { text: 'config.beta', settings: ['BETA'], isOffByDefault: true };
  expect(conditions).toEqual([{ ...shown, answer: { question: expect.any(String), value: true } }]);
  // The question holds a path of this machine.
  expect(contractOf({ registrations }).tools[0].conditions).toEqual([shown]);
});

test('a function that is handed on too often to follow gives an unknown tool, and no overflow', async () => {
  const chain = Array.from({ length: 300 }, (_, index) => `const f${index + 1} = f${index};`).join('\n');
  const found = await registrationsOf({
    'src/main.ts': expand(program(`const f0 = name => @(name);\n${chain}\nf300('far');`)),
  });
  expect(found.map(({ name, presence }) => [name, presence])).toEqual([[undefined, undefined]]);
});

test('two variables of one name are two questions, so each combination is a form of its own', async () => {
  const part = name => `function ${name}() { const on = process.env.${name}; return on ? { ${name}: z.int() } : {}; }`;
  const body = `${part('A')}\n${part('B')}\nserver.registerTool('a', { inputSchema: z.object({ ...A(), ...B() }) }, () => {});`;
  const found = await registrationsOf({ 'src/main.ts': program(body, "import * as z from 'zod';\n") });
  const fields = found.map(({ listing }) => Object.keys(listing.inputSchema.properties).join(''));
  expect(fields.toSorted()).toEqual(['', 'A', 'AB', 'B']);
});
