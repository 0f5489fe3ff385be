import fs from 'node:fs';
import { applyPatch, parsePatch } from 'diff';
import { describe, expect, test, vi } from 'vitest';
import { converseInMemory, LIST } from './support/client.js';
import { CLI, installed, serverSource, TestProject, V1, V2 } from './support/project.js';

const SERVER = serverSource(
  "server.registerTool('größe', { inputSchema: z.object({ word: z.string().describe('ü') }) }, reply);",
);
const WIRED = text => text.replace(V2, './mcp-aot/server.js');

test('init changes one import, adds the step, is safe to repeat, and remove undoes it', async () => {
  const project = new TestProject({
    'src/server.ts': SERVER,
    'package.json': { type: 'module', scripts: { build: 'tsc' } },
  });
  const before = project.snapshot();
  const { stdout } = await project.succeeds('init');
  expect(stdout).toContain('Compiled 1 of 1 tool.');
  expect(stdout).toContain('npm install -D mcp-aot@');
  expect(project.read('src/server.ts')).toBe(WIRED(SERVER));
  expect(JSON.parse(project.read('package.json'))).toEqual({
    type: 'module',
    scripts: { build: 'mcp-aot generate && tsc' },
  });

  const after = project.snapshot();
  expect((await project.succeeds('init')).stdout).toContain('Nothing to change.');
  await project.succeeds('generate', '--check', '--strict');
  expect(project.snapshot()).toEqual(after);

  await project.succeeds('remove');
  expect(project.snapshot()).toEqual(before);
  expect(project.has('src/mcp-aot')).toBe(false);
});

test('--dry-run writes nothing, and prints a diff that gives what init writes', async () => {
  const project = new TestProject({ 'src/server.ts': SERVER });
  const before = project.snapshot();
  const { stdout } = await project.succeeds('init', '--dry-run', '--hoist');
  expect((await project.node([CLI, 'init', '--dry-run'], { FORCE_COLOR: '1' })).stdout).toContain('\u001b[32m+import');
  expect(project.snapshot()).toEqual(before);
  await project.succeeds('init', '--hoist');
  const patch = parsePatch(stdout.slice(0, stdout.indexOf('src/server.ts:'))).find(
    ({ newFileName }) => newFileName === 'b/src/server.ts',
  );
  expect(applyPatch(SERVER, patch)).toBe(project.read('src/server.ts'));
});

const utf16 = text => Buffer.from(`\uFEFF${text}`, 'utf16le');
test.each([
  ['CRLF', text => text.replaceAll('\n', '\r\n')],
  ['a BOM', text => `\uFEFF${text}`],
  ['a shebang and a banner', text => `#!/usr/bin/env node\n/*! © Someone */\n${text}`],
  [
    'tabs, double quotes and no semicolons',
    text => text.replaceAll('  ', '\t').replaceAll("'", '"').replaceAll(';', ''),
  ],
  ['Latin-1', text => Buffer.from(text, 'latin1')],
  ['UTF-16', utf16],
])('a file with %s keeps every other byte', async (_, save) => {
  const hoisted = WIRED(SERVER)
    .replace("z.object({ word: z.string().describe('ü') })", 'grEInput')
    .replace('export function', "const grEInput = z.object({ word: z.string().describe('ü') });\n\nexport function");
  const project = new TestProject({ 'src/my server.ts': save(SERVER) }, 'with space ü-');
  fs.chmodSync(project.path('src/my server.ts'), 0o755);
  // As in a container that edits a mounted folder.
  if (process.getuid() === 0) fs.chownSync(project.path('src/my server.ts'), 1234, 1234);
  const { uid, gid } = fs.statSync(project.path('src/my server.ts'));
  await project.succeeds('init', '--hoist');
  expect(fs.statSync(project.path('src/my server.ts'))).toMatchObject({ uid, gid });
  expect(fs.readFileSync(project.path('src/my server.ts'))).toEqual(Buffer.from(save(hoisted)));
  expect(fs.statSync(project.path('src/my server.ts')).mode & 0o777).toBe(0o755);
});

test.each([
  [
    '\uFEFF{\r\n\t"type": "module",\r\n\t"scripts": {\r\n\t\t"start": "node ."\r\n\t}\r\n}',
    '\t\t"start": "node .",\r\n\t\t"generate": "mcp-aot generate"\r\n\t}',
  ],
  ['{\n    "type": "module"\n}\n', '    "scripts": {\n        "generate": "mcp-aot generate"\n    }\n}\n'],
  ['{"type":"module","scripts":{"generate":"prisma generate"}}', '"generate:mcp": "mcp-aot generate"}}'],
])('package.json keeps its style, and without a build script gets one of its own: %j', async (manifest, expected) => {
  const project = new TestProject({ 'src/server.js': SERVER, 'package.json': manifest });
  await project.succeeds('init');
  expect(project.read('package.json')).toContain(expected);
  await project.succeeds('remove');
  expect(project.read('package.json')).toBe(manifest);
});

