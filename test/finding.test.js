// Ways in which servers declare their tools. Each case is a file of one project, so that one build serves them all.
// `connect` ends the build, so each case also shows that nothing runs which no schema reads.
import { beforeAll, describe, expect, test } from 'vitest';
import { compile } from '../dist/index.js';
import { TestProject, V1, V2 } from './support/project.js';

const HEAD = `import { McpServer } from '${V2}';
import * as z from 'zod';
import { kill, pid } from 'node:process';
const server = new McpServer({ name: 'a', version: '1' });
const reply = () => ({ content: [] });
const connect = () => kill(pid, 'SIGKILL');
const text = z.string();
`;

/** The source, and the fields of each form of each tool. Every name starts with its case's key. */
const CASES = {
  options: [
    `const add = ({ tool, api }) => server.registerTool(tool.name, { inputSchema: z.object(tool.fields) }, () => api);
     const shared = { api: connect() };
     for (const tool of [{ name: 'options', fields: { a: text }, ...(connect() ? { _meta: {} } : {}) }]) add({ tool, ...shared });`,
    { options: ['a'] },
  ],
  helper: [
    `function build(api, fields) { const probe = api.probe(); return { inputSchema: z.object(fields), probe }; }
     server.registerTool('helper', build(connect(), { a: text }), reply);`,
    { helper: ['a'] },
  ],
  filled: [
    `const shape = { a: text };
     server.registerTool('filled_early', { inputSchema: shape }, reply);
     for (const key of ['b', 'skip', 'c']) { if (key === 'skip') continue; connect(); shape[key] = text; }
     const page = fields => { fields.page = text; };
     page(shape);
     const config = { description: 'x' };
     config.client = connect();
     config.inputSchema = shape;
     server.server.onerror = reply;
     server.registerTool('filled_late', config, reply);`,
    { filled_early: ['a'], filled_late: ['a b c page'] },
  ],
  memo: [
    `let key, cached;
     function shapeFor(field) { if (!cached || key !== field) { cached = { [field]: text }; key = field; } return cached; }
     for (const field of ['a', 'b']) server.registerTool('memo_' + field, { inputSchema: shapeFor(field) }, reply);`,
    { memo_a: ['a'], memo_b: ['b'] },
  ],
  classes: [
    `abstract class Base {
       api = connect();
       constructor(readonly name: string) { connect(); }
       abstract get fields(): object;
       mount() { server.registerTool(this.name, { inputSchema: this.fields }, reply); }
     }
     class One extends Base { constructor() { super('classes_one'); } get fields() { return { a: text }; } }
     class Two extends Base { get fields() { return { b: text }; } }
     [new One(), new Two('classes_two')].forEach(tool => tool.mount());`,
    { classes_one: ['a'], classes_two: ['b'] },
  ],
  bound: [
    `const add = server.registerTool.bind(server);
     add('bound', { inputSchema: { a: text } }, reply);`,
    { bound: ['a'] },
  ],
  made: [
    `const adder = prefix => (name, inputSchema) => server.registerTool(prefix + name, { inputSchema }, reply);
     const left = adder('made_l'), right = adder('made_r');
     left('1', { a: text });
     right('2', { b: text });`,
    { made_l1: ['a'], made_r2: ['b'] },
  ],
  counted: [
    `for (let n = 1; n <= 2; n++) server.registerTool('counted' + n, { inputSchema: { ['f' + n]: text } }, reply);`,
    { counted1: ['f1'], counted2: ['f2'] },
  ],
  setting: [
    `server.registerTool('setting', { inputSchema: { a: text, ...(process.env.TEAM ? {} : { team: text }) } }, reply);
     export const add = user => server.registerTool('setting_user', { inputSchema: user.isAdmin ? { all: text } : { own: text } }, reply);`,
    { setting: ['a', 'a team'], setting_user: ['all', 'own'] },
  ],
  hidden: [
    `const without = (shape, key) => Object.fromEntries(Object.entries(shape).filter(([own]) => own !== key));
     server.registerTool('hidden_none', { inputSchema: without({ a: text, b: text }, process.env.HIDE) }, reply);
     server.registerTool('hidden_one', { inputSchema: without({ a: text }, process.env.HIDE) }, reply);
     server.registerTool('hidden_first', { inputSchema: without({ a: text, b: text }, process.env.HIDE ?? 'a') }, reply);`,
    { hidden_none: ['a b'], hidden_one: ['a'], hidden_first: ['a b', 'b'] },
  ],
  chosen: [
    `const all = [{ name: 'chosen_a', fields: { a: text } }, { name: 'chosen_b' }, { name: 'chosen_no', isHidden: true }, { name: 'chosen_off', isOff: true }];
     export function add(grants) {
       for (const tool of all.filter(each => !each.isOff).filter(each => grants.has(each.name))) {
         if (tool.isHidden) continue;
         if (tool.fields) server.registerTool(tool.name, { inputSchema: tool.fields }, reply);
         else server.registerTool(tool.name, { inputSchema: { none: text } }, reply);
       }
     }`,
    { chosen_a: ['a'], chosen_b: ['none'] },
  ],
  shape: [
    `const loaded = await import(process.env.PLUGINS);
     export const first = { name: 'shape_a', params: { a: text }, run: reply };
     export class Second { name = 'shape_b'; params = { b: text }; run() {} }
     export const other = { name: 'shape_json', params: { type: 'object' }, run: reply };
     for (const tool of loaded.tools) server.registerTool(tool.name, { inputSchema: tool.params }, tool.run);`,
    { shape_a: ['a'], shape_b: ['b'] },
  ],
  registry: [
    `class Registry {
       tools = new Map();
       add(tool) { this.tools.set(tool.name, tool); }
       mount() { for (const [name, tool] of this.tools) server.registerTool(name, { inputSchema: tool.args }, tool.handler); }
     }
     (connect() ? new Registry() : new Registry()).add({ name: 'registry', args: { a: text }, handler: reply });`,
    { registry: ['a'] },
  ],
  keyed: [
    `import { tool } from 'another-framework';
     const define = definition => definition;
     const common = { fields: { b: text } };
     export const table = api => ({
       keyed_a: { fields: { a: text }, execute: () => api },
       keyed_b: define({ ...common, execute() {} }),
       keyed_form: { fields: { c: text } },
       keyed_foreign: tool({ fields: { d: text }, execute() {} }),
     });
     for (const [name, { fields }] of Object.entries(await table(connect()))) server.registerTool(name, { inputSchema: fields }, reply);`,
    { keyed_a: ['a'], keyed_b: ['b'] },
  ],
  order: [
    `function take(list) { return list.shift(); }
     function build() {
       const keys = ['a', 'b', 'c'];
       const { length } = keys;
       const first = take(keys);
       return { [keys[0] + length]: text, [first]: text };
     }
     server.registerTool('order', { inputSchema: build() }, reply);`,
    { order: ['b3 a'] },
  ],
  staged: [
    `const own = { staged_top: { a: text }, staged_deep: { b: text } };
     function stage({ target, user, tools }) {
       const staged = [];
       target.server.onerror = connect();
       for (const [name, fields] of Object.entries(tools ?? own)) {
         if (!user.may(name)) continue;
         const isListed = !tools ? name.endsWith('top') : true;
         if (isListed) staged.push({ name, config: { inputSchema: fields, description: 'See arguments.' } });
       }
       return staged;
     }
     export function build({ user, tools }) {
       for (const { name, config } of stage({ target: server, user, tools })) server.registerTool(name, config, reply);
     }`,
    { staged_top: ['a'] },
  ],
  patched: [
    `const original = server.registerTool.bind(server);
     server.registerTool = (name, config, handler) => original(name, config, handler);
     server.registerTool('patched', { inputSchema: { a: text } }, reply);`,
    { patched: ['a'] },
  ],
  own: [
    `function lean(schema) {
       schema['~standard'].jsonSchema = { input: () => ({ ...z.toJSONSchema(schema, { io: 'input' }), title: 'lean' }) };
       return schema;
     }
     server.registerTool('own', { inputSchema: lean(z.object({ a: text })) }, reply);`,
    { own: ['a'] },
  ],
};

