// The packed package, laid out as pnpm does it: it sees only the dependencies that it declares.
import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { editorSchema } from '../src/compiler/editor-schema.ts';
import { listTools } from './support/client.js';
import { installed, REPOSITORY, run, serverSource, TestProject } from './support/project.js';

const manifest = JSON.parse(fs.readFileSync(`${REPOSITORY}/package.json`, 'utf8'));
const SERVER = serverSource("server.registerTool('add', { inputSchema: z.object({ a: z.int() }) }, reply);");
const store = new TestProject();
const tarball = store.path(`mcp-aot-${manifest.version}.tgz`);

beforeAll(async () => {
  // From a copy without scripts, since `prepare` would rebuild the files that other tests are running.
  const copy = new TestProject({ 'package.json': { ...manifest, scripts: {} } });
  for (const name of manifest.files) fs.cpSync(`${REPOSITORY}/${name}`, copy.path(name), { recursive: true });
  await run('npm', ['pack', '--pack-destination', store.root], { cwd: copy.root });
  store.link(...Object.keys(manifest.dependencies));
  await run('tar', ['-xzf', tarball], { cwd: store.root });
  fs.renameSync(store.path('package'), store.path('node_modules/mcp-aot'));
});

function withPackage(files) {
  const project = new TestProject(files).link('esbuild');
  fs.symlinkSync(store.path('node_modules/mcp-aot'), project.path('node_modules/mcp-aot'));
  return project;
}

test('init runs from it, and the server then runs without it', async () => {
  const project = withPackage({ 'src/server.js': SERVER, 'mcp-aot.config.json': { onMiss: 'throw' } });
  const bin = `node_modules/mcp-aot/${manifest.bin['mcp-aot']}`;
  const { output } = await run(project.path(bin), ['init', '--entry', 'src/server.js#createServer'], {
    cwd: project.root,
  });
  expect(output).toContain('Compiled 1 of 1 tool.');
  fs.rmSync(project.path('node_modules'), { recursive: true });
  const { createServer } = await import(project.path('src/server.js'));
  expect(await listTools(createServer())).toEqual(project.tools());
});

test('the transforms run from it under jscodeshift', async () => {
  const project = withPackage({ 'src/server.js': SERVER });
  for (const name of ['hoist-schemas', 'rewrite-imports']) {
    const transform = `node_modules/mcp-aot/transforms/${name}.js`;
    await project.node([installed('jscodeshift/bin/jscodeshift.js'), '-t', transform, '--run-in-band', 'src']);
  }
  expect(project.read('src/server.js')).toMatch(/from '\.\/mcp-aot\/server\.js'[^]*^const addInput = /m);
});

test.each([
  ['mts', "import { compile } from 'mcp-aot';\nimport mcpAot from 'mcp-aot/esbuild';"],
  ['cts', "import { compile } from 'mcp-aot';\nimport mcpAot from 'mcp-aot/esbuild';"],
  ['cts', "import api = require('mcp-aot');\nimport mcpAot = require('mcp-aot/esbuild');\nconst { compile } = api;"],
])('a build script in .%s type-checks and runs: %j', async (extension, imports) => {
  const project = withPackage({
    'src/server.js': SERVER,
    [`build.${extension}`]: `${imports}
import { build } from 'esbuild';
void build({ entryPoints: ['src/server.js'], bundle: true, write: false, plugins: [mcpAot({ strict: true })] })
  .then(() => compile({ include: ['src'] }))
  .then(({ summary }) => console.log(summary.tools.checked));`,
  });
  const flags = ['--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  expect(await project.tsc(...flags, `build.${extension}`)).toBe('');
  expect((await project.node([`build.${extension.replace('ts', 'js')}`])).output).toBe('1\n');
});

test.each(['rollup', 'vite'])('the %s plugin loads with import and with require, without its bundler', async name => {
  const project = withPackage({
    'load.cjs': `import('mcp-aot/${name}').then(module => console.log(module.default().name, require('mcp-aot/${name}')().name));`,
  });
  expect((await project.node(['load.cjs'])).output).toBe('mcp-aot mcp-aot\n');
});

test('it holds the licences of the libraries that are bundled into it', () => {
  expect(store.read('node_modules/mcp-aot/dist/THIRD-PARTY-LICENSES.txt')).toMatch(/^commander [\d.]+ \(MIT\)/m);
});

test.each([
  ['publint', '--strict'],
  ['attw', '--no-definitely-typed'],
])('%s finds nothing', async (tool, flag) => {
  const { status, output } = await run(installed(`.bin/${tool}`), [tarball, flag]);
  expect([status, output]).toEqual([0, expect.stringMatching(/All good!|No problems found/)]);
});

test('config.schema.json is what scripts/config-schema.js writes', () => {
  const stored = JSON.parse(store.read('node_modules/mcp-aot/config.schema.json'));
  expect(stored).toEqual(editorSchema());
});
