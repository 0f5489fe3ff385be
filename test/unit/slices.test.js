// How a schema or a list of tools is followed through the code that fills it.
import { expect, test } from 'vitest';
import { registrationsOf } from '../support/evaluation.js';

const HEAD = `import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
const server = new McpServer({ name: 'a', version: '1' });
const text = z.string();
const add = (name, inputSchema) => server.registerTool(name, { inputSchema }, () => {});
`;

/** One line for each form: its name, its fields or why they are unknown, and its conditions. */
async function formsOf(source, files = {}) {
  const found = await registrationsOf({
    'src/main.ts': `${HEAD}${source}\nawait server.connect(transport);`,
    ...files,
  });
  const lines = found.map(({ name = '?', listing, unreached, presence, conditions }) => {
    const fields = unreached
      ? [unreached.cause?.kind ?? unreached.code]
      : Object.keys(listing?.inputSchema.properties ?? {});
    return [`${name}(${fields.join()})`, conditions?.map(({ text }) => `if ${text}`) ?? presence ?? []]
      .flat()
      .join(' ');
  });
  return [...new Set(lines)].sort();
}

const SHAPE = '{ a: z.string() }';
const ZOD = "import * as z from 'zod';\n";

test.each([
  [
    'a default export',
    "import input from './other.js';",
    'input',
    { 'src/other.ts': `${ZOD}export default z.object(${SHAPE});` },
  ],
  [
    'a namespace',
    "import * as all from './other.js';",
    'Object.values(all)[0]',
    { 'src/other.ts': `${ZOD}export const input = ${SHAPE};` },
  ],
  [
    'a renaming barrel',
    "import { shapes } from './barrel';",
    'shapes.input',
    {
      'src/barrel/index.ts': "export * as shapes from '../other';",
      'src/other.ts': `${ZOD}const own = ${SHAPE};\nexport { own as input };`,
    },
  ],
  [
    'package imports',
    "import { input } from '#lib/other.js';",
    'input',
    {
      'package.json': { type: 'module', imports: { '#lib/*': './src/*' } },
      'src/other.ts': `${ZOD}export const input = ${SHAPE};`,
    },
  ],
  [
    'JSON',
    "import keys from './keys.json' with { type: 'json' };",
    '{ [keys.first]: z.string() }',
    { 'src/keys.json': { first: 'a' } },
  ],
  [
    'an enum and destructuring',
    "enum Key { First = 'a' }\nconst { First, ...rest } = Key;",
    '{ [First]: z.string(), ...rest }',
  ],
  ['a class', "class Builder { #key = 'a'; build() { return { [this.#key]: z.string() }; } }", 'new Builder().build()'],
  [
    'the batch limit',
    "import { MAX_BATCH_OPERATIONS } from './mcp-aot/limits.js';",
    "{ [MAX_BATCH_OPERATIONS === 100 ? 'a' : 'b']: z.string() }",
  ],
  [
    'a definition whose other members have effects',
    `const define = tool => tool;\nconst tool = define({ name: process.exit(), schema: ${SHAPE}, handler: connect() });`,
    'tool.schema',
  ],
])('a schema is followed through %s', async (_, before, schema, files = {}) => {
  expect(await formsOf(`${before}\nadd('t', ${schema});`, files)).toEqual(['t(a)']);
});

test.each([
  ['by default, less tests and what git ignores', {}, ['kept', 'legacy']],
  ['with exclude', { exclude: ['src/legacy'] }, ['kept']],
  ['with include, even if ignored', { include: ['vendor/*.ts'] }, ['ignored']],
])('sources are chosen %s', async (_, options, names) => {
  const file = name => `${HEAD}add('${name}', {});`;
  const files = {
    '.gitignore': 'vendor/',
    'src/a.ts': file('kept'),
    'src/legacy/b.ts': file('legacy'),
    'src/a.test.ts': file('test'),
    'vendor/c.ts': file('ignored'),
  };
  expect((await registrationsOf(files, options)).map(({ name }) => name)).toEqual(names);
});