describe('ordinary code', () => {
  let result;
  beforeAll(async () => {
    const project = new TestProject(
      Object.fromEntries(Object.entries(CASES).map(([key, [source]]) => [`src/${key}.ts`, HEAD.concat(source)])),
    );
    result = await compile({ root: project.root });
  }, 120_000);

  test.each(Object.entries(CASES))('%s', (key, [, expected]) => {
    const forms = {};
    for (const { name, inputSchema } of JSON.parse(result.files['tools.json']).tools.filter(tool =>
      tool.name.startsWith(key),
    ))
      (forms[name] ??= []).push(Object.keys(inputSchema.properties).join(' '));
    for (const list of Object.values(forms)) list.sort();
    expect(forms).toEqual(expected);
  });

  test('each tool counts once, and lacks only its wiring', () => {
    const total = Object.values(CASES).flatMap(([, tools]) => Object.keys(tools)).length;
    expect(result.summary.tools).toEqual({ total, checked: total, compiled: 0 });
    expect(result.diagnostics.filter(({ message }) => !message.includes('the generated folder'))).toEqual([]);
    expect(result.summary.gaps).toEqual([
      { code: 'found-by-shape', at: 'src/keyed.ts:17' },
      { code: 'found-by-shape', at: 'src/registry.ts:11' },
      { code: 'found-by-shape', at: 'src/shape.ts:12' },
    ]);
  });
});

