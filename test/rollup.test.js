// The one plugin under each of the real bundlers that take it.
import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import * as rolldown from 'rolldown';
import * as rollup from 'rollup';
import * as vite from 'vite';
import { describe, expect, test, vi } from 'vitest';
import rollupPlugin from '../dist/drivers/bundlers/rollup.js';
import vitePlugin from '../dist/drivers/bundlers/vite.js';
import { call, converseInMemory, LIST } from './support/client.js';
import { serverSource, TestProject, V1, V2 } from './support/project.js';

const FILES = (sdk = V2) => ({
  'src/limits.js': 'export const LONGEST = 280;',
  'src/short.js': 'export const LONGEST = 3;',
  'src/server.js': serverSource(
    `server.registerTool('add', { inputSchema: z.object({ text: z.string().max(LONGEST) }) }, reply);
  const add = (name, shape) => server.registerTool(name, { inputSchema: shape }, reply);
  add('find', { text: z.string().describe('MARK') });`,
    { sdk, before: "import { LONGEST } from './limits.js';" },
  ),
});
const REQUESTS = [LIST, call('add', { text: 'A long text' }), call('find', {}), LIST];
const external = /^(zod|@modelcontextprotocol\/)/;

/** Each builds into `out/<name>/server.js`. A watcher is given back. */
const BUNDLERS = {
  async rollup(project, name, { settings, plugins = [], watch }, library = rollup, more = {}) {
    const input = {
      ...more,
      input: project.path('src/server.js'),
      external,
      logLevel: 'silent',
      plugins: [...plugins, settings && rollupPlugin({ root: project.root, ...settings })],
    };
    const output = { dir: project.path(`out/${name}`), format: 'es', sourcemap: true };
    return watch
      ? library.watch({ ...input, output })
      : (await (library.rollup ?? library.rolldown)(input)).write(output);
  },
  // Rolldown, which Vite also uses, labels each module with its path from `cwd`.
  rolldown: (project, name, options) =>
    BUNDLERS.rollup(
      project,
      name,
      options,
      { rolldown: rolldown.rolldown, watch: rolldown.watch },
      { cwd: project.root },
    ),
  vite: (project, name, { settings, plugins = [], watch }) =>
    vite.build({
      root: project.root,
      configFile: false,
      logLevel: 'silent',
      plugins: [...plugins.map(plugin => ({ ...plugin, enforce: 'pre' })), settings && vitePlugin(settings)],
      build: {
        ssr: 'src/server.js',
        outDir: `out/${name}`,
        sourcemap: true,
        watch: watch ? {} : null,
        rolldownOptions: { cwd: project.root },
      },
    }),
};