test.each([
  ['.ts', { 'src/other.ts': "import './server.ts';" }, "'./mcp-aot/server.ts'"],
  ['none', { 'src/other.ts': "import './server';" }, "'./mcp-aot/server'"],
  [
    'a bundler',
    { 'tsconfig.json': { compilerOptions: { moduleResolution: 'bundler', module: 'esnext', noEmit: true } } },
    "'./mcp-aot/server'",
  ],
])("imports follow the project's style: %s", async (_, files, specifier) => {
  const project = new TestProject({ 'src/server.ts': SERVER, ...files });
  await project.succeeds('init');
  expect(project.read('src/server.ts')).toContain(specifier);
  expect(project.read('src/mcp-aot/server.ts')).toContain(specifier.replace('mcp-aot/server', 'schemas'));
});

test('a package in a workspace is compiled with the schemas of a linked one, and gets the right install command', async () => {
  const workspace = new TestProject({
    'pnpm-lock.yaml': '',
    'packages/shapes/package.json': { name: 'shapes', type: 'module', exports: './index.ts' },
    'packages/shapes/index.ts':
      "import * as z from 'zod';\nthrow new Error('ran');\nexport const input = z.object({ a: z.string() });",
    'packages/app/package.json': { name: 'app', type: 'module' },
    'packages/app/src/server.ts': serverSource("server.registerTool('tool', { inputSchema: input }, reply);", {
      before: "import { input } from 'shapes';",
    }),
  });
  fs.mkdirSync(workspace.path('node_modules'));
  fs.symlinkSync(workspace.path('packages/shapes'), workspace.path('node_modules/shapes'));
  expect((await workspace.succeeds('init', 'packages/app')).stdout).toContain('pnpm add -D mcp-aot@');
  expect(workspace.tools('packages/app/src/mcp-aot')[0].inputSchema.required).toEqual(['a']);
});

test.each([
  ['neither', {}],
  ['both', { '@modelcontextprotocol/sdk': '^1', [V2]: '^2' }],
])('a v1 server stays on v1 where both lines are installed and package.json names %s', async (_, dependencies) => {
  const project = new TestProject({
    'package.json': { type: 'module', dependencies },
    'src/server.js': serverSource("server.tool('old', { a: z.string() }, reply);", { sdk: V1 }),
  });
  await project.succeeds('init');
  const before = project.snapshot();
  // As in a fresh clone of a project that does not commit the folder.
  fs.rmSync(project.path('src/mcp-aot'), { recursive: true });
  await project.succeeds('generate');
  expect(project.snapshot()).toEqual(before);
  const { createServer } = await import(project.path('src/server.js'));
  expect(createServer().tool).toBeTypeOf('function');
});

test('mcp-handler gets precompile, answers the same with no miss, and remove takes it out again', async () => {
  const source = `import { createMcpHandler } from 'mcp-handler';
import * as z from 'zod';

export const POST = createMcpHandler(server => {
  server.registerTool('roll', { inputSchema: z.object({ sides: z.int() }) }, () => ({ content: [] }));
}, { capabilities: { tools: {} } });
`;
  const project = new TestProject({
    'app/[transport]/route.ts': source,
    'mcp-aot.config.json': { onMiss: 'throw', outDir: 'lib/mcp-aot' },
  });
  const list = async options => {
    const { POST } = await project.load('app/[transport]/route.ts', options);
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
    return (await POST(new Request('http://localhost/mcp', { method: 'POST', headers, body }))).text();
  };
  const plain = await list({ plugins: [] });
  expect(plain).toContain('"sides"');
  expect(await list()).toBe(plain);
  await project.succeeds('init', '--no-hoist');
  await project.succeeds('generate', '--check', '--strict', '--entry', 'app/[transport]/route.ts#POST');
  expect(project.read('app/[transport]/route.ts')).toContain('  precompile(server);\n');
  expect(await list({ plugins: [] })).toBe(plain);
  await project.succeeds('remove');
  expect(project.read('app/[transport]/route.ts')).toBe(source);
});

test('remove keeps what it did not write, and the limits module while it is imported', async () => {
  const project = new TestProject({ 'src/server.js': SERVER, 'mcp-aot.config.json': { batch: { limit: 7 } } });
  await project.succeeds('init');
  project.write({
    'src/mcp-aot/notes.md': 'mine',
    'src/routes.js': "export { MAX_BATCH_OPERATIONS } from './mcp-aot/limits.js';",
  });
  await project.succeeds('remove');
  expect(fs.readdirSync(project.path('src/mcp-aot'))).toEqual(['limits.js', 'notes.md']);
  expect(project.has('mcp-aot.config.json')).toBe(true);
});

test('--entry goes into a config that has comments, which stay', async () => {
  const project = new TestProject({
    'src/server.js': SERVER,
    'mcp-aot.config.json': '{\n  // why\n  "onMiss": "warn",\n}\n',
  });
  await project.succeeds('init', '--entry', 'src/server.js#createServer');
  await project.succeeds('init', '--entry', './src/server.js#createServer');
  expect(project.read('mcp-aot.config.json')).toBe(
    '{\n  // why\n  "onMiss": "warn",\n  "entries": [\n    {\n      "file": "src/server.js",\n      "export": "createServer"\n    }\n  ],\n}\n',
  );
});