test("a converter's result is its tool's through a variable, and counts apart where it is edited there", async () => {
  const source = `${HEAD}function plain(name) { const inputSchema = z.toJSONSchema(z.object({ a: text })); return { name, inputSchema }; }
function edited(name) { const json = z.toJSONSchema(z.object({ b: text })); delete json.$schema; return { name, inputSchema: json }; }
server.server.setRequestHandler('tools/list', () => ({ tools: [plain('plain'), edited('edited')] }));`;
  const { files, summary } = await compile({ root: new TestProject({ 'src/server.ts': source }).root });
  expect(JSON.parse(files['tools.json']).tools.map(({ name }) => name)).toEqual(['edited', 'plain']);
  expect([summary.tools.checked, summary.others.checked]).toEqual([2, 1]);
});

test('what is not known is said to be so', async () => {
  const project = new TestProject({
    'src/server.ts': `${HEAD}import { addTools } from 'toolkit';
import { shape } from 'only-a-bundler-knows';
addTools(server);
server.registerTool('aliased', { inputSchema: shape }, reply);
server.registerTool('described', { description: connect(), inputSchema: { a: text } }, reply);
server.registerTool('placed', { inputSchema: { a: text.describe(import.meta.dirname + '/../..') } }, reply);
export const add = id => server.registerTool(id, { inputSchema: { b: text } }, reply);
server.server.setRequestHandler('tools/list', reply);`,
  });
  const { summary, files, diagnostics } = await compile({ root: project.root });
  expect(summary).toMatchObject({ tools: { total: 4, checked: 3 }, isTotalKnown: false });
  expect(summary.gaps).toEqual([
    { code: 'uncounted', at: 'src/server.ts:14' },
    { code: 'server-escapes', callee: '`addTools`', at: 'src/server.ts:10' },
    { code: 'list-replaced', at: 'src/server.ts:15' },
  ]);
  expect(diagnostics[0].message).toContain('the import "only-a-bundler-knows" at src/server.ts:9 cannot be found');
  const { tools, unknown } = JSON.parse(files['tools.json']);
  expect(unknown).toEqual({
    total: true,
    listHandler: true,
    tools: ['aliased'],
    members: { described: ['description'] },
  });
  expect(tools[1].inputSchema.properties.a.description).toBe('(varies)');
});