describe.each(Object.keys(BUNDLERS))('%s', bundler => {
  const build = BUNDLERS[bundler];
  const answers = async (project, name, options) => {
    await build(project, name, options);
    const { createServer } = await import(pathToFileURL(project.path(`out/${name}/server.js`)).href);
    return [await converseInMemory(createServer(), REQUESTS), await converseInMemory(createServer(), REQUESTS)];
  };

  test.each([V1, V2])('answers as plain with no miss, and maps back to the sources: %s', async sdk => {
    const project = new TestProject(FILES(sdk));
    expect(await answers(project, 'ours', { settings: { onMiss: 'throw' } })).toEqual(
      await answers(project, 'plain', {}),
    );
    const lines = project.read('out/ours/server.js').split('\n');
    expect(lines.join()).toMatch(/\.defer\(.*\.cache\(/);
    const line = lines.findIndex(text => /describe\(.MARK/.test(text));
    const map = new SourceMap(JSON.parse(project.read('out/ours/server.js.map')));
    const { originalSource, originalLine, originalColumn } = map.findEntry(line, lines[line].indexOf('describe('));
    expect(originalSource).toBe('../../src/server.js');
    expect(project.read('src/server.js').split('\n')[originalLine].slice(originalColumn)).toMatch(/^describe/);
    expect(project.read('out/ours/server.js')).not.toContain(project.root);
  });

  test('follows an alias of the bundler, and edits the code that another plugin has compiled', async () => {
    const project = new TestProject(FILES());
    const plugins = [
      { name: 'alias', resolveId: id => (id === './limits.js' ? project.path('src/short.js') : null) },
      {
        name: 'compile',
        load: id =>
          id === project.path('src/server.js')
            ? transform(project.read('src/server.js'), { minifyWhitespace: true }).then(({ code }) => code)
            : null,
      },
    ];
    const plain = await answers(project, 'plain', { plugins });
    expect(plain[0][0]).toContain('"maxLength":3');
    expect(await answers(project, 'ours', { plugins, settings: { onMiss: 'throw' } })).toEqual(plain);
    expect(project.read('out/ours/server.js')).toContain('.defer(');
  });

  test('fails the build at a finding, with its place', async () => {
    const project = new TestProject(FILES()).replace('src/server.js', 'z.string().max(LONGEST)', 'z.date()');
    await expect(build(project, 'ours', { settings: {} })).rejects.toThrow(
      /src\/server\.js:8:\d+: .*\(schema-unconvertible\)/,
    );
  });

  test('in watch mode, follows a file that a schema reads', async ({ onTestFinished }) => {
    const project = new TestProject(FILES());
    const watcher = await build(project, 'ours', { settings: {}, watch: true });
    onTestFinished(() => watcher.close());
    const until = pattern =>
      vi.waitFor(() => expect(project.read('out/ours/server.js')).toMatch(pattern), { timeout: 60_000 });
    await until(/maxLength: ?280/);
    // A watcher may start to listen only after it has written.
    await vi.waitFor(
      async () => {
        project.write({ 'src/limits.js': 'export const LONGEST = 77;' });
        await vi.waitFor(() => expect(project.read('out/ours/server.js')).toMatch(/maxLength: ?77/), {
          timeout: 10_000,
        });
      },
      { timeout: 60_000 },
    );
  });
});

test.each(['the same plugin object', 'a new plugin object'])(
  'a cached rebuild by %s keeps no old edit',
  async which => {
    const project = new TestProject({
      'src/fields.js': "import * as z from 'zod';\nexport const base = () => z.object({ word: z.string() });",
      'src/server.js': serverSource(
        `const inputSchema = base();
  server.registerTool('find', { inputSchema }, reply);`,
        { before: "import { base } from './fields.js';" },
      ),
    });
    const settings = { root: project.root, share: true };
    const options = { input: project.path('src/server.js'), external, plugins: [rollupPlugin(settings)] };
    const { cache } = await rollup.rollup(options);
    expect(cache.modules.find(({ id }) => id.endsWith('fields.js')).code).not.toBe(project.read('src/fields.js'));

    project.replace(
      'src/server.js',
      'base();',
      'base();\n  if (options.isAdmin) inputSchema.shape.force = z.boolean();',
    );
    const plugins = which === 'a new plugin object' ? [rollupPlugin(settings)] : options.plugins;
    await (await rollup.rollup({ ...options, plugins, cache })).write({ file: project.path('out.js') });
    const { createServer } = await import(pathToFileURL(project.path('out.js')).href);
    expect((await converseInMemory(createServer({ isAdmin: true }), [LIST]))[0]).toContain('force');
    expect((await converseInMemory(createServer(), [LIST]))[0]).not.toContain('force');
  },
);

test('one plugin object compiles each of several builds that run at once', async () => {
  const names = ['first', 'second'];
  const source = name =>
    serverSource(`server.registerTool('a', { inputSchema: z.object({ ${name}: z.int() }) }, reply);`);
  const project = new TestProject(Object.fromEntries(names.map(name => [`src/${name}.js`, source(name)])));
  const plugins = [[Promise.resolve(rollupPlugin({ root: project.root, strict: true }))]];
  const bundles = await Promise.all(
    names.map(name => rolldown.rolldown({ input: project.path(`src/${name}.js`), external, plugins })),
  );
  const outputs = await Promise.all(
    bundles.flatMap(bundle => ['es', 'cjs'].map(format => bundle.generate({ format }))),
  );
  const compiled = outputs.map(({ output }) => /properties: \{ (\w+): \{\s+type: "integer"/.exec(output[0].code)?.[1]);
  expect(compiled).toEqual(['first', 'first', 'second', 'second']);
});
