import { describe, expect, test, vi } from 'vitest';
import { compile } from '../dist/index.js';
import { serverSource, TestProject, V1, V2 } from './support/project.js';

const SHAPE = '{ a: z.string() }';
const register = schema => `server.registerTool('tool', { inputSchema: ${schema} }, reply);`;
const toolsOf = ({ files }) => JSON.parse(files['tools.json']).tools;
const ZOD = "import * as z from 'zod';\n";

async function compiled(files, options) {
  return compile({ root: new TestProject(files).root, ...options });
}

test('only what builds a schema is run, and a tool is not compiled until its server is wired', async () => {
  const before = `import { kill, pid } from 'node:process';
import { env } from 'cloudflare:workers';
const mark = () => kill(pid, 'SIGKILL');
const title = text => text.toUpperCase();
mark();
process.exit(env.CODE);`;
  const body = `server.registerTool('tool', { title: title('pure'), description: mark(), inputSchema: ${SHAPE} }, mark());`;
  const result = await compiled({ 'src/server.ts': serverSource(body, { before }) });
  expect(toolsOf(result)).toEqual([{ name: 'tool', title: 'PURE', inputSchema: expect.anything() }]);
  expect(result.summary.tools).toEqual({ total: 1, checked: 1, compiled: 0 });
  expect(result.diagnostics[0].message).toContain(
    'the server built at src/server.ts:12 does not use the generated folder',
  );
});

test('what cannot be evaluated is reported with its place, its cause and a command, and stops nothing else', async () => {
  const body = [
    register(SHAPE),
    "server.registerTool('given', { inputSchema: options.schema }, reply);",
    "server.registerTool('grown', { inputSchema: { ...grown } }, reply);",
    "server.registerTool('throws', { inputSchema: JSON.parse('{') }, reply);",
    "server.registerTool('awaited', { inputSchema: loaded }, reply);",
  ].join('\n');
  const before = 'const grown = {}; later(() => (grown.a = z.string())); const loaded = await load();';
  const project = new TestProject({ 'src/server.ts': serverSource(body, { before }) });
  const { status, stdout } = await project.cli('check', '--strict', '--format', 'json');
  const { diagnostics, summary } = JSON.parse(stdout);
  expect(summary.tools).toEqual({ total: 5, checked: 1, compiled: 1 });
  expect(
    diagnostics.map(({ rule, line, tool, message }) => [rule, line, tool, message.match(/time: (.*?)(:|\. To)/)[1]]),
  ).toEqual([
    ['not-compiled', 9, 'given', '`options` at src/server.ts'],
    ['not-compiled', 10, 'grown', '`grown` is changed at src/server.ts'],
    ['not-compiled', 11, 'throws', 'evaluating it apart from the server threw'],
    ['not-compiled', 12, 'awaited', 'it needs `await load()` at src/server.ts'],
  ]);
  expect(diagnostics[0].message).toContain('mcp-aot check --entry src/server.ts#createServer');
  expect(status).toBe(1);
});

test('generated files are the same on every run, and hold nothing of this machine', async () => {
  const fields = [
    'Date.now()',
    'new Date().getFullYear()',
    'Math.random() < 0.5',
    'crypto.randomUUID()',
    'os.homedir()',
    'os.userInfo().username',
    'import.meta.dirname',
  ];
  const body = fields.map(
    (code, index) =>
      `server.registerTool('tool${index}', { inputSchema: { a: z.string().default(String(${code})) } }, reply);`,
  );
  const secret =
    "server.registerTool('secret', { inputSchema: { a: z.string().describe(`${process.env.HOME_TOKEN}`) } }, reply);";
  vi.stubEnv('HOME_TOKEN', 'hunter2');
  // A child that was started earlier could not have got the variable.
  vi.stubEnv('MCP_AOT_WARM', undefined);
  const files = {
    'src/server.ts': serverSource([...body, secret].join('\n'), { before: "import os from 'node:os';" }),
  };
  const [first, second] = [await compiled(files), await compiled(files)];
  expect(second.files).toEqual(first.files);
  expect(Object.values(first.files).join()).not.toMatch(/hunter2|mcp-aot-test-/);
  expect(first.diagnostics.filter(({ message }) => message.includes('differs from one run to the next'))).toHaveLength(
    fields.length,
  );
  expect(first.diagnostics.at(-1).message).toContain('it reads `process.env.HOME_TOKEN`');
});