test('after an error nothing is written, and the lines are those of the untouched file', async () => {
  const project = new TestProject({ 'src/server.ts': SERVER.replace('z.string()', '\nz.date()') });
  const before = project.snapshot();
  const { status, stdout } = await project.cli('init', '--hoist');
  expect([status, stdout.match(/src\/server\.ts:\d+(?=:\d+ error)/)[0]]).toEqual([1, 'src/server.ts:8']);
  expect(project.snapshot()).toEqual(before);
});

test("users' text stays data in the generated code", async () => {
  // The SDK warns of the tool's name.
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const text = '\'"`${process.exit(9)} */ \\ \\u0041 \u2028\u2029\ud800\0 </script> $& \r\n';
  const body = `server.registerTool(${JSON.stringify(text)}, { inputSchema: z.object({ ['__proto__']: z.string().describe(${JSON.stringify(text)}), list: z.array(z.string()) }) }, reply);`;
  const project = new TestProject({ 'src/server.js': serverSource(body), 'mcp-aot.config.json': { onMiss: 'throw' } });
  const answers = async options =>
    converseInMemory((await project.load('src/server.js', options)).createServer(), [LIST]);
  const plain = await answers({ plugins: [] });
  expect(plain[0]).toContain('"__proto__":{');
  expect(await answers()).toEqual(plain);
  await project.succeeds('init', '--hoist');
  expect(await answers({ plugins: [] })).toEqual(plain);
  expect(Object.keys(project.tools()[0].inputSchema.properties)).toEqual(['__proto__', 'list']);
});

describe("the project's own tools still pass", () => {
  const passes = async (project, script, ...args) => {
    const { status, output } = await project.node([installed(script), ...args]);
    expect(status, output).toBe(0);
  };
  const example = files => TestProject.from('examples/notes').write(files);

  test('Prettier', async () => {
    const project = example({ '.prettierrc': '{ "useTabs": true, "printWidth": 70, "semi": false }\n' }).link(
      'prettier',
    );
    await passes(project, 'prettier/bin/prettier.cjs', '--write', '.');
    await project.succeeds('init');
    await passes(project, 'prettier/bin/prettier.cjs', '--check', '.');
  });

  test('Biome, which also sorts imports', async () => {
    const project = example({ 'biome.json': {} }).link('@biomejs/biome');
    await passes(project, '@biomejs/biome/bin/biome', 'check', '--write', '.');
    await project.succeeds('init');
    await passes(project, '@biomejs/biome/bin/biome', 'check', '--error-on-warnings', '.');
  });

  test('ESLint, with types and no warnings', async () => {
    const config = `import ts from 'typescript-eslint';
export default ts.config(ts.configs.recommendedTypeChecked, { languageOptions: { parserOptions: { projectService: true } } });`;
    const project = example({ 'eslint.config.js': config }).link('eslint', 'typescript-eslint');
    await project.succeeds('init');
    await passes(project, 'eslint/bin/eslint.js', '--max-warnings', '0', 'src');
  });

  test('knip', async () => {
    const project = example({
      'knip.json': {
        entry: ['src/server.ts'],
        ignoreBinaries: ['tsc', 'mcp-aot'],
        ignoreDependencies: ['@types/node'],
      },
    });
    await project.succeeds('init');
    await passes(project, 'knip/bin/knip.js', '--no-config-hints');
  });

  test('a test that mocks the SDK', async () => {
    const suite = `import { expect, test, vi } from 'vitest';
import { createServer } from './server.js';
const registerTool = vi.hoisted(() => vi.fn());
vi.mock('${V2}', () => ({ McpServer: vi.fn(function () { return { registerTool }; }) }));
test('registers', () => { createServer(); expect(registerTool).toHaveBeenCalledOnce(); });`;
    const project = new TestProject({ 'src/server.ts': SERVER, 'src/server.test.ts': suite }).link('vitest');
    await project.succeeds('init');
    await passes(project, 'vitest/vitest.mjs', 'run');
  });

  test('tsc with checkJs, in ESM and in CommonJS', async () => {
    const handler =
      "server.registerTool('tool', { inputSchema: z.object({ word: z.string() }) }, ({ word }) => ({ content: [{ type: 'text', text: word.trim() }] }));";
    const commonJs = `const { McpServer } = require('${V2}');\nconst z = require('zod');\nconst server = new McpServer({ name: 'a', version: '1' });\n${handler}\n`;
    const tsconfig = {
      compilerOptions: {
        module: 'nodenext',
        checkJs: true,
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        types: ['node'],
      },
    };
    const esm = commonJs
      .replace(/const (\{ McpServer \}) = require\((.*)\)/, 'import $1 from $2')
      .replace("const z = require('zod')", "import * as z from 'zod'");
    for (const files of [{ 'src/server.js': esm }, { 'src/server.cjs': commonJs }]) {
      const project = new TestProject({ ...files, 'tsconfig.json': tsconfig });
      await project.succeeds('init');
      expect(await project.tsc()).toBe('');
    }
  });
});
