import fs from 'node:fs';
import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import { build, context } from 'esbuild';
import { build as tsup } from 'tsup';
import { afterEach, describe, expect, test, vi } from 'vitest';
import mcpAot from '../dist/drivers/bundlers/esbuild.js';
import { call, converseInMemory, LIST, listTools } from './support/client.js';
import { serverSource, TestProject, V1, V2 } from './support/project.js';

const ZOD = "import * as z from 'zod';\n";
const FILES = (sdk = V2) => ({
  'src/barrel.ts': "export * from './schemas.js';",
  'src/schemas.ts': `${ZOD}import { LABEL } from './label.js';\nexport const remote = z.object({ a: z.string().meta({ title: LABEL }).describe('remote') });`,
  'src/label.ts': "export const LABEL = 'Label';",
  'src/server.ts': serverSource(
    `options.prepare?.(server);
  server.registerTool('inline', { inputSchema: { a: z.string().describe('inline') }, outputSchema: z.object({}).meta({ title: 'Out' }) }, async () => ({ content: [], structuredContent: {} }));
  server.registerTool('near', { inputSchema }, reply);
  options.tool = server.registerTool('remote', { inputSchema: remote }, reply);`,
    {
      sdk,
      before:
        "import { remote } from './barrel.js';\nconst inputSchema = z.object({ a: z.string().describe('near') });",
    },
  ),
});
const REQUESTS = [LIST, call('inline', { a: 'x' }), call('near', { a: 1 }), call('remote', { a: 'x' }), LIST];

/** zod puts a description into its global registry as it builds the schema, which shows from outside what has been built. */
function watchBuilds() {
  const { calls } = vi.spyOn(globalThis.__zod_globalRegistry, 'add').mock;
  return () => calls.map(([, { description }]) => description).filter(text => /^(inline|near|remote)$/.test(text));
}

afterEach(() => vi.restoreAllMocks());

const answers = async (project, options) =>
  converseInMemory((await project.load('src/server.ts', options)).createServer(), REQUESTS);

describe.each([V1, V2])('%s', sdk => {
  const project = new TestProject(FILES(sdk));

  test.each([
    {},
    { minify: true },
    {
      packages: 'bundle',
      banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    },
  ])('no schema is built until its tool is called, and nothing is written to the sources: %j', async options => {
    const sources = () => Object.entries(project.snapshot()).filter(([name]) => !name.startsWith('out/'));
    const before = sources();
    const built = watchBuilds();
    const { createServer } = await project.load('src/server.ts', options);
    await listTools(createServer());
    expect(built()).toEqual([]);
    await converseInMemory(createServer(), [call('remote', {})]);
    expect(built()).toEqual(['remote']);
    expect(await converseInMemory(createServer(), REQUESTS)).toEqual(await answers(project, { plugins: [] }));
    expect(sources()).toEqual(before);
  });

  test('a patch, a prototype patch and a reader of the tool all get the real schema', async () => {
    const { createServer } = await project.load('src/server.ts');
    const options = {};
    const prototype = Object.getPrototypeOf(Object.getPrototypeOf(createServer(options)));
    expect({ ...options.tool }.inputSchema.safeParse({ a: 'x' }).success).toBe(true);

    for (const target of [server => server, () => prototype]) {
      let spy;
      createServer({ prepare: server => (spy = vi.spyOn(target(server), 'registerTool')) });
      expect(spy.mock.calls.map(([, { inputSchema }]) => Object.keys(inputSchema.shape ?? inputSchema))).toEqual([
        ['a'],
        ['a'],
        ['a'],
      ]);
      spy.mockRestore();
    }
  });
});

test('a subclass gets the real schema', async () => {
  const before =
    'export const seen = [];\nclass Own extends McpServer { registerTool(name, config, handler) { seen.push(config.inputSchema.type); return super.registerTool(name, config, handler); } }';
  const source = serverSource("server.registerTool('a', { inputSchema: z.object({}) }, reply);", { before }).replace(
    'new McpServer',
    'new Own',
  );
  const { createServer, seen } = await new TestProject({ 'src/server.ts': source }).load('src/server.ts');
  createServer();
  expect(seen).toEqual(['object']);
});

test('a constant that other code uses is still the one schema', async () => {
  const project = new TestProject(FILES()).write({
    'src/main.ts': "export * from './server.js';\nexport { remote } from './schemas.js';",
  });
  const { createServer, remote } = await project.load('src/main.ts');
  const options = {};
  createServer(options);
  expect(options.tool.inputSchema).toBe(remote);
});

test('a schema that code changes is not deferred', async () => {
  const project = new TestProject(FILES());
  project.replace('src/server.ts', 'const reply', "z.globalRegistry.add(remote, { title: 'Late' });\nconst reply");
  const plain = await answers(project, { plugins: [] });
  expect(plain[0]).toContain('Late');
  expect(await answers(project)).toEqual(plain);
});

