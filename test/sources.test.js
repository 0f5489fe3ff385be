// The sources of a contract other than the code: a program that is run, a server that is asked, and a saved list.
import http from 'node:http';
import { McpServer as EarlierServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { readContracts } from '../src/drivers/sources/index.ts';
import { resolveRun } from '../src/drivers/sources/run.ts';
import { run, serverSource, TestProject, V2 } from './support/project.js';

const keys = items => items.map(({ key }) => key);
const contractOf = async (target, flags = {}) => (await readContracts(target, flags)).parts[0].contract;

/** A stdio server that loads no library, and so starts at once. `lists` is the code of its answers, by method. */
const bare = (before, lists = `{ 'tools/list': { tools: [tool('find')] } }`) => `import readline from 'node:readline';
const tool = name => ({ name, inputSchema: { type: 'object' } });
const fail = text => { console.error(text); process.exit(1); };
${before}
readline.createInterface(process.stdin).on('line', line => {
  const { id, method, params } = JSON.parse(line);
  const initialize = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
  const result = { initialize, ...${lists} }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

describe('--run', () => {
  const found = async (before, flags) => {
    const { root } = new TestProject({ 'package.json': { type: 'module', bin: 'cli.js' }, 'cli.js': bare(before) });
    return (await resolveRun(root, { run: true, ...flags })).found;
  };

  test.each([
    [
      'variables that it names, one after the other',
      `for (const name of ['NOTES_TOKEN', 'NOTES_URL']) if (!process.env[name]) fail('Set ' + name);
       new URL(process.env.NOTES_URL);`,
      { env: { NOTES_TOKEN: 'fake', NOTES_URL: 'https://example.invalid' } },
    ],
    [
      'a variable that it reads and does not name',
      `if (!process.env.VERBOSE && !process.env.NOTES_KEY) fail('Not configured');`,
      { env: { NOTES_KEY: 'fake' } },
    ],
    [
      'a value of the form that it asks for',
      `if (!process.env.NOTES_KEY?.startsWith('nk_')) fail('NOTES_KEY must start with "nk_"');`,
      { env: { NOTES_KEY: expect.stringMatching(/^nk_f+$/) } },
    ],
    [
      'a subcommand, and then a flag',
      `if (process.argv[2] !== 'stdio') fail('Commands:\\n  cli http   Serve HTTP\\n  cli stdio  Serve stdio');
       if (!process.argv.includes('--token')) fail("error: required option '--token <value>' not specified");`,
      { args: ['stdio', '--token', 'fake'] },
    ],
    [
      'an argument',
      `if (!process.argv[2]) fail('Please provide a database URL as an argument');`,
      { args: ['postgresql://fake:fake@example.invalid/fake'] },
    ],
  ])('invents %s', async (_, before, settings) => {
    expect(await found(before)).toEqual([{ file: 'cli.js', args: [], env: {}, ...settings }]);
  });

  test('says what the program said where no setting helps, and does not suggest itself', async () => {
    const message = await found(`fail('The licence has run out');`).catch(error => error.message);
    expect(message).toMatch(/^--run could not get a list\. cli\.js: .*The licence has run out[^]*--server/);
    expect(message.match(/--run/g)).toHaveLength(1);
  });

  test('takes the source of a program that is not built, and prints an entry that gives the same list', async () => {
    const project = new TestProject({
      'package.json': { type: 'module', scripts: { start: 'tsc && node dist/main.js --all' } },
      'src/main.ts': bare(`if (!process.env.NOTES_KEY || !process.env.USER_KEY) fail('NOTES_KEY is required');`),
    });
    const { stdout, stderr } = await project.succeeds('list', '--run', '--env', 'USER_KEY=real', '--format', 'mcp');
    expect(stderr).not.toContain('real');
    const config = JSON.parse(`{${/"entries".*/.exec(stderr)[0]}}`);
    expect(config.entries).toEqual([
      { file: 'src/main.ts', args: ['--all'], env: { USER_KEY: '…', NOTES_KEY: 'fake' } },
    ]);
    project.write({ 'mcp-aot.config.json': config });
    expect((await project.succeeds('list', '--format', 'mcp')).stdout).toBe(stdout);
  });

  test('gives the list although a source cannot be read', async () => {
    const { root } = new TestProject({
      'package.json': { type: 'module', bin: 'cli.js' },
      'cli.js': bare(''),
      'draft.js': serverSource(`server.registerTool('half', {`),
    });
    const { parts, remarks } = await readContracts(root, { run: true });
    expect(keys(parts[0].contract.tools)).toEqual(['find']);
    expect(remarks.at(-1)).toMatch(/could not be read: draft\.js/);
  });

  test('runs a package that holds only the output of apply', async () => {
    const project = new TestProject({
      'package.json': { type: 'module', bin: 'dist/cli.js' },
      'mcp-aot.config.json': { share: true },
      'dist/cli.js': `${serverSource(`server.registerTool('find', { inputSchema: z.object({ word: z.string() }) }, reply);`)}
(await import('${V2}/stdio')).serveStdio(() => createServer());`,
    });
    await project.succeeds('apply', 'dist');
    expect(keys((await contractOf(project.root, { run: true })).tools)).toEqual(['find']);
  });

  test('asks a program that serves only HTTP', async () => {
    const { root } = new TestProject({
      'package.json': { type: 'module', main: 'http.js' },
      'http.js': `import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '${V2}';
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: 'a', version: '1' });
  server.registerTool(process.title && 'find', {}, () => ({ content: [] }));
  return server;
});
http.createServer(async (request, response) => {
  if (!request.headers.authorization) return response.writeHead(401).end();
  const { method, headers, url } = request;
  const answer = await handler.fetch(new Request('http://localhost' + url, { method, headers, body: await text(request) }));
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
}).listen(0, '127.0.0.1');`,
    });
    expect(keys((await contractOf(root, { run: true })).tools)).toEqual(['find']);
  });
});

describe('an entry', () => {
  test('gives the list for its configuration, and the code adds what another may offer', async () => {
    const body = `server.registerTool('find', {}, reply);
  server.registerTool('retired', {}, reply)[['dis', 'able'].join('')]();
  if (process.env.ADMIN) server.registerTool('drop', {}, reply);
  if (process.env.NOTES_KEY) server.registerTool('sync', {}, reply);
  server.registerPrompt('greet', { description: 'Says hello' }, reply);
  server.registerResource('guide', 'notes://guide', {}, reply);
  const beta = server.registerTool('beta', {}, reply);
  if (!process.env.BETA) beta.disable();`;
    const source = serverSource(body).replace(`'1.0.0' }`, `'1.0.0' }, { instructions: 'Be brief.' }`);
    const { root } = new TestProject({ 'server.js': source });
    const contract = await contractOf(root, { run: true });
    expect(contract.tools.map(({ key, presence }) => `${key} ${presence}`).sort()).toEqual([
      'beta conditional',
      'drop conditional',
      'find always',
      'sync conditional',
    ]);
    expect(contract.tools.find(({ key }) => key === 'sync').conditions).toMatchObject([{ settings: ['NOTES_KEY'] }]);
    expect(contract).toMatchObject({
      prompts: [{ definition: { name: 'greet', description: 'Says hello' }, location: { line: 12 } }],
      resources: [{ key: 'notes://guide', location: { line: 13 } }],
      instructions: [{ definition: 'Be brief.' }],
      unregistered: [{ name: 'retired' }],
      gaps: [],
    });
  });

  test('calls hand-written tools checked, where the code does not show them', async () => {
    const project = new TestProject({
      'server.js': `import { Server } from '${V2}';
