// What the generated code and tools.json hold.
import { expect, test } from 'vitest';
import { toolsJson } from '../src/compiler/5-emit/tools-json.ts';
import { configSchema } from '../src/project/config.ts';
import { serverSource, TestProject } from './support/project.js';

const LISTING = `const server = createServer();
const transport = { async start() {}, send() {} };
await server.connect(transport);
transport.onmessage({ jsonrpc: '2.0', id: 1, method: 'tools/list' });`;

test('the warning of a miss names the command for the way in which the server was compiled', async () => {
  const body = "server.registerTool('find', { inputSchema: z.object({ word: z.string().max(process.pid) }) }, reply);";
  const source = serverSource(body) + LISTING;
  const project = new TestProject({
    'src/server.js': source,
    'dist/server.js': source,
    'mcp-aot.config.json': { include: ['src'] },
  });
  const warningOf = async file => (await project.node([file], { MCP_AOT: 'warn' })).stderr.match(/"mcp-aot \w+"/g);
  expect(await warningOf(await project.bundle('src/server.js'))).toEqual(['"mcp-aot check"']);
  const fromStdin = {
    entryPoints: undefined,
    stdin: { contents: "import './src/server.js';", resolveDir: project.root },
  };
  expect(await warningOf(await project.bundle(undefined, fromStdin))).toEqual(['"mcp-aot check"']);
  await project.succeeds('apply', 'dist');
  expect(await warningOf('dist/server.js')).toEqual(['"mcp-aot apply"']);
  await project.succeeds('init');
  expect(await warningOf('src/server.js')).toEqual(['"mcp-aot generate"']);
});

test('tools.json holds what a client gets, and says what depends on a condition', () => {
  const found = (name, more) => ({ kind: 'tool', name, schemas: [], listing: { name, inputSchema: {} }, ...more });
  const conditions = [{ text: 'isAdmin' }];
  const registrations = [
    found('wipe', { presence: 'conditional', conditions }),
    found('dead', { presence: 'absent' }),
    { kind: 'tool', schemas: [], presence: 'absent' },
    found('find'),
    found('find'),
  ];
  const text = toolsJson({ registrations }, configSchema.parse({}));
  expect(JSON.parse(text)).toEqual({
    $comment: expect.any(String),
    format: 1,
    tools: [registrations[3].listing, registrations[0].listing],
    conditional: { tools: { wipe: conditions } },
  });
  expect(toolsJson({ registrations: registrations.toReversed() }, configSchema.parse({}))).toBe(text);
});
