import { describe, expect, test } from 'vitest';
import { differencesIn } from '../src/drivers/verify/compare.ts';
import { asText } from '../src/drivers/verify/report.ts';
import { configSchema } from '../src/project/config.ts';
import { serverSource, TestProject, V1, V2 } from './support/project.js';

const FACTORY = ['--entry', 'dist/server.js#createServer'];
const FIND =
  "server.registerTool('find', { inputSchema: z.object({ word: z.string(), size: z.int().max(9).default(5) }) }, reply);";

async function verify(project, ...flags) {
  const { status, stdout, output } = await project.cli('verify', 'dist', '--format', 'json', ...flags);
  if (!stdout) throw new Error(output);
  return { status, ...JSON.parse(stdout) };
}

const brief = ({ differences }) => differences.map(one => `${one.kind} ${one.in} ${one.name}`).sort();

test('tells settings and the clock from real differences, runs no handler, and changes no file', async () => {
  const body = `${FIND}
  server.registerTool('stamp', { inputSchema: { at: z.number().default(() => Date.now()) } }, () => process.exit(1));
  server.registerTool('run', { inputSchema: { calls: z.array(z.string()) } }, () => process.exit(1));`;
  const project = new TestProject({
    'dist/server.js': serverSource(body, { before: "import '../package.json' with { type: 'json' };" }),
    'mcp-aot.config.json': { share: true, arguments: { repair: true }, batch: { limit: 1, tools: { run: 'calls' } } },
  });
  const before = project.snapshot();
  const report = await verify(project, ...FACTORY);
  expect(project.snapshot()).toEqual(before);
  expect(report).toMatchObject({ status: 0, isSame: true, entries: [{ servers: 5, tools: 3, buildsServer: true }] });
  expect(brief(report)).toEqual(
    expect.arrayContaining([
      'configured tools/call find',
      'configured tools/list run',
      'varies tools/call stamp',
      'varies tools/list stamp',
    ]),
  );
  const cost = { plain: expect.any(Number), compiled: expect.any(Number) };
  expect(report.requests).toEqual({ list: cost, call: cost });
  expect(report.bytesAdded).toBeGreaterThan(10_000);
});

test('fails on a server whose list and verdicts do differ', async () => {
  // A server that reads its own code sees the edits.
  const body = `const most = String(createServer).includes('aot' + '$') ? 3 : 9;
  server.registerTool('find', { description: \`Up to \${most}.\`, inputSchema: z.object({ size: z.int().max(9).refine(size => size <= most) }) }, reply);
  server.registerTool('count', { inputSchema: z.object({ word: z.string() }) }, reply);`;
  const project = new TestProject({ 'dist/server.js': serverSource(body), 'mcp-aot.config.json': { share: true } });
  const { status, stdout } = await project.cli('verify', 'dist', ...FACTORY);
  expect(stdout).toMatch(
    /differs tools\/list of "find", at \/description\n +plain +"Up to 9."\n +compiled +"Up to 3."/,
  );
  expect(stdout).toMatch(
    /differs tools\/call of "find".*\n +arguments .*\n +plain +\{"accepted".*\n +compiled +\{"refused"/,
  );
  expect([status, stdout.includes('"count"')]).toEqual([1, false]);
});

test('takes a folder that is compiled already as it is, behind a stdio launcher', async () => {
  const project = new TestProject({
    'bin/start.js': `import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createServer } from '../dist/server.js';
await createServer().connect(new StdioServerTransport());`,
    'dist/server.js': serverSource(FIND, { sdk: V1 }),
  });
  await project.succeeds('apply', 'dist');
  project.replace('dist/mcp-aot/schemas.js', 'maximum:9', 'maximum:99');
  const report = await verify(project, '--entry', 'bin/start.js');
  expect(report).toMatchObject({
    status: 1,
    isSame: false,
    entries: [{ entry: 'bin/start.js', servers: 1, buildsServer: false }],
  });
  expect(report.entries[0].calls).toBeGreaterThan(10);
  expect(report.differences).toMatchObject([
    { kind: 'real', pointer: '/inputSchema/properties/size/maximum', plain: 9, compiled: 99 },
  ]);

  project.write({ 'dist/mcp-aot/runtime.js': "export const createRuntime = () => JSON.parse('broken');" });
  expect(await verify(project, '--entry', 'bin/start.js')).toMatchObject({
    status: 1,
    differences: [{ in: 'start', compiled: expect.stringContaining('broken') }],
  });
});

test('--run finds the built program, and a low-level server is listed but not called', async () => {
  const source = `import { Server } from '${V2}';
import { StdioServerTransport } from '${V2}/stdio';
import * as z from 'zod';
const server = new Server({ name: 'low', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'find', inputSchema: z.toJSONSchema(z.object({ word: z.string() })) }] }));
server.setRequestHandler('tools/call', () => process.exit(1));
await server.connect(new StdioServerTransport());`;
  const project = new TestProject({
    'package.json': { name: 'fixture', type: 'module', bin: 'dist/main.js' },
    'src/main.ts': source,
    'dist/main.js': source,
  });
  expect(await verify(project, '--run')).toMatchObject({
    status: 0,
    differences: [],
    requests: { call: null },
    entries: [{ entry: 'dist/main.js', calls: 0, unvalidated: ['find'] }],
  });
});

test('says so when there is nothing to compare', async () => {
  const source = serverSource(FIND);
  const project = new TestProject({ 'dist/server.js': source, 'src/server.js': source.replace(V2, V1) });
  expect(await project.cli('verify', 'dist')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('add --run'),
  });
  expect(await project.cli('verify', 'dist', '--entry', 'src/server.js#createServer')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('loads nothing that is compiled in dist'),
  });
  project.write({ 'dist/server.js': serverSource(FIND.replace('z.string()', 'z.date()')) });
  expect((await project.cli('verify', 'dist', ...FACTORY)).stderr).toMatch(
    /would not compile this. It finds 1 error.*"find"/,
  );
});

