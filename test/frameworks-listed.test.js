// Each adapter against its real package: what is read from the code must be what the running server sends.
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { discover, openProgram } from '../src/compiler/1-discover/index.ts';
import { Project } from '../src/project/project.ts';
import { offeredBy, servedBy } from './support/contracts.js';
import { registrationsOf } from './support/evaluation.js';
import { TestProject } from './support/project.js';

const ZOD = "import * as z from 'zod';";
const FIELDS = "{ word: z.string().describe('A word'), limit: z.number().int().default(5) }";
const TSCONFIG = JSON.stringify({ compilerOptions: { experimentalDecorators: true } });

/** `main` is what is run, if that is not `src/main.ts`. */
async function compare(files, { libraries, main = {}, era }) {
  const project = new TestProject({ ...files, ...main }).link(...libraries);
  const entryPoints = [Object.keys(main)[0] ?? 'src/main.ts'];
  const options = {
    entryPoints,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    outfile: 'run.mjs',
  };
  buildSync({ absWorkingDir: project.root, logLevel: 'error', ...options });
  const env = { MCP_USE_ANONYMIZED_TELEMETRY: 'false', MASTRA_TELEMETRY_DISABLED: '1' };
  const [served, found] = await Promise.all([servedBy(project.root, ['run.mjs'], env, era), registrationsOf(files)]);
  expect(offeredBy(found)).toEqual(served);
  return { found, counts: Object.values(served).map(list => (Array.isArray(list) ? list.length : list)) };
}

test('NestJS', async () => {
  const main = `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { McpController, McpStrategy, Prompt, Resource, ResourceTemplate, StdioTransport, Tool } from '@rekog/mcp-nest';
${ZOD}
@McpController()
class Notes {
  @Tool({ name: 'find', description: 'Finds.', parameters: z.object(${FIELDS}), outputSchema: z.object({ n: z.number() }) })
  search() {}
  @Tool({ description: 'Is named by its method.', annotations: { readOnlyHint: true } })
  count() {}
  @Prompt({ name: 'sum', description: 'Sums up.', parameters: z.object({ topic: z.string().optional() }) })
  sum() {}
  @Resource({ uri: 'notes://all', name: 'all', mimeType: 'text/plain' })
  all() {}
  @ResourceTemplate({ uriTemplate: 'notes://{id}', description: 'One note.' })
  one() {}
}
@Module({ controllers: [Notes] })
class App {}
const strategy = new McpStrategy({ name: 'a', version: '1', instructions: 'Be brief.', transports: [new StdioTransport()], logging: false });
strategy.registerTool({ name: 'late', description: 'Is added.', parameters: z.object(${FIELDS}), handler() {} });
await (await NestFactory.createMicroservice(App, { strategy, logger: false })).listen();`;
  const libraries = ['@rekog/mcp-nest', '@nestjs/common', '@nestjs/core'];
  const { counts } = await compare({ 'tsconfig.json': TSCONFIG, 'src/main.ts': main }, { libraries });
  expect(counts).toEqual(['Be brief.', 3, 1, 1, 1]);
});

test("NestJS's compiled decorators are read, and a tool that needs a scope is conditional", async () => {
  const found = await registrationsOf({
    'dist/notes.js': `const mcp_nest_1 = require('@rekog/mcp-nest');
class Notes { wipe() {} }
__decorate([(0, mcp_nest_1.Tool)({ description: 'Wipes.' }), (0, mcp_nest_1.ToolScopes)(['admin'])], Notes.prototype, 'wipe', null);`,
  });
  expect(found).toMatchObject([{ name: 'wipe', presence: 'conditional', unknownKeys: ['_meta'] }]);
});

test('Mastra', async () => {
  const main = `import { createTool } from '@mastra/core/tools';
import { createWorkflow } from '@mastra/core/workflows';
import { MCPServer } from '@mastra/mcp';
${ZOD}
const find = createTool({ id: 'ignored', description: 'Finds.', inputSchema: z.object(${FIELDS}), outputSchema: z.object({ n: z.number() }), execute: async () => ({ n: 1 }) });
const more = { bare: createTool({ id: 'bare', description: 'Takes nothing.', mcp: { annotations: { readOnlyHint: true } }, execute: async () => 1 }), idle: createTool({ id: 'idle', description: 'Cannot run.' }) };
const tidy = createWorkflow({ id: 'tidy', description: 'Tidies.', inputSchema: z.object(${FIELDS}), outputSchema: z.object({}) }).commit();
const config = {
  name: 'a', version: '1', instructions: 'Be brief.', tools: { find, ...more }, workflows: { tidy },
  resources: { listResources: () => [{ uri: 'notes://all', name: 'all' }], getResourceContent: async () => ({ text: '' }) },
};
console.log = console.info = console.error;
await new MCPServer(config).startStdio();`;
  const { counts } = await compare(
    { 'src/main.ts': main },
    { libraries: ['@mastra/core', '@mastra/mcp'], era: 'auto' },
  );
  expect(counts).toEqual(['Be brief.', 3, 0, 1, 0]);
});

test('a tool that Mastra is given later leaves the total unknown', async () => {
  const main = `import { MCPServer } from '@mastra/mcp';
const server = new MCPServer({ name: 'a', version: '1', tools: {} });
await server.toolActions.add(await loadTools());`;
  const { root } = new TestProject({ 'main.js': main }).link('@mastra/mcp');
  expect(discover(openProgram(new Project({ root }))).gaps).toEqual([{ code: 'uncounted', at: 'main.js:3' }]);
});