test('methods that only share a name with a registration are left alone', async () => {
  const found = await registrationsOf({
    'src/main.ts': `${HEAD.replace('/server', '/sdk/server/mcp.js')}import inquirer from 'inquirer';
      class Registry { registerTool(name, schema, handler) {} }
      new Registry().registerTool('other', unknown, () => {});
      inquirer.prompt(questions, answers);
      add('t', {});`,
  });
  expect(found.map(({ name }) => name)).toEqual(['t']);
});

test('each of two servers in one file converts with its own SDK line', async () => {
  const found = await registrationsOf({
    'src/main.ts': `${HEAD}import { McpServer as Older } from '@modelcontextprotocol/sdk/server/mcp.js';
      const older = new Older({ name: 'b', version: '1' });
      add('newer', { a: text });
      older.registerTool('older', { inputSchema: { a: text } }, () => {});`,
  });
  const dialects = found.map(({ listing }) => listing.inputSchema.$schema);
  expect(dialects).toEqual([expect.stringContaining('2020-12'), expect.stringContaining('draft-07')]);
});

test.each([
  [
    'an alias of a built-in',
    "const define = Object.defineProperty; define(shape, 'b', { value: text, enumerable: true });",
  ],
  ['a destructured built-in', 'const { assign } = Object; assign(shape, { b: text });'],
  ['`call`', 'Object.assign.call(null, shape, { b: text });'],
  ['a function that does more', 'function fill(target, key) { start(); target[key] = text; } fill(shape, "b");'],
  ['a function whose result is used', 'const fill = target => (target.b = text); const last = fill(shape);'],
  ['a method of an object', 'const helpers = { fill(target) { target.b = text; } }; helpers.fill(shape);'],
  ['a method of an instance', 'class Filler { fill(target) { target.b = text; } } new Filler().fill(shape);'],
  ['a function that closes over it', "const field = key => { shape[key] = text; }; field('b');"],
])('a shape is filled through %s', async (_, fill) => {
  expect(await formsOf(`const shape = { a: text };\n${fill}\nadd('t', shape);`)).toEqual(['t(a,b)']);
});

test.each([
  ['a package', 'merge(shape, { b: text });'],
  ['a function that is not known', 'hooks[name](shape);'],
  ['an object that holds it', 'const config = { shape }; config.shape.b = text;'],
  ['an array that holds it', 'for (const each of [shape]) each.b = text;'],
  ['a callback', 'later(() => { shape.b = text; });'],
])('a shape that %s may fill is said to be unknown', async (_, fill) => {
  const source = `import { merge } from 'lodash';\nconst shape = { a: text };\n${fill}\nadd('t', shape);`;
  expect(await formsOf(source)).toEqual(['t(changed)']);
});

const ADD_ALL = 'add(tool.name, tool.fields);';

