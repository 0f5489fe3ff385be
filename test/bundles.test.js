// Projects that hold a bundler's output.
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { Project } from '../src/project/project.ts';
import { TestProject } from './support/project.js';

const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
const server = new McpServer({ name: 'a', version: '1' });
server.registerTool('greet', { inputSchema: { who: z.string() } }, () => {});`;

test.each([
  ['a source map', {}, '\n//# sourceMappingURL=server.js.map\n', ['src/index.ts']],
  ['a script', { build: 'esbuild src/index.ts --bundle --outfile=./bin/server.js' }, '', ['src/index.ts']],
  ["a script's folder", { build: 'tsup --out-dir bin' }, '', ['src/index.ts']],
  ['nothing', {}, '', ['bin/server.js', 'src/index.ts']],
])('a copy beside its source is left out if it is known as one, here by %s', (_, scripts, ending, sources) => {
  const files = { 'package.json': { type: 'module', bin: 'bin/server.js', scripts }, 'bin/server.js': SERVER + ending };
  const sourcesOf = more => {
    const project = new Project({ root: new TestProject({ ...files, ...more }).root });
    return project.sources.map(file => project.relative(file));
  };
  expect(sourcesOf({ 'src/index.ts': SERVER })).toEqual(sources);
  expect(sourcesOf({})).toEqual(['bin/server.js']);
});

function bundled(contents) {
  const project = new TestProject();
  const options = { bundle: true, minify: true, format: 'esm', platform: 'node', outfile: project.path('index.js') };
  buildSync({ stdin: { contents, resolveDir: project.root }, ...options });
  return project;
}

test('a tool whose zod is bundled in says so', async () => {
  const { output } = await bundled(SERVER).cli('check');
  expect(output).toContain('index.js is a bundle with its own copy of the SDK and zod');
  expect(output).not.toContain('__s');
});

test('a hand-written list is read from a bundle that holds the SDK', async () => {
  const project = bundled(`import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
const tools = [{ name: 'greet', inputSchema: { type: 'object' } }];
new Server({ name: 'a', version: '1' }, { capabilities: { tools: {} } }).setRequestHandler(ListToolsRequestSchema, () => ({ tools }));`);
  const { stdout } = await project.succeeds('list', '--format', 'mcp');
  expect(JSON.parse(stdout).tools).toEqual([{ name: 'greet', inputSchema: { type: 'object' } }]);
});