test('a prompt does not hide that no tool was checked', async () => {
  const source = `${HEAD}server.registerPrompt('p', { argsSchema: { a: text } }, reply);
server.registerTool('t', await import(process.env.CONFIG), reply);`;
  expect((await compile({ root: new TestProject({ 'src/server.ts': source }).root })).whyEmpty).toContain(
    'Not one tool',
  );
});

describe('entries', () => {
  const LOADED = `import fs from 'node:fs';
import * as z from 'zod';
export function addTools(server) {
  const add = (name, shape) => server.registerTool(name, { inputSchema: shape }, () => ({ content: [] }));
  add(process.env.API_KEY, { [fs.readFileSync('data/field.txt', 'utf8')]: z.string() });
  if (process.env.MORE) add('unrun', JSON.parse(process.env.MORE));
}`;

  test('the suggested command runs a program that needs a key, a file and the newest protocol', async () => {
    const project = new TestProject({
      'package.json': { type: 'module', bin: { demo: 'dist/cli.js' } },
      'data/field.txt': 'city',
      'src/tools.js': LOADED,
      'src/cli.js': `import { McpServer } from '${V2}';
import { serveStdio } from '${V2}/stdio';
import { addTools } from './tools.js';
if (!process.env.API_KEY) throw new Error('Not configured.\\nSet API_KEY.');
serveStdio(() => { const server = new McpServer({ name: 'a', version: '1' }); addTools(server); return server; }, { legacy: 'reject' });`,
    });
    const [, flags] = /To run src\/cli\.js once and find it: mcp-aot check (.*)/.exec(
      (await project.cli('check')).stderr,
    );
    expect(flags).toBe('--run');
    expect((await project.cli('check', '--entry', 'src/cli.js')).stderr).toMatch(/Not configured\.\s+Set API_KEY/);
    const { summary, diagnostics } = await project.report(...flags.split(' '));
    // The entry ran the wrapper, but not its second call.
    expect([summary.tools, diagnostics.map(({ tool }) => tool)]).toEqual([
      { total: 2, checked: 1, compiled: 1 },
      ['unrun'],
    ]);
  });

  test('the error of a list that fails is shown', async () => {
    const project = new TestProject({
      'src/server.js': `import { Server } from '${V2}';
export const server = new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => { throw new Error('The catalog is offline'); });`,
    });
    const { status, stderr } = await project.cli('check', '--entry', 'src/server.js#server');
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('src/server.js#server answered tools/list with the error "The catalog is offline"'),
    ]);
  });

  test("a Worker loads with Cloudflare's modules and a text file", async () => {
    const project = new TestProject({
      'src/guide.md': 'Ask nicely.',
      'src/worker.ts': `import { DurableObject, env } from 'cloudflare:workers';
import { createMcpHandler, McpServer } from '${V2}';
import guide from './guide.md';
export class Room extends DurableObject {}
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: 'a', version: '1' });
  server.registerTool(env.TOOL, { description: guide }, () => ({ content: [] }));
  return server;
}, { legacy: 'reject' });
export default { fetch: (request: Request) => handler.fetch(request) };`,
    });
    const { files } = await compile({
      root: project.root,
      entries: [{ file: 'src/worker.ts', export: 'default', env: { TOOL: 'ask' } }],
    });
    expect(JSON.parse(files['tools.json']).tools).toMatchObject([{ name: 'ask', description: 'Ask nicely.' }]);
  });

  test('a CommonJS file is run as the main module', async () => {
    const project = new TestProject({
      'package.json': {},
      'main.js': `const { McpServer } = require('${V1}');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const server = new McpServer({ name: 'a', version: '1' });
server.registerTool(require('./name.txt'), { inputSchema: { a: require('zod').string() } }, () => ({ content: [] }));
if (require.main === module) server.connect(new StdioServerTransport());`,
      'name.txt': 'plain',
    });
    expect((await project.report('--entry', 'main.js')).summary.tools).toEqual({ total: 1, checked: 1, compiled: 1 });
  });
});