test.each([
  [
    'a loop that edits each tool',
    `const tools = [{ name: 'a', fields: {} }], table = { b: { name: 'b', fields: {} } };
     tools.forEach(tool => { tool.fields.x = text; });
     for (const tool of Object.values(table)) tool.fields.y = text;
     for (const tool of [...tools, table.b]) ${ADD_ALL}`,
    ['a(x)', 'b(y)'],
  ],
  [
    'a function that collects them',
    `const tools = [];
     function define(name, fields) { if (!name) return; tools.push({ name, fields }); }
     function defineMore() { for (const name of ['b', 'c']) define(name, { [name]: text }); }
     function unused() { define('dead', {}); }
     define('a', { a: text }); define('', {});
     if (process.env.MORE) defineMore();
     for (const tool of tools) ${ADD_ALL}
     define('late', {});`,
    ['a(a)', 'b(b) if process.env.MORE', 'c(c) if process.env.MORE'],
  ],
  [
    'a registry',
    `class Registry { #tools = new Map(); register(tool) { this.#tools.set(tool.name, tool); log(tool); } all() { return [...this.#tools.values()]; } }
     const registry = new Registry();
     const addGit = target => { target.register({ name: 'b', fields: { b: text } }); start(); };
     registry.register({ name: 'a', fields: { a: text } });
     addGit(registry);
     for (const tool of registry.all()) ${ADD_ALL}`,
    ['a(a)', 'b(b)'],
  ],
  [
    'a field that methods fill',
    `class App {
       tools = [];
       constructor(private known) { this.choose(); }
       choose() { this.tools = this.known.filter(tool => tool.name !== 'off'); }
       extend(name) { this.tools.push({ name, fields: { [name]: text } }); }
       clear() { this.tools = []; }
       list() { return this.tools; }
       mount() { for (const tool of this.list()) ${ADD_ALL} }
     }
     const app = new App([{ name: 'a', fields: { a: text } }, { name: 'off' }]);
     app.extend('b');
     app.mount();`,
    ['a(a)', 'b(b)'],
  ],
  [
    "a callback that a parameter's method gets",
    `class Notes { offer(take) { take({ name: 'a', fields: { a: text } }); } }
     const install = plugin => plugin.offer(tool => { ${ADD_ALL} });
     for (const plugin of [new Notes()]) install(plugin);`,
    ['a(a)'],
  ],
  [
    'rest parameters and spread arguments',
    `function mount(access, ...args) { const [name, fields] = args; add(access + name, fields); }
     const read = (...args) => mount('read_', ...args);
     read('a', { a: text }, () => start());
     add(...['b', { b: text }]);`,
    ['b(b)', 'read_a(a)'],
  ],
  [
    'a list handler as tsc writes an async one',
    `const load = name => __awaiter(this, void 0, void 0, function* () { return { name, inputSchema: { type: 'object' } }; });
     server.server.setRequestHandler('tools/list', () =>
       __awaiter(this, void 0, void 0, function* () { return { tools: [yield load('a')] }; }));
     add('b', {});`,
    ['a()', 'b()'],
  ],
  [
    'async functions',
    `async function load(name) { const fields = await Promise.resolve({ [name]: text }); return { name, fields }; }
     const loadAll = async () => Promise.all(['a', 'b'].map(load));
     for (const tool of await loadAll().then(tools => tools.slice(0))) ${ADD_ALL}`,
    ['a(a)', 'b(b)'],
  ],
  [
    'a memo whose key is a setting',
    `let lastKey, last;
     function shapeFor(key) { if (lastKey !== key) { last = { a: text }; lastKey = key; } return last; }
     add('memo', shapeFor(\`\${process.env.TEAM}\`));`,
    ['memo(a)'],
  ],
])('tools are followed through %s', async (_, source, expected) => {
  expect(await formsOf(source)).toEqual(expected);
});

test('modules that define their tools when they are loaded count as far as they are imported', async () => {
  const module = name => `import { define } from './registry.js';\ndefine('${name}');`;
  const files = {
    'src/registry.ts': 'export const names = [];\nexport const define = name => { names.push(name); };',
    'src/a.ts': module('a'),
    'src/b.ts': module('b'),
  };
  const source = "import { names } from './registry.js';\nimport './a.js';\nfor (const name of names) add(name, {});";
  expect(await formsOf(source, files)).toEqual(['a()', 'b() if an import of src/b.ts']);
});

test('what is awaited reads no file, and what is not awaited does not run', async () => {
  const source = `import fs from 'node:fs/promises';
    const read = async () => JSON.parse(await fs.readFile('shape.json', 'utf8'));
    add('read', await read());
    function build() { void read(); return { a: text }; }
    add('built', build());`;
  expect(await formsOf(source)).toEqual(['built(a)', 'read(unsupported)']);
});

test('a value that only the environment gives is no fault of a schema, and hides none', async () => {
  const found = await registrationsOf({
    'src/main.ts': `${HEAD}import { env } from 'node:process';
      add('default', { a: text.default(process.env.REGION) });
      add('literal', { a: z.literal(env.KIND) });
      add('date', { a: text.default(process.env.REGION), at: z.date() });`,
  });
  expect(found.map(({ schemas: [{ failure, uncompiled }] }) => failure?.path ?? uncompiled.code)).toEqual([
    'reads-environment',
    'reads-environment',
    ['at'],
  ]);
  expect(found[0].listing.inputSchema).toMatchObject({ properties: { a: { default: '(varies)' } } });
});

