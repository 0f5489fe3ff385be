import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { format } from 'prettier';
import { expect, test, vi } from 'vitest';
import { CLI, READ_SPY, serverSource, TestProject } from './support/project.js';

const SOURCE = serverSource(
  `server.registerTool('b', { inputSchema: { calls: z.array(z.object({})).describe(text.label) } }, reply);
  server.registerTool('a', {}, reply);`,
  { before: "import text from './text.json' with { type: 'json' };" },
);
const open = files => new TestProject({ 'src/server.ts': SOURCE, 'src/text.json': { label: 'first' }, ...files });
const label = project => project.tools()[1].inputSchema.properties.calls.description;

test('generate writes only outDir, and only what changed', async () => {
  const project = open();
  const before = project.snapshot();
  expect((await project.cli('generate', '--check')).status).toBe(1);
  expect(project.snapshot()).toEqual(before);
  await project.succeeds('generate');
  const written = Object.keys(project.snapshot()).filter(name => !(name in before));
  expect(written).toEqual(
    ['.gitattributes', '.prettierrc', 'limits.ts', 'runtime.ts', 'schemas.ts', 'server.ts', 'tools.json'].map(
      name => `src/mcp-aot/${name}`,
    ),
  );
  expect(project.tools().map(({ name }) => name)).toEqual(['a', 'b']);

  const { ino } = fs.statSync(project.path('src/mcp-aot/runtime.ts'));
  await project.write({ 'src/text.json': { label: 'second' } }).succeeds('generate');
  expect([label(project), fs.statSync(project.path('src/mcp-aot/runtime.ts')).ino]).toEqual(['second', ino]);
});

test('generated code imports only the SDK, and evaluates nothing', async () => {
  const project = open();
  await project.succeeds('generate');
  const code = ['runtime', 'schemas', 'server'].map(name => project.read(`src/mcp-aot/${name}.ts`)).join();
  // The whole runtime of a small server stays small enough to commit.
  expect(code.length).toBeLessThan(30_000);
  expect(new Set(Array.from(code.matchAll(/ from '([^.].*)'/g), match => match[1]))).toEqual(
    new Set(['@modelcontextprotocol/server']),
  );
  expect(code).not.toMatch(/\beval\(|new Function|['"]node:|console\.log|stdout/);
});

test('a checkout with CRLF line endings is not stale, and a hand edit is', async () => {
  const project = open();
  await project.succeeds('generate');
  await project
    .write({ 'src/mcp-aot/schemas.ts': project.read('src/mcp-aot/schemas.ts').replaceAll('\n', '\r\n') })
    .succeeds('generate', '--check');
  expect((await project.replace('src/mcp-aot/schemas.ts', 'first', 'other').cli('generate', '--check')).status).toBe(1);
});

test('a formatter may rewrite the folder, and tools.json may be left out', async () => {
  const project = open();
  await project.succeeds('generate');
  for (const name of fs.readdirSync(project.path('src/mcp-aot')).filter(file => /\.(ts|json)$/.test(file))) {
    const options = { filepath: name, useTabs: true, semi: false, quoteProps: 'consistent', printWidth: 60 };
    project.write({ [`src/mcp-aot/${name}`]: await format(project.read(`src/mcp-aot/${name}`), options) });
  }
  await project.succeeds('generate', '--check');
  const { 'src/mcp-aot/tools.json': listed, ...others } = project
    .write({ 'mcp-aot.config.json': { toolsJson: false } })
    .snapshot();
  await project.succeeds('generate');
  expect(listed).toContain('\t"tools"');
  expect(project.snapshot()).toEqual(others);
});

test('the batch limit is written once, and shows in tools.json', async () => {
  const project = open({ 'mcp-aot.config.json': { batch: { limit: 4321, tools: { b: 'calls' } } } });
  await project.succeeds('init');
  const holders = Object.entries(project.snapshot()).filter(
    ([name, text]) => name.endsWith('.ts') && text.includes('4321'),
  );
  expect(holders.map(([name]) => name)).toEqual(['src/mcp-aot/limits.ts']);
  expect(project.tools()[1].inputSchema.properties.calls.maxItems).toBe(4321);
});

test('a run with nothing changed skips the compiler, and notices a changed dependency', async () => {
  const project = open({
    'spy.cjs': READ_SPY,
  }).install({ zod: 'zod' });
  const compiles = async () =>
    (await project.node(['-r', './spy.cjs', CLI, 'generate'])).stderr.includes('typescript.cjs');
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  project.replace(
    'node_modules/zod/v4/core/json-schema-processors.js',
    'json.type = "array";',
    'json.type = "array"; json.title = "patched";',
  );
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  expect(project.tools()[1].inputSchema.properties.calls.title).toBe('patched');
});

test('--watch survives a syntax error and a bad config, and recovers', async () => {
  const project = open();
  const watcher = spawn(process.execPath, [CLI, 'generate', '--watch'], { cwd: project.root });
  let output = '';
  for (const stream of [watcher.stdout, watcher.stderr]) stream.on('data', data => (output += data));
  const after = async (files, expected) => {
    output = '';
    project.write(files);
    await vi.waitFor(() => expect(output).toMatch(expected), { timeout: 60_000 });
  };
  try {
    await after({}, /Watching/);
    await after({ 'src/server.ts': `${SOURCE} (` }, /syntax error/);
    await after({ 'mcp-aot.config.json': { wrong: 1 } }, /unknown key/);
    expect(label(project)).toBe('first');
    await after(
      { 'mcp-aot.config.json': {}, 'src/text.json': { label: 'second' }, 'src/server.ts': SOURCE },
      /Updated/,
    );
    expect(label(project)).toBe('second');
  } finally {
    watcher.kill();
  }
});

test('a project that version 0.1 set up needs no edit, and its folder may be missing', async () => {
  const header = '// Generated by mcp-aot. Do not edit; run "mcp-aot generate".\n';
  const project = new TestProject({
    'src/server.ts': serverSource(
      "server.registerTool('run', { inputSchema: { calls: z.array(z.string()).max(MAX_BATCH_OPERATIONS - 1) } }, reply);",
      { sdk: './mcp-aot/server.js', before: "import { MAX_BATCH_OPERATIONS } from './mcp-aot/limits.js';" },
    ),
    'src/mcp-aot/limits.ts': `${header}export const MAX_BATCH_OPERATIONS: number = 7;\n`,
    'src/mcp-aot/server.ts': `${header}export * from '@modelcontextprotocol/server';\n`,
    'mcp-aot.config.json': { outDir: 'src/mcp-aot', batch: { limit: 7 } },
  });
  const own = () => Object.entries(project.snapshot()).filter(([name]) => !name.startsWith('src/mcp-aot/'));
  const before = own();
  await project.succeeds('generate', '--strict');
  expect([own(), project.tools()[0].inputSchema.properties.calls.maxItems]).toEqual([before, 6]);

  const upgraded = project.snapshot();
  fs.rmSync(project.path('src/mcp-aot'), { recursive: true });
  await project.node([CLI, 'generate'], { TMPDIR: fs.mkdtempSync(project.path('../cold-')) });
  expect(project.snapshot()).toEqual(upgraded);
});
