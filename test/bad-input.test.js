import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../src/project/write-files.ts';
import { CLI, READ_SPY, serverSource, TestProject, V1 } from './support/project.js';

const withSchema = (schema, before) =>
  serverSource(`server.registerTool('tool', { inputSchema: ${schema} }, reply);`, { before });
const GOOD = withSchema('{ a: z.string() }');
const config = settings => ({ 'mcp-aot.config.json': settings });
const entry = (code, settings) => ({
  'src/main.js': code,
  ...config({ entries: [{ file: 'src/main.js' }], ...settings }),
});
const helper = body => ({ 'src/server.ts': withSchema('make()', `function make() { ${body} }`) });

test.each([
  [
    'a syntax error',
    { 'src/server.ts': GOOD.replace('z.string()', 'z.string(') },
    /src\/server\.ts:8:\d+: syntax error: /,
  ],
  ['broken JSON in the config', config('{ "outDir": }'), /mcp-aot\.config\.json:1:13: invalid JSON: value expected/],
  ['an unknown key', config({ outdir: 'x' }), /mcp-aot\.config\.json: unknown key "outdir"\. Did you mean "outDir"\?/],
  ['an unknown rule', config({ rules: { 'header-typ': 'off' } }), /in "rules"\. Did you mean "header-type"\?/],
  ['a wrong value', config({ batch: { limit: 0 } }), /mcp-aot\.config\.json: "batch\.limit": Too small/],
  ['a missing include', config({ include: ['source'] }), /"include" names source, which does not exist/],
  ['the project as outDir', config({ outDir: '.' }), /"outDir" must be a folder of its own/],
  ['a file as outDir', config({ outDir: 'package.json' }), /package\.json: cannot be the generated folder/],
  ['a broken tsconfig', { 'tsconfig.json': '{ "compilerOptions": ' }, /tsconfig\.json:1:\d+: invalid JSON/],
  ['a comment in package.json', { 'package.json': '// Mine\n{}' }, /package\.json:1:1: invalid JSON/],
  ['no field for a batch', config({ batch: { tools: { a: null } } }), /"batch\.tools\.a": Expected a field's name/],
  ['a broken package.json', { 'package.json': '{ "type": "module" ' }, /package\.json:1:\d+: invalid JSON/],
  [
    "a file of the user's in outDir",
    { 'src/mcp-aot/tools.json': '[]' },
    /src\/mcp-aot\/tools\.json: was not written by mcp-aot/,
  ],
  ['a missing entry', config({ entries: [{ file: 'nope.js' }] }), /nope\.js: this entry does not exist/],
  [
    'a missing export',
    config({ entries: [{ file: 'src/server.ts', export: 'make' }] }),
    /src\/server\.ts#make: there is no such export\. It has: createServer/,
  ],
  [
    'an entry that throws',
    entry("\nthrow new Error('no key');"),
    /src\/main\.js: the entry threw at src\/main\.js:2: no key/,
  ],
  [
    'an entry that lacks a dependency',
    entry("import 'absent';"),
    /src\/main\.js: the entry threw: Cannot find package 'absent'/,
  ],
  [
    'an entry that exits',
    entry("console.error('Set API_KEY'); process.exit(3);"),
    /src\/main\.js: the entry exited with code 3 before it listed its tools: Set API_KEY/,
  ],
  [
    'an entry that hangs',
    entry('setInterval(() => {}, 1000);', { evaluationSeconds: 1 }),
    /src\/main\.js: the entry did not finish within the time limit of 1 s/,
  ],
  [
    'an endless loop',
    { ...helper('for (;;);'), ...config({ evaluationSeconds: 1 }) },
    /src\/server\.ts:8: evaluating the schema did not finish within the time limit/,
  ],
  [
    'a memory bomb',
    helper('const all = []; for (;;) all.push(Buffer.alloc(2 ** 24, 1));'),
    /src\/server\.ts:8: evaluating the schema went over the memory limit of 1024 MB/,
  ],
  [
    '10,000 levels built in a loop',
    helper('let s = z.object({}); for (let n = 0; n < 1e4; n++) s = z.object({ s }); return s;'),
    /src\/server\.ts:8: Tool "tool" is over the limit on schema depth/,
  ],
  [
    '10,000 levels in the source',
    { 'src/server.ts': withSchema(`${'z.object({ s: '.repeat(1e4)}z.null()${' })'.repeat(1e4)}`) },
    /src\/server\.ts: is nested too deeply/,
  ],
  [
    'a huge schema',
    helper("return { a: z.string().describe('x'.repeat(5e6)) };"),
    /Tool "tool" is over the limit of 4 MB of JSON/,
  ],
  ['a huge file', { 'src/server.ts': GOOD + ' '.repeat(17 * 2 ** 20) }, /src\/server\.ts: is over the limit of 16 MB/],
])('%s gets one clear message, and changes no file', async (_, files, message) => {
  const project = new TestProject({ 'src/server.ts': GOOD, ...files });
  const before = project.snapshot();
  const { status, stderr } = await project.cli('init');
  expect(stderr).toMatch(message);
  expect([status, stderr.trim().split('\n').length]).toEqual([2, 1]);
  expect(project.snapshot()).toEqual(before);
});

test('a missing dependency is named, with a remedy that can work, and changes no file', async () => {
  const project = new TestProject({ 'src/server.ts': withSchema('shape', "import { shape } from 'absent';") });
  const before = project.snapshot();
  const { status, output } = await project.cli('init');
  expect(output).toContain('the import "absent" at src/server.ts:3 cannot be found. Install or build what is missing.');
  expect(output).not.toContain('--entry');
  expect([status, project.snapshot()]).toEqual([2, before]);
});

test.each([
  [['nonsense']],
  [['check', '--format', 'xml']],
  [['check', '--max-warnings', 'many']],
  [['generate', 'no-such-folder']],
  [[]],
])('bad usage exits with 2: %j', async args => {
  expect((await new TestProject().cli(...args)).status).toBe(2);
});

test('--help loads neither TypeScript nor esbuild', async () => {
  const project = new TestProject({
    'spy.cjs': READ_SPY,
  });
  const { status, stdout, stderr } = await project.node(['-r', './spy.cjs', CLI, '--help']);
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('generate'),
    expect.stringContaining('package.json'),
  ]);
  expect(stderr).not.toMatch(/typescript|esbuild/);
});

