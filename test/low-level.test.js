// Servers that answer list requests themselves, and what else the SDK offers, against the running server.
import { expect, test } from 'vitest';
import { compile } from '../dist/index.js';
import { offeredBy, servedBy } from './support/contracts.js';
import { registrationsOf } from './support/evaluation.js';
import { TestProject } from './support/project.js';

const V1 = `import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as types from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
const INFO = { name: 'a', version: '1' };
`;
const V2 = `import { McpServer, ResourceTemplate, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
const INFO = { name: 'a', version: '1' };
`;
const CONNECT = '\nawait server.connect(new StdioServerTransport());';
const REQUESTS = {
  v1: ['Tools', 'Prompts', 'Resources', 'ResourceTemplates'].map(name => `types.List${name}RequestSchema`),
  v2: ['tools', 'prompts', 'resources', 'resources/templates'].map(name => `'${name}/list'`),
};

async function compare(source) {
  const files = { 'src/main.js': source + CONNECT };
  const [served, found] = await Promise.all([
    servedBy(new TestProject(files).root, ['src/main.js']),
    registrationsOf(files),
  ]);
  expect(offeredBy(found.filter(({ kind }) => kind !== 'conversion'))).toEqual(served);
  return Object.values(served).map(list => (Array.isArray(list) ? list.length : list));
}

test.each([
  ['v1', V1],
  ['v2', V2],
])('every list of a low-level server on %s, however its JSON is made', async (line, head) => {
  const [tools, prompts, resources, templates] = REQUESTS[line];
  const counts = await compare(`${head}
const written = { name: 'written', description: 'By hand.', inputSchema: { type: 'object', properties: { n: { type: 'number' } } } };
const trim = ({ $schema, ...json }) => json;
const viaHelper = (name, schema) => ({ name, inputSchema: trim(z.toJSONSchema(schema)) });
function homeMade(shape) {
  const properties = {};
  for (const [key, field] of Object.entries(shape)) properties[key] = { type: field.def.type };
  return { type: 'object', properties };
}
class App extends Server {
  constructor() {
    super(INFO, { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: ['Be', 'brief.'].join(' ') });
    this.setRequestHandler(${tools}, async request => {
      console.error('asked', request.method);
      try {
        const tools = [written, viaHelper('helped', z.object({ a: z.string() }))];
        tools.push({ name: 'own', inputSchema: homeMade({ b: z.boolean() }), run() {} });
        return { tools };
      } catch {
        return { tools: [] };
      }
    });
    this.setRequestHandler(${prompts}, this.prompts.bind(this));
    this.setRequestHandler(${resources}, () => ({ resources: [] }));
    this.setRequestHandler(${templates}, listTemplates);
  }
  async prompts() {
    return { prompts: [{ name: 'sum', arguments: [{ name: 'topic', required: true }] }] };
  }
}
function listTemplates() {
  return { resourceTemplates: ['a', 'b'].map(name => ({ name, uriTemplate: name + '://{id}' })) };
}
const server = new App();`);
  expect(counts).toEqual(['Be brief.', 3, 1, 0, 2]);
});

const OFFERS = `server.registerPrompt('sum', { title: 'Sum', argsSchema: { topic: z.string().describe('Of what').optional() } }, () => {});
server.registerResource('all', 'notes://all', { title: 'All', mimeType: 'text/plain' }, () => {});
server.registerResource('one', new ResourceTemplate('notes://{id}', { list: undefined }), { description: 'One.' }, () => {});`;

test.each([
  [
    'v1',
    V1,
    "server.prompt('bare', 'Has none.', () => {}); server.resource('old', 'notes://old', () => {});",
    [2, 2, 1],
  ],
  ['v2', V2, '', [1, 1, 1]],
])("an McpServer's prompts, resources, templates and instructions on %s", async (_, head, more, counts) => {
  const source = `${head}const server = new McpServer(INFO, { instructions: 'Be brief.' });\n${OFFERS}\n${more}`;
  expect(await compare(source)).toEqual(['Be brief.', 0, ...counts]);
});

test('a subclass registers through super, the prototype and a callback', async () => {
  const counts = await compare(`${V1}
class Notes {
  offer(add) {
    add({ title: 'find', input: { word: z.string() } });
    add({ title: 'count', input: { n: z.number() } });
  }
}
class Host extends McpServer {
  registerTool(name, config, handler) {
    return super.registerTool(name, config, (...args) => handler(...args));
  }
  addReader(name, inputSchema) {
    return McpServer.prototype.registerTool.call(this, name, { inputSchema }, () => {});
  }
  install(plugin) {
    plugin.offer(spec => super.registerTool('notes_' + spec.title, { inputSchema: spec.input }, () => {}));
  }
}
const server = new Host(INFO);
server.registerTool('ping', { inputSchema: { host: z.string() } }, () => {});
server.addReader('greet', { who: z.string() });
server.install(new Notes());`);
  expect(counts).toEqual([undefined, 4, 0, 0, 0]);
});