test('a name that only an unseen caller gives is an unknown tool', async () => {
  const found = await registrationsOf({
    'src/main.ts': `${HEAD.split('\n')[0]}\nexport function make(options = {}) { new McpServer({}).registerTool(options.name, {}, () => {}); }`,
  });
  expect(found).toMatchObject([{ name: undefined, isUncounted: true }]);
});

test('a value that is passed on twice by each of many functions has few changes', async () => {
  const step = index => `function f${index + 1}(log) { note(); f${index}(log); f${index}(log); }`;
  const source = `import { McpServer } from '@modelcontextprotocol/server';
    function f0(log) { note(); log.count = 1; }
    ${Array.from({ length: 40 }, (_, index) => step(index)).join('\n')}
    const state = { name: 'a' };
    new McpServer({}).registerTool(state.name, {}, () => {});
    f40(state);`;
  expect(await registrationsOf({ 'main.js': source })).toMatchObject([{ name: 'a' }]);
});

test("a definition's own `tool` function, called by a handler, is no registration", async () => {
  const source = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
    new McpServer({}).tool('a', (args, extra) => definition.tool(client(), args, extra));`;
  expect(await registrationsOf({ 'main.js': source })).toMatchObject([{ name: 'a' }]);
});

test('minified code keeps its words apart', async () => {
  const source = `import{McpServer as M}from'@modelcontextprotocol/server';import*as z from'zod';
    function f(k){if(k)return{a:z.string()};else return[k]}new M({}).registerTool('t',{inputSchema:f(1)},()=>{});`;
  const [{ listing }] = await registrationsOf({ 'main.js': source });
  expect(listing.inputSchema.properties).toEqual({ a: { type: 'string' } });
});

test('the code of a bundled zod is not followed', async () => {
  const source = `import { Server } from '@modelcontextprotocol/server';
    const codes = ['ZodError', 'invalid_union', 'unrecognized_keys', 'not_multiple_of'];
    function define(name) { return function () { this._zod = { name, codes }; }; }
    const Text = define('ZodString');
    new Server({}).setRequestHandler('tools/list', () => ({ tools: [{ name: 't', inputSchema: new Text() }] }));`;
  expect(await registrationsOf({ 'main.js': source })).toMatchObject([
    { name: 't', unreached: { cause: { kind: 'bundled', libraries: ['zod'] } } },
  ]);
});

test.each([
  ["['b', 'c'].forEach(name => this.add(name));", ['a', 'b', 'c']],
  ['this.add(readName());', [undefined]],
])('a constructor fills a registry through methods that call others: %s', async (fill, names) => {
  const source = `import { McpServer } from '@modelcontextprotocol/server';
    class Base { names = ['a']; add(name) { this.names.push(name); } }
    class Registry extends Base { constructor() { super(); this.addAll(); } addAll() { ${fill} } }
    const server = new McpServer({});
    for (const name of new Registry().names) server.registerTool(name, {}, () => {});`;
  expect((await registrationsOf({ 'main.js': source })).map(({ name }) => name)).toEqual(names);
});

test.each([
  'for (const plugin of [{ addTo(to) { to.b = z.string(); } }]) plugin.addTo(shape);',
  'for (const fill of [(name, to) => { to[name] = z.string(); }]) fill("b", shape);',
  'class Plugin { constructor(to) { to.b = z.string(); } }\nnew Plugin(shape);',
])('a shape that other code may fill is not taken as it was written: %s', async fill => {
  const source = `import { McpServer } from '@modelcontextprotocol/server';
    import * as z from 'zod';
    const shape = { a: z.string() };\n${fill}
    new McpServer({}).registerTool('t', { inputSchema: shape }, () => {});`;
  expect(await registrationsOf({ 'main.js': source })).toMatchObject([{ unreached: { cause: { kind: 'changed' } } }]);
});