test("Yarn Plug'n'Play is refused, with the setting that helps", async () => {
  const root = fs.mkdtempSync(`${os.tmpdir()}/mcp-aot-test-`);
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  fs.writeFileSync(`${root}/.pnp.cjs`, '');
  const { status, stderr } = await new TestProject().cli('init', root);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/\.pnp\.cjs: .*nodeLinker: node-modules/)]);
});

test('an SDK with other internals is refused, with the versions that work', async () => {
  const source = serverSource("server.registerTool('tool', { inputSchema: { a: z.string() } }, reply);", { sdk: V1 });
  const project = new TestProject({ 'src/server.ts': source }).install({
    '@modelcontextprotocol/sdk': 'sdk-v1-oldest',
  });
  const file = 'node_modules/@modelcontextprotocol/sdk/dist/esm/server/mcp.js';
  project.write({ [file]: project.read(file).replaceAll('validateToolInput', 'checkInput') });
  const { status, stderr } = await project.cli('init');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Use @modelcontextprotocol/sdk 1.29 or later')]);
});

test('a loop of symbolic links is harmless', async () => {
  const project = new TestProject({ 'src/server.ts': `import './self.js';\n${GOOD}` });
  fs.symlinkSync('..', project.path('src/up'));
  fs.symlinkSync('self.js', project.path('src/self.js'));
  expect((await project.succeeds('init')).stdout).toContain('Compiled 1 of 1 tool.');
});

test('a read-only folder changes no file', async () => {
  const project = new TestProject({ 'src/deep/server.ts': GOOD });
  const changes = [
    { file: project.path('generated/new.js'), after: 'new' },
    { file: project.path('src/deep/server.ts'), before: { text: GOOD, encoding: 'utf8' }, after: 'edited' },
  ];
  const before = project.snapshot();
  for (const folder of ['../..', '..', '.']) fs.chmodSync(project.path(folder), 0o777);
  fs.chmodSync(project.path('src/deep'), 0o555);
  // Permissions do not bind root.
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid(65534);
  try {
    expect(() => writeFiles(project.root, changes)).toThrow(
      'src/deep/server.ts: cannot be written: permission denied (EACCES). No file was changed.',
    );
  } finally {
    if (isRoot) process.seteuid(0);
    fs.chmodSync(project.path('src/deep'), 0o755);
  }
  expect([project.snapshot(), project.has('generated')]).toEqual([before, false]);
});

test('a file that was saved meanwhile is not overwritten', () => {
  const project = new TestProject({ 'a.js': 'saved meanwhile' });
  const change = { file: project.path('a.js'), before: { text: 'as read', encoding: 'utf8' }, after: 'edited' };
  expect(() => writeFiles(project.root, [change])).toThrow(
    'a.js: cannot be written: it was changed while mcp-aot was running',
  );
  expect(project.read('a.js')).toBe('saved meanwhile');
});

test('two runs at once leave what one would', async () => {
  const [once, twice] = [1, 2].map(() => new TestProject({ 'src/server.ts': GOOD }));
  await once.succeeds('generate');
  await Promise.all([twice.succeeds('generate'), twice.succeeds('generate')]);
  expect(twice.snapshot()).toEqual(once.snapshot());
});

test('an entry cannot connect, even to a server of this test on loopback', async () => {
  const connected = vi.fn();
  const listener = net.createServer(connected).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const url = `http://127.0.0.1:${listener.address().port}/`;
  const { stderr } = await new TestProject({
    'src/server.ts': GOOD,
    ...entry(`await fetch('${url}').catch(error => { throw error.cause; });`),
  }).cli('check');
  listener.close();
  expect(stderr).toContain('no outgoing connections');
  expect(connected).not.toHaveBeenCalled();
});