test('a server that converts nothing has nothing to gain, which is no error', async () => {
  const source = `import { Server } from '${V2}';
export const server = new Server({ name: 'low', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'find', inputSchema: { type: 'object' } }] }));`;
  const result = await new TestProject({ 'dist/server.js': source }).cli(
    'verify',
    'dist',
    '--entry',
    'dist/server.js#server',
  );
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('nothing to gain') });
});

describe('a difference', () => {
  const lists = { prompts: [], resources: [], resourceTemplates: [], failures: {} };
  const observed = (...servers) => ({ rounds: servers.map(tools => ({ listed: { ...lists, tools } })) });
  const tool = inputSchema => observed([{ name: 'a', inputSchema }]);
  const kinds = (plain, compiled, more = {}, config = {}) =>
    differencesIn(
      { plain, compiled, plainAgain: plain, compiledAgain: compiled, ...more },
      [],
      configSchema.parse(config),
    ).map(({ kind, pointer, server }) => `${kind} ${pointer} ${server}`);

  test('is real where the order of keys or of tools differs, or only a later server does', () => {
    expect(kinds(tool({ a: 1, b: 2 }), tool({ b: 2, a: 1 }))).toEqual(['real /inputSchema 1']);
    const [a, b] = [{ name: 'a' }, { name: 'b' }];
    expect(kinds(observed([a, b]), observed([b, a]))).toEqual(['real /names 1']);
    expect(kinds(observed([a], [a]), observed([a], [a, b]))).toEqual(['real /names 2']);
    expect(kinds(observed([a], [a]), observed([a]))).toContain('real /names 2');
  });

  test('is real where the build has frozen what varies', () => {
    expect(kinds(tool({ default: 1 }), tool({ default: 1 }), { plainAgain: tool({ default: 2 }) })).toEqual([
      'real /inputSchema/default 1',
    ]);
  });

  test('is configured only if the setting reaches that place, and gives the same with nothing compiled', () => {
    const [plain, compiled, portable] = [tool({ a: 1 }), tool({ a: 2 }), { portable: true }];
    expect(kinds(plain, compiled, { off: compiled }, portable)).toEqual(['configured /inputSchema/a 1']);
    expect(kinds(plain, compiled, { off: plain }, portable)).toEqual(['real /inputSchema/a 1']);
    expect(kinds(plain, compiled, { off: compiled }, { arguments: { repair: true } })).toEqual([
      'real /inputSchema/a 1',
    ]);
  });
});

test('the report says plainly where there is no gain', () => {
  const text = compiled => {
    const requests = { list: { plain: 1, compiled }, call: { plain: 0.1, compiled: 0.1 } };
    return asText({
      bytesAdded: 20_000,
      entries: [{ entry: 'a.js', servers: 1, tools: 1, calls: 1, unvalidated: [], requests, differences: [] }],
    });
  };
  expect(text(0.9)).toMatch(/tools\/list .* no gain\n[^]*adds 20.0 kB. It makes no request of this server cheaper./);
  expect(text(0.25)).toMatch(/tools\/list .* 4.0x faster\n.* no gain\n[^]*adds 20.0 kB.\n/);
});