test.each([
  ['comes from the network', 'async () => ({ tools: await (await fetch(process.env.ADDRESS)).json() })'],
  ['has a second page', "() => ({ tools: [{ name: 'a', inputSchema: {} }], nextCursor: '2' })"],
  [
    'is chosen in a switch',
    'request => { switch (request.id) { case 1: return { tools: [ONE] }; } return { tools: [] }; }',
  ],
])('a list that %s is unknown', async (_, handler) => {
  const source = `${V2}const ONE = { name: 'a', inputSchema: {} };\nnew Server(INFO).setRequestHandler('tools/list', ${handler});`;
  expect(await registrationsOf({ 'main.js': source })).toMatchObject([{ kind: 'tool', isUncounted: true }]);
});

test('no comment decides what is a site', async () => {
  const helper = `export function widen(tool, job, session) {
  tool.update({ paramsSchema: { since: z.string() } });
  job.update({ outputSchema: { type: 'object' } });
  session.prompt('Which?', options);
}`;
  const main = `${V1}import { widen } from './widen.js';\nwiden(new McpServer(INFO).registerTool('find', {}, () => {}));`;
  for (const comment of ['', '// McpServer RegisteredTool mcp-handler']) {
    const found = await registrationsOf({
      'main.js': main,
      'widen.js': `import * as z from 'zod';\n${helper}${comment}`,
    });
    expect(found.map(({ kind, location }) => `${kind} ${location.file}:${location.line}`)).toEqual([
      'tool main.js:8',
      'tool widen.js:3',
    ]);
  }
});

test('a finding points at the field, and a converted tool beside a hand-written one counts once', async () => {
  const { root } = new TestProject({
    'src/main.js': `${V2}const greet = {
  name: 'greet',
  inputSchema: {
    type: 'object',
    properties: { 'who[0]': { type: 'string' } },
  },
};
const count = { name: 'count', inputSchema: z.toJSONSchema(z.object({ n: z.number() })) };
new Server(INFO).setRequestHandler('tools/list', () => ({ tools: [greet, count] }));`,
  });
  const { diagnostics, summary } = await compile({ root });
  expect(diagnostics.filter(({ tool }) => tool === 'greet')).toMatchObject([{ rule: 'property-name', line: 9 }]);
  expect([summary.tools.checked, summary.others.total]).toEqual([2, 0]);
});

test('an early SDK is checked, and only compiling needs a later one', async () => {
  const project = new TestProject({
    'src/main.js': `${V1}const server = new McpServer(INFO);
server.tool('greet', 'Greets.', { who: z.string() }, () => {});
server.prompt('sum', { topic: z.string() }, () => {});
server.resource('all', 'notes://all', () => {});${CONNECT}`,
  });
  project.install({
    '@modelcontextprotocol/sdk': 'sdk-v1-early',
    zod: 'zod-3.25',
    'zod-to-json-schema': 'zod-to-json-schema',
  });
  const served = await servedBy(project.root, ['src/main.js']);
  const { stdout } = await project.succeeds('list', '--format', 'mcp');
  expect(JSON.parse(stdout)).toMatchObject({
    tools: served.tools,
    prompts: served.prompts,
    resources: served.resources,
  });
  expect([served.tools.length, served.prompts.length, served.resources.length]).toEqual([1, 1, 1]);
  const { diagnostics } = await compile({ root: project.root });
  expect(diagnostics.find(({ rule }) => rule === 'not-compiled').message).toContain('1.29');
});

test.each([
  [
    "a subclass's own handler cannot be evaluated",
    `class Own extends McpServer {
  constructor() {
    super(INFO);
    this.registerTool('a', {}, () => {});
    this.server.setRequestHandler('tools/list', async () => (await fetch(process.env.ADDRESS)).json());
  }
}
new Own();`,
  ],
  [
    'hand-written JSON holds a setting',
    `const inputSchema = { type: 'object', properties: { team: { enum: [process.env.TEAM] } } };
new Server(INFO).setRequestHandler('tools/list', () => ({ tools: [{ name: 'a', inputSchema }] }));`,
  ],
])('the list is not complete where %s', async (_, code) => {
  const { stdout } = await new TestProject({ 'src/main.js': V2 + code }).succeeds('list', '--format', 'json');
  expect(JSON.parse(stdout).totals.isComplete).toBe(false);
});