export const server = new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', ({ method }) => ({ tools: [{ name: method.slice(0, 4), inputSchema: { type: 'object' } }] }));`,
    });
    const { stdout } = await project.succeeds('list', '--run', '--entry', 'server.js#server', '--format', 'json');
    expect(JSON.parse(stdout)).toMatchObject({
      tools: [{ name: 'tool', status: 'checked' }],
      totals: { isComplete: true },
    });
  });

  test('whose list of resources fails is not complete, which only --strict refuses', async () => {
    const lists = `{ initialize: { capabilities: { resources: {} } }, 'tools/list': { tools: [tool('find')] }, 'resources/list': {} }`;
    const project = new TestProject({ 'cli.js': bare('', lists) });
    const { status, stdout } = await project.cli('check', '--entry', 'cli.js', '--strict');
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^Checked 1 of 1 tool\..* The resources of cli\.js could not/),
    ]);
  });
});

describe('--server', () => {
  const project = new TestProject({
    'paged server.pl': String.raw`$| = 1;
while (my $line = <STDIN>) {
  my ($id) = $line =~ /"id":(\d+)/ or next;
  my $result = $line =~ /"initialize"/
    ? '{"protocolVersion":"2025-06-18","capabilities":{"tools":{},"prompts":{}},"serverInfo":{"name":"a","version":"1"},"instructions":"Be brief."}'
    : $line =~ /prompts.list/ ? '{"prompts":[{"name":"greet"}]}'
    : $line =~ /"cursor"/ ? qq({"tools":[{"name":"$ENV{LAST}","inputSchema":{"type":"array"}}]})
    : '{"tools":[{"name":"find","inputSchema":{"type":"object"}}],"nextCursor":"2"}';
  print qq({"jsonrpc":"2.0","id":$id,"result":$result}\n);
}`,
    'modern.js': `${serverSource(`server.registerTool('find', {}, reply);`)}
(await import('${V2}/stdio')).serveStdio(() => createServer(), { legacy: 'reject' });`,
    'broken.js': bare(`fail('No database is configured');`),
    'lasting.js': bare(`setInterval(() => {}, 1000);`, `{ 'tools/list': { tools: [tool(String(process.pid))] } }`),
    'silent.js': 'process.stdin.resume();',
    'looping.js': bare('', `{ 'tools/list': { tools: params?.cursor ? [] : [tool('find')], nextCursor: 'again' } }`),
  });
  const perl = ['--server', `perl 'paged server.pl'`, '--env', 'LAST=count'];
  const node = file => ({ server: `"${process.execPath}" ${file}` });

  test('reads every page and list of a server in another language', async () => {
    expect(JSON.parse((await project.succeeds('list', ...perl, '--format', 'mcp')).stdout)).toEqual({
      tools: [
        { name: 'find', inputSchema: { type: 'object' } },
        { name: 'count', inputSchema: { type: 'array' } },
      ],
      prompts: [{ name: 'greet' }],
      resources: [],
      resourceTemplates: [],
      instructions: 'Be brief.',
    });
  });

  test('check reports a tool for which a client would refuse the whole list', async () => {
    const { diagnostics, summary } = await project.report(...perl);
    expect(diagnostics).toContainEqual(expect.objectContaining({ tool: 'count', severity: 'error' }));
    expect(summary.tools).toMatchObject({ total: 2, checked: 2 });
  });

  test('asks a server that speaks only the newest protocol', async () => {
    expect(keys((await contractOf(project.root, node('modern.js'))).tools)).toEqual(['find']);
  });

  test('calls a list incomplete whose pages never end', async () => {
    const { tools, gaps } = await contractOf(project.root, node('looping.js'));
    expect([keys(tools), gaps]).toMatchObject([['find'], [{ code: 'list-failed', list: 'tools' }]]);
  });

  test('ends a server that a shell has started, and that would outlive its input', async () => {
    const { tools } = await contractOf(project.root, { server: `${node('lasting.js').server}; true` });
    const stateOf = async pid => (await run('ps', ['-o', 'stat=', '-p', pid])).stdout.trim();
    // Where nothing collects an orphan, it stays as a zombie.
    await expect.poll(() => stateOf(tools[0].key)).toMatch(/^(Z.*)?$/);
  });

  test('says why there is no list', async () => {
    await expect(contractOf(project.root, node('broken.js'))).rejects.toThrow(
      /exited with code 1 before[^]*No database is configured/,
    );
    await expect(contractOf(project.root, { server: 'no-such-program' })).rejects.toThrow(/code 127[^]*not found/);
    const hasty = new TestProject({ 'mcp-aot.config.json': { evaluationSeconds: 0.1 } });
    await expect(contractOf(hasty.root, node(project.path('silent.js')))).rejects.toThrow('no list within 1 s');
  });
});

