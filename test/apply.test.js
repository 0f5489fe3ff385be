import fs from 'node:fs';
import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { call, converseInMemory, LIST, serve } from './support/client.js';
import { serverSource, TestProject, V1 } from './support/project.js';

const MAIN = `#!/usr/bin/env node
import { McpServer } from '${V1}';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { addTools } from './tools.js';

const server = new McpServer({ name: 'notes', version: '1.0.0' });
addTools(server);
void server.connect(new StdioServerTransport());
`;
const TOOLS = `import type { McpServer } from '${V1}';
import * as z from 'zod';
import { limits } from './limits.js';

export function addTools(server: McpServer): void {
  // mcp-aot-disable-next-line tool-name
  server.registerTool('note.add', { inputSchema: { text: z.string().max(limits.text) } }, () => ({ content: [] }));
  server.registerTool('find', { inputSchema: { 'a b': z.int() } }, () => ({ content: [], _meta: { after: 1 } }));
}
`;
const FILES = {
  'mcp-aot.config.json': { share: true },
  'src/main.ts': MAIN,
  'src/tools.ts': TOOLS,
  'src/limits.ts': 'export const limits = { text: 280 };\n',
};
const REQUESTS = [LIST, call('note.add', { text: 1 }), call('find', { 'a b': 1 })];

async function tsc(project, ...flags) {
  const common =
    '--noCheck --target es2022 --removeComments --ignoreConfig --moduleResolution bundler --types node'.split(' ');
  expect(await project.tsc('src/main.ts', ...common, ...flags)).toBe('');
}

/** The source text at which a piece of an output file was written. */
function originOf(project, file, piece) {
  const text = project.read(file);
  const inline = /base64,(.*)/.exec(text.slice(text.lastIndexOf('sourceMappingURL')))?.[1];
  const map = new SourceMap(
    JSON.parse(inline ? Buffer.from(inline, 'base64').toString() : project.read(`${file}.map`)),
  );
  const lines = text.split('\n');
  const line = lines.findIndex(own => own.includes(piece));
  const { originalSource, originalLine, originalColumn } = map.findEntry(line, lines[line].indexOf(piece));
  return project.read(`${file}/../${originalSource}`).split('\n')[originalLine].slice(originalColumn);
}