describe('entries', () => {
  const DYNAMIC = `import * as z from 'zod';
export async function registerTools(server) {
  const names = await new Promise(resolve => resolve([process.env.TOOL ?? 'plain']));
  for (const name of names) server.registerTool(name, { inputSchema: { [name]: z.string() } }, () => ({ content: [] }));
}`;
  const files = {
    'src/tools.ts': DYNAMIC,
    'src/server.ts': `import { createMcpHandler, McpServer } from '${V2}';
import { registerTools } from './tools.js';
export async function build(name = 'none') {
  const server = new McpServer({ name, version: '1' });
  await registerTools(server);
  return server;
}
export const handler = createMcpHandler(() => build());
export default { fetch: request => handler.fetch(request) };`,
    'src/main.ts': `import { StdioServerTransport } from '${V2}/stdio';
import { build } from './server.js';
console.log('A log line on the wrong stream');
await (await build(process.argv[2])).connect(new StdioServerTransport());`,
  };

  test('with none, nothing can be checked, and the command names the program, not an example', async () => {
    const example = files['src/main.ts'].replace('./server.js', '../src/server.js');
    const { status, stderr } = await new TestProject({ ...files, 'examples/index.ts': example }).cli('init');
    expect([status, stderr]).toEqual([2, expect.stringContaining('mcp-aot init --entry src/main.ts')]);
  });

  test('each kind of entry is run, and several cover several configurations', async () => {
    const entries = [
      { file: 'src/main.ts' },
      ...['build', 'handler', 'default'].map(name => ({ file: 'src/server.ts', export: name })),
      { file: 'src/tools.ts', export: 'registerTools' },
    ].map(entry => ({ ...entry, env: { TOOL: entry.export ?? 'main' } }));
    const project = new TestProject({ ...files, 'mcp-aot.config.json': { entries } });
    const { diagnostics, summary } = await project.report();
    expect([diagnostics, summary.tools]).toEqual([[], { total: 5, checked: 5, compiled: 5 }]);
  });

  test('a CommonJS program in TypeScript is run as the main module', async () => {
    const program = `import { McpServer } from '${V1}';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { registerTools } from './tools';
const server = new McpServer({ name: 'a', version: '1' });
if (require.main === module) void registerTools(server).then(() => server.connect(new StdioServerTransport()));`;
    const project = new TestProject({ 'package.json': {}, 'src/tools.ts': DYNAMIC, 'src/main.ts': program });
    expect((await project.succeeds('init', '--entry', 'src/main.ts')).stdout).toContain('Compiled 1 of 1 tool.');
  });

  test("a framework's own server is checked, but not counted as compiled until it is passed to precompile", async () => {
    const project = new TestProject({
      'node_modules/framework/package.json': { type: 'module', exports: './index.js' },
      'node_modules/framework/index.js': `import { McpServer } from '${V2}';\nexport const make = () => new McpServer({ name: 'a', version: '1' });`,
      'src/server.js': `import { make } from 'framework';\n${ZOD}export const server = make();\n${register(SHAPE).replace('reply', '() => {}')}`,
    });
    const generate = async () => (await project.succeeds('generate', '--entry', 'src/server.js#server')).stdout;
    expect(await generate()).toMatch(/built by a dependency\. Call precompile[^]*Compiled 0 of 1/);
    project.replace(
      'src/server.js',
      'export const server = make();',
      "import { precompile } from './mcp-aot/server.js';\nexport const server = precompile(make());",
    );
    expect(await generate()).toContain('Compiled 1 of 1');
  });

  test('hand-written JSON Schema on a low-level server is checked', async () => {
    const source = `import { Server } from '${V2}';
export const server = new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools: [{
  name: 'query',
  inputSchema: { type: 'object', properties: {
    size: { type: 'number', 'x-mcp-header': 'Size' },
  } },
}] }));`;
    const { diagnostics } = await new TestProject({ 'src/server.js': source }).report(
      '--entry',
      'src/server.js#server',
    );
    expect(diagnostics).toMatchObject([{ rule: 'header-type', file: 'src/server.js', line: 6, tool: 'query' }]);
  });
});