test.each([[{ entry: ['cli.js'] }], [{ server: `"${process.execPath}" cli.js` }]])(
  'with %j, a tool that needs a capability of the client is conditional',
  async flags => {
    const tools = `[tool('find'), ...((clientCapabilities ??= params.capabilities).sampling ? [tool('ask')] : [])]`;
    const { root } = new TestProject({
      'cli.js': bare('let clientCapabilities;', `{ 'tools/list': { tools: ${tools} } }`),
    });
    expect((await contractOf(root, flags)).tools).toMatchObject([
      { key: 'find', presence: 'always' },
      { key: 'ask', presence: 'conditional' },
    ]);
  },
);

describe('--url', () => {
  const project = new TestProject();

  async function serve(options) {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'a', version: '1' });
      server.registerTool('find', { inputSchema: z.object({ word: z.string() }) }, () => ({ content: [] }));
      server.registerResource('guide', 'notes://guide', {}, () => ({ contents: [] }));
      return server;
    }, options);
    const listener = http.createServer(async (request, response) => {
      const { method, headers } = request;
      if (headers.authorization !== 'Bearer right') return response.writeHead(401).end(`Bad: ${headers.authorization}`);
      const body = method === 'POST' ? Buffer.concat(await request.toArray()) : undefined;
      const answer = await handler.fetch(new Request('http://localhost/mcp', { method, headers, body }));
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    });
    return addressOf(listener);
  }

  async function addressOf(listener) {
    await new Promise(resolve => listener.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => listener.close());
    return `http://127.0.0.1:${listener.address().port}/mcp`;
  }

  test.each([[{}], [{ legacy: 'reject' }]])('asks a server with the options %j', async options => {
    const flags = { url: await serve(options), header: ['Authorization: Bearer right'] };
    const { tools, resources } = await contractOf(project.root, flags);
    expect([keys(tools), keys(resources)]).toEqual([['find'], ['notes://guide']]);
  });

  test('asks a server that has only the SSE transport', async () => {
    const sessions = new Map();
    const listener = http.createServer(async (request, response) => {
      const session = sessions.get(request.url.split('sessionId=')[1]);
      if (session) return session.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(405).end();
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      const server = new EarlierServer({ name: 'a', version: '1' });
      server.registerTool('find', {}, () => ({ content: [] }));
      return server.connect(transport);
    });
    expect(keys((await contractOf(project.root, { url: await addressOf(listener) })).tools)).toEqual(['find']);
  });

  test.each([
    ['Authorization: Bearer hunter2', 'HTTP 401'],
    ['Authorization Bearer hunter2', 'no valid header'],
    ['Authorization: Bearer\nhunter2', 'no valid header'],
  ])('never shows the value of %j', async (header, cause) => {
    const url = `${await serve()}?key=hunter3`;
    const message = await contractOf(project.root, { url, header: [header] }).catch(error => error.message);
    expect(message).toContain(cause);
    expect(message).not.toContain('hunter');
  });
});

test('check points into a saved list, whatever its encoding and line endings', async () => {
  const tools = [{ name: 'find', inputSchema: { type: 'object', properties: { 'word[0]': { type: 'string' } } } }];
  const text = `\uFEFF${JSON.stringify({ tools }, undefined, 2).replaceAll('\n', '\r\n')}`;
  const { diagnostics } = await new TestProject({ 'saved.json': Buffer.from(text, 'utf16le') }).report('saved.json');
  expect(diagnostics).toMatchObject([{ rule: 'property-name', file: 'saved.json', line: 8, column: 11 }]);
});

test('check does not pass on a schema that is no tool, where no tool is known', async () => {
  const body = `for (const tool of options.load()) server.registerTool(tool.name, tool.config, reply);`;
  const source = serverSource(body, { before: 'export const other = z.toJSONSchema(z.object({ a: z.string() }));' });
  const { status, stderr } = await new TestProject({ 'server.js': source }).cli('check');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Not one tool could be checked')]);
});