describe('beside other plugins', () => {
  const replacing = filter => ({
    name: 'replace',
    setup: ({ onLoad }) =>
      onLoad({ filter }, ({ path }) => ({
        loader: 'ts',
        contents: fs
          .readFileSync(path, 'utf8')
          .replace(/'Label'|title: LABEL/, match => (match[0] === 't' ? "title: 'Replaced'" : "'Replaced'")),
      })),
  });

  test.each([/label\.ts$/, /schemas\.ts$/, /\.ts$/])('one that edits %s has its way, in either order', async filter => {
    const project = new TestProject(FILES());
    const plain = await answers(project, { plugins: [replacing(filter)] });
    expect(plain[0]).toContain('Replaced');
    expect(await answers(project, { plugins: [replacing(filter), mcpAot()] })).toEqual(plain);
    expect(await answers(project, { plugins: [mcpAot(), replacing(filter)] })).toEqual(plain);
  });

  test('one that adds its loader through a helper is not silenced, and files that it declines are still edited', async () => {
    const helped = {
      name: 'helped',
      setup: esbuild => [replacing(/label\.ts$/).setup].forEach(setup => setup(esbuild)),
    };
    const project = new TestProject(FILES());
    const built = watchBuilds();
    const { createServer } = await project.load('src/server.ts', { plugins: [mcpAot(), helped] });
    expect(JSON.stringify(await listTools(createServer()))).toContain('Replaced');
    expect(built()).toEqual(['remote']);
  });

  test('tsup, which marks the SDK as external first', async () => {
    const project = new TestProject({ ...FILES(), 'tsconfig.json': {} });
    const settings = {
      entry: [project.path('src/server.ts')],
      outDir: project.path('out'),
      format: 'esm',
      config: false,
      tsconfig: project.path('tsconfig.json'),
      silent: true,
    };
    await tsup({
      ...settings,
      external: [V2, 'zod'],
      esbuildPlugins: [mcpAot({ root: project.root, onMiss: 'throw' })],
    });
    const built = watchBuilds();
    const { createServer } = await import(pathToFileURL(project.path('out/server.js')).href);
    // Another plugin might have loaded the other file, so its constant is built as it is written.
    expect([(await listTools(createServer())).length, built()]).toEqual([3, ['remote']]);
  });
});

test('code splitting', async () => {
  const project = new TestProject(FILES()).write({
    'src/main.ts': "export const load = () => import('./server.js');",
    'src/other.ts': "export { remote } from './schemas.js';",
  });
  await build(
    project.buildOptions('', { entryPoints: ['src/main.ts', 'src/other.ts'], outdir: 'out', splitting: true }),
  );
  const { createServer } = await (await import(pathToFileURL(project.path('out/main.js')).href)).load();
  expect(await converseInMemory(createServer(), REQUESTS)).toEqual(await answers(project, { plugins: [] }));
});

test('findings are errors and warnings with locations', async () => {
  const project = new TestProject(FILES());
  project.replace(
    'src/schemas.ts',
    '{ a: z.string()',
    "{ 'ä b': z.int(), a: z.number().meta({ 'x-mcp-header': 'A' }), b: z.string()",
  );
  const { errors, warnings } = await build(project.buildOptions('src/server.ts')).catch(failure => failure);
  expect(warnings).toMatchObject([{ text: expect.stringContaining('(property-name)') }]);
  expect(errors).toMatchObject([
    { text: expect.stringContaining('(header-type)'), location: { file: 'src/schemas.ts', line: 3 } },
  ]);
  const { lineText, column } = errors[0].location;
  expect(Buffer.from(lineText).subarray(column).toString()).toMatch(/^a: z\.number/);
});

test("a user's control characters are spelt out in messages", async () => {
  const project = new TestProject({
    'src/server.ts': serverSource("server.registerTool('a\\u009b2J', {}, () => ({ content: [] }));"),
  });
  const { warnings } = await build(project.buildOptions('src/server.ts'));
  expect(warnings.map(({ text }) => text)).toEqual([expect.stringContaining('a\\u009b2J')]);
});

test('source maps lead back to the untouched sources', async () => {
  const project = new TestProject(FILES());
  const file = await project.bundle('src/server.ts', { sourcemap: true, minify: true });
  const payload = JSON.parse(project.read(`${file}.map`));
  const lines = project.read(file).split('\n');
  const line = lines.findIndex(text => text.includes('structuredContent:{}'));
  const { originalSource, originalLine, originalColumn } = new SourceMap(payload).findEntry(
    line,
    lines[line].indexOf('structuredContent:{}'),
  );
  expect(originalSource).toBe('../src/server.ts');
  expect(project.read('src/server.ts').split('\n')[originalLine].slice(originalColumn)).toMatch(/^structuredContent/);
  expect(payload.sourcesContent).toContain(project.read('src/server.ts'));
});

test('watch mode follows every file that a schema reads, through an error too', async () => {
  const project = new TestProject(FILES());
  let errors;
  const report = { name: 'report', setup: ({ onEnd }) => onEnd(result => void ({ errors } = result)) };
  const options = project.buildOptions('src/server.ts', { plugins: [mcpAot(), report] });
  const watcher = await context(options);
  const until = check => vi.waitFor(check, { timeout: 60_000 });
  try {
    await watcher.watch();
    await until(() => expect(project.read(options.outfile)).toContain('title: "Label"'));
    project.write({ 'src/label.ts': 'export const LABEL = (' });
    await until(() => expect(errors).not.toEqual([]));
    project.write({ 'src/label.ts': "export const LABEL = 'Changed';" });
    await until(() => expect(project.read(options.outfile)).toContain('title: "Changed"'));
    project.write({ 'mcp-aot.config.json': { batch: { limit: 4321 } } });
    await until(() => expect(project.read(options.outfile)).toContain('4321'));
  } finally {
    await watcher.dispose();
  }
});