describe('ESM and CommonJS side by side', () => {
  const project = new TestProject({ ...FILES, 'dist/cjs/package.json': { type: 'commonjs' } });
  const run = format => serve(project, `dist/${format}/main.js`, REQUESTS);
  const outside = () => Object.entries(project.snapshot()).filter(([name]) => !name.startsWith('dist/'));
  let plain, before, applied;
  beforeAll(async () => {
    await tsc(project, '--module', 'esnext', '--outDir', 'dist/esm', '--sourceMap');
    await tsc(project, '--module', 'commonjs', '--outDir', 'dist/cjs', '--inlineSourceMap');
    fs.chmodSync(project.path('dist/esm/main.js'), 0o755);
    plain = await run('esm');
    before = outside();
    applied = await project.succeeds('apply', 'dist');
  });

  test.each(['esm', 'cjs'])(
    '%s answers as plain with no conversion, and its map leads to the sources',
    async format => {
      expect(await run(format)).toEqual({ ...plain, conversions: 0 });
      expect(originOf(project, `dist/${format}/tools.js`, 'after')).toMatch(/^after: 1/);
    },
  );

  test('nothing outside the folder changes, and the shebang and the run bit stay', () => {
    expect(outside()).toEqual(before);
    expect(project.read('dist/esm/main.js')).toMatch(/^#!\/usr\/bin\/env node\n/);
    expect(fs.statSync(project.path('dist/esm/main.js')).mode & 0o777).toBe(0o755);
  });

  test('each tool and finding shows once, at its source, where a comment can turn it off', () => {
    expect(applied.stdout.match(/^\S+:\d+:\d+ .*/gm)).toEqual(['src/tools.ts:8:48 warning property-name']);
    expect(applied.stdout).toContain('Compiled 2 of 2 tools.');
  });

  test('a second run changes nothing', async () => {
    const once = project.snapshot();
    expect((await project.succeeds('apply', 'dist')).stdout).toContain('dist is up to date.');
    expect(project.snapshot()).toEqual(once);
  });

  test('after a build that rewrote one file the server is right, and the next run catches up', async () => {
    project.write({ 'dist/esm/limits.js': 'export const limits = { text: 77 };\n' });
    const stale = await run('esm');
    expect([stale.answers[0], stale.conversions]).toEqual([expect.stringContaining('"maxLength":77'), 1]);
    await project.succeeds('apply', 'dist');
    expect(await run('esm')).toEqual({ ...stale, conversions: 0 });
  });

  test('a file whose edits change keeps a true map', async () => {
    // With an entry nothing is deferred, so the file is edited anew from its first text.
    const deferring = project.read('dist/esm/tools.js');
    await project.succeeds('apply', 'dist', '--entry', 'dist/esm/main.js');
    expect(project.read('dist/esm/tools.js')).not.toBe(deferring);
    expect(originOf(project, 'dist/esm/tools.js', 'after')).toMatch(/^after: 1/);
  });

  test('a file that something else has changed since is refused, and nothing is written', async () => {
    project.replace('dist/esm/tools.js', 'function addTools', 'function  addTools');
    const once = project.snapshot();
    const { status, stderr } = await project.cli('apply', 'dist');
    expect([status, stderr]).toEqual([2, expect.stringContaining('dist/esm/tools.js: was changed after')]);
    expect(project.snapshot()).toEqual(once);
  });
});

test('the config holds: a batch cap is enforced, and an error leaves the output as it was', async () => {
  const project = new TestProject({ ...FILES, 'mcp-aot.config.json': { batch: { limit: 1, tools: { find: 'ids' } } } });
  await tsc(project, '--module', 'esnext', '--outDir', 'dist');
  const built = project.snapshot();
  expect((await project.cli('apply', 'dist')).status).toBe(1);
  expect(project.snapshot()).toEqual(built);

  project.replace('dist/tools.js', "'a b': z.int()", 'ids: z.array(z.int())');
  await project.succeeds('apply', 'dist');
  const { answers } = await serve(project, 'dist/main.js', [call('find', { ids: [1, 2] })]);
  expect(answers[0]).toContain('INVALID_INPUT');
});

test('output that holds the SDK is sent to the plugins, and a folder with no JavaScript is named', async () => {
  const project = new TestProject(FILES);
  await project.bundle('src/main.ts', { plugins: [], packages: 'bundle', minify: true, outfile: 'dist/main.js' });
  const bundled = await project.cli('apply', 'dist');
  expect([bundled.status, bundled.stderr]).toEqual([
    2,
    expect.stringMatching(/dist\/main\.js: holds a copy of the MCP SDK.*mcp-aot\/esbuild/),
  ]);
  expect((await project.cli('apply', 'src')).stderr).toContain('src: holds no JavaScript');
});

test('a server that sends a list of its own gets the JSON of that list alone', async () => {
  const project = new TestProject({
    'dist/main.js': `import { McpServer } from '${V1}';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
const server = new McpServer({ name: 'own', version: '1' });
const shape = { query: z.string().describe('What to find') };
server.registerTool('find', { inputSchema: shape }, () => ({ content: [] }));
const tools = [{ name: 'find', inputSchema: z.toJSONSchema(z.object(shape)) }];
server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
await server.connect(new StdioServerTransport());`,
  });
  const run = () => serve(project, 'dist/main.js', [LIST, call('find', { query: 1 })], { MCP_AOT: 'throw' });
  const plain = await run();
  await project.succeeds('apply', 'dist');
  expect(project.read('dist/mcp-aot/schemas.js').match(/What to find/g)).toHaveLength(1);
  expect(await run()).toMatchObject({ answers: plain.answers, conversions: 0 });
});

test('a stray Latin-1 byte is kept, and changes no other character of its file', async () => {
  const source = serverSource(
    `server.registerTool('a', { inputSchema: z.object({ city: z.string().describe('Zürich, 東京 💀') }) }, reply);`,
  );
  const comment = Buffer.from('// caf\xe9\n', 'latin1');
  const project = new TestProject({
    'mcp-aot.config.json': { onMiss: 'throw' },
    'dist/server.js': Buffer.concat([comment, Buffer.from(source)]),
  });
  await project.succeeds('apply', 'dist');
  const written = fs.readFileSync(project.path('dist/server.js'));
  expect([written.includes(comment), written.includes('Zürich, 東京 💀')]).toEqual([true, true]);
  const { createServer } = await import(pathToFileURL(project.path('dist/server.js')).href);
  expect((await converseInMemory(createServer(), [LIST]))[0]).toContain('Zürich, 東京 💀');
  expect((await project.succeeds('apply', 'dist')).stdout).toContain('is up to date');
});

test('a comment in the sources silences an error, although the output has neither it nor a source map', async () => {
  const tool = name =>
    `server.registerTool('${name}', { inputSchema: z.object({ a: z.string().meta({ 'x-mcp-header': 'a b' }) }) }, reply);`;
  const project = new TestProject({
    '.gitignore': 'dist',
    'src/server.js': serverSource(`// mcp-aot-disable-next-line header-name\n${tool('quiet')}\n${tool('loud')}`),
    'dist/server.js': serverSource(`${tool('quiet')}\n${tool('loud')}`),
  });
  const { status, stdout } = await project.cli('apply', 'dist');
  expect([status, stdout.match(/Tool "\w+"/g)]).toEqual([1, ['Tool "loud"']]);
  await project.write({ 'dist/server.js': serverSource(tool('quiet')) }).succeeds('apply', 'dist');
});