test('mcp-use', async () => {
  const server = `import { MCPServer } from 'mcp-use/server';
${ZOD}
export const app = new MCPServer({ name: 'a', version: '1' });
app
  .tool({ name: 'find', description: 'Finds.', schema: z.object(${FIELDS}) }, async () => {})
  .tool({ name: 'old', inputs: [{ name: 'word', type: 'string', required: true }], cb: async () => {} });
app.prompt({ name: 'sum', schema: z.object({ topic: z.string() }) }, async () => {});
app.resource({ name: 'all', uri: 'notes://all', mimeType: 'text/plain' }, async () => {});
app.resourceTemplate({ name: 'one', uriTemplate: 'notes://{id}' }, async () => {});`;
  // It serves only HTTP, with the same server for each session.
  const main = `import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { app } from './src/server.ts';
await app.getServerForSession().connect(new StdioServerTransport());`;
  const { counts } = await compare({ 'src/server.ts': server }, { libraries: ['mcp-use'], main: { 'main.ts': main } });
  expect(counts).toEqual([undefined, 2, 1, 1, 1]);
});

test('xmcp', async () => {
  const files = {
    'xmcp.config.ts':
      "const config = { paths: { tools: 'src/actions' }, template: { instructions: 'Be brief.' } };\nexport default config;",
    'src/actions/find.ts': `${ZOD}
export const schema = ${FIELDS};
export const outputSchema = { n: z.number() };
export const metadata = { name: 'search', description: 'Finds.', annotations: { readOnlyHint: true } };
export default async function find() {}`,
    'src/actions/deep/bare.ts': 'export default () => 1;',
    'src/actions/helper.ts': 'export const schema = {};',
    'src/tools/elsewhere.ts': 'export default () => 1;',
    'src/prompts/sum.ts': `${ZOD}\nexport const schema = { topic: z.string() };\nexport default () => '';`,
    'src/resources/(notes)/all.ts': "export const metadata = { mimeType: 'text/plain' };\nexport default () => '';",
    'src/resources/(notes)/[id]/index.ts': "export const metadata = { name: 'one' };\nexport default () => '';",
  };
  // As xmcp's compiler does it, which is a package of its own.
  const injected = folder =>
    Object.keys(files)
      .filter(file => file.startsWith(`src/${folder}/`))
      .map(file => `'${file}': () => import('./${file}')`)
      .join();
  const main = `import { createRequire } from 'node:module';
import config from './xmcp.config.ts';
Object.assign(globalThis, {
  INJECTED_TOOLS: { ${injected('actions')} }, INJECTED_PROMPTS: { ${injected('prompts')} }, INJECTED_RESOURCES: { ${injected('resources')} },
  SERVER_INFO: { name: 'a', version: '1', ...config.template }, STDIO_CONFIG: { silent: true },
});
const require = createRequire(import.meta.url);
require(require.resolve('xmcp').replace('index.js', 'runtime/stdio.js'));`;
  const { counts } = await compare(files, { libraries: ['xmcp'], main: { 'main.ts': main } });
  expect(counts).toEqual(['Be brief.', 2, 1, 1, 1]);
});

const FASTMCP = `server.addTool({ name: 'find', description: 'Finds.', parameters: z.object(${FIELDS}), execute: async () => '' });
server.addPrompt({ name: 'sum', description: 'Sums up.', arguments: [{ name: 'topic', required: true }], load: async () => '' });
server.addResource({ name: 'all', uri: 'notes://all', mimeType: 'text/plain', load: async () => ({ text: '' }) });`;

test('FastMCP', async () => {
  const main = `import { FastMCP } from 'fastmcp';
${ZOD}
const server = new FastMCP({ name: 'a', version: '1.0.0', instructions: 'Be brief.' });
${FASTMCP}
server.addResourceTemplates([{ name: 'one', uriTemplate: 'notes://{id}', arguments: [{ name: 'id' }], load: async () => ({ text: '' }) }]);
await server.start({ transportType: 'stdio' });`;
  const { counts } = await compare({ 'src/main.ts': main }, { libraries: ['fastmcp'] });
  expect(counts).toEqual(['Be brief.', 1, 1, 1, 1]);
});

test('fastmcp/edge, which lists defaults as required and what it cannot convert as any object', async () => {
  const server = `import { EdgeFastMCP } from 'fastmcp/edge';
${ZOD}
export const server = new EdgeFastMCP({ name: 'a', version: '1' });
${FASTMCP}
server.addTool({ name: 'when', description: 'Tells.', parameters: z.object({ at: z.date() }), execute: async () => '' });`;
  const main = `import readline from 'node:readline';
import { server } from './src/server.ts';
const headers = { accept: 'application/json', 'content-type': 'application/json' };
for await (const body of readline.createInterface({ input: process.stdin })) {
  const text = await (await server.fetch(new Request('http://localhost/mcp', { method: 'POST', headers, body }))).text();
  if (text) console.log(text);
}`;
  const { counts, found } = await compare(
    { 'src/server.ts': server },
    { libraries: ['fastmcp'], main: { 'main.ts': main } },
  );
  expect(counts).toEqual([undefined, 2, 1, 1, 0]);
  expect(found[0].listing.inputSchema.required).toEqual(['word', 'limit']);
});

test("a framework's failure is a schema's fault only where a field cannot be converted", async () => {
  const file = schema => `${ZOD}\nexport const ${schema};\nexport default () => 1;`;
  const found = await registrationsOf({
    'xmcp.config.ts': 'export default {};',
    'src/tools/when.ts': file('schema = { box: z.object({ at: z.date() }) }'),
    'src/main.ts': `import { MCPServer } from 'mcp-use/server';
new MCPServer({ name: 'a', version: '1' }).tool({ name: 'odd', inputs: [null] }, () => {});`,
  });
  expect(found).toMatchObject([
    { name: 'odd', schemas: [], unreached: { code: 'threw' } },
    { name: 'when', schemas: [{ failure: { path: ['box', 'at'] } }] },
  ]);
});
