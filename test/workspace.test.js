// One workspace with every kind of package: a host, two guests, a library of tools, a launcher and an example.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call, LIST, serve } from './support/client.js';
import { installed, TestProject, V1, V2 } from './support/project.js';

const REPLY = '() => ({ content: [] })';
const manifest = (name, more) => ({ name, type: 'module', main: 'src/main.js', ...more });
const app = (name, tools) => ({
  [`apps/${name}/package.json`]: manifest(name, { dependencies: { base: '*', extras: '*' } }),
  [`apps/${name}/src/main.js`]: `import * as z from 'zod';\nimport { start } from 'base';\n${tools}\n`,
});

function workspace(files) {
  const project = new TestProject({
    'package.json': { name: 'root', private: true, workspaces: ['apps/*', 'libs/*', 'examples/*'] },
    'scripts/measure.js': `import { McpServer } from '${V2}';\nnew McpServer({}).registerTool('probe', {}, ${REPLY});\n`,
    'libs/base/package.json': manifest('base'),
    'libs/base/src/main.js': `import { McpServer } from '${V2}';
import { StdioServerTransport } from '${V2}/stdio';
import * as z from 'zod';
export async function start(fill) {
  const server = new McpServer({ name: 'base', version: '1' });
  server.registerTool('status', { inputSchema: z.object({ verbose: z.boolean() }) }, ${REPLY});
  fill(server);
  await server.connect(new StdioServerTransport());
}\n`,
    'libs/extras/package.json': manifest('extras'),
    'libs/extras/src/main.js': `import * as z from 'zod';
export const addExtras = server => server.registerTool('extra', { inputSchema: z.object({ fromLibrary: z.string() }) }, ${REPLY});\n`,
    ...app(
      'mail',
      `await start(server => server.registerTool('send', { inputSchema: z.object({ recipients: z.array(z.string()) }) }, ${REPLY}));`,
    ),
    ...app('maps', "import { addExtras } from 'extras';\nawait start(addExtras);"),
    ...app('launcher', 'await start(() => z);'),
    'examples/embed/package.json': manifest('embed'),
    'examples/embed/src/main.js': `import { McpServer } from '${V2}';\nnew McpServer({}).registerTool('sample', {}, ${REPLY});\n`,
    ...files,
  });
  fs.mkdirSync(project.path('node_modules'), { recursive: true });
  for (const name of ['base', 'extras'])
    fs.symlinkSync(project.path(`libs/${name}`), project.path(`node_modules/${name}`), 'junction');
  return project;
}

const capped = tools => ({ batch: { limit: 2, tools } });

describe('at the root', () => {
  test('init warns once of a release script that several packages have', async () => {
    const withDeploy = name => manifest(name, { dependencies: { base: '*' }, scripts: { deploy: 'wrangler deploy' } });
    const project = workspace({
      'apps/mail/package.json': withDeploy('mail'),
      'apps/maps/package.json': withDeploy('maps'),
    });
    const { stdout } = await project.succeeds('init');
    expect(stdout.match(/The "deploy" script .*/g)).toEqual([
      expect.stringContaining('in apps/mail/package.json, apps/maps/package.json.'),
    ]);
  });

  test('init gives each app its own table and the cap of the host, and remove undoes it', async () => {
    const project = workspace({
      'libs/base/mcp-aot.config.json': { ...capped({ send: 'recipients' }), arguments: { repair: true } },
    });
    const before = project.snapshot();
    const plain = await serve(project, 'apps/maps/src/main.js', [LIST]);
    await project.succeeds('init');

    const after = project.snapshot();
    const changed = Object.keys(after).filter(name => after[name] !== before[name]);
    const holders = text => changed.filter(name => name.endsWith('schemas.js') && after[name].includes(text));
    expect([...new Set(changed.map(name => name.split('/', 2).join('/')))]).toEqual([
      'apps/mail',
      'apps/maps',
      'libs/base',
    ]);
    expect([holders('recipients'), holders('fromLibrary')]).toEqual([
      ['apps/mail/src/mcp-aot/schemas.js', 'libs/base/src/mcp-aot/schemas.js'],
      ['apps/maps/src/mcp-aot/schemas.js'],
    ]);
    expect(after['libs/base/src/mcp-aot/schemas.js']).not.toContain('properties:{recipients');
    expect(project.read('apps/mail/src/main.js')).toContain(
      "import { start } from 'base';\nimport './mcp-aot/schemas.js';\n",
    );

    const strictly = { MCP_AOT: 'throw' };
    expect((await serve(project, 'apps/maps/src/main.js', [LIST], strictly)).answers).toEqual(plain.answers);
    const oversized = await serve(
      project,
      'apps/mail/src/main.js',
      [call('send', { recipients: ['a', 'b', 'c'] }), call('send', { recipients: '["a"]' })],
      strictly,
    );
    expect(JSON.stringify(oversized)).toContain('INVALID_INPUT');
    expect(JSON.parse(oversized.answers[1]).result).toEqual({ content: [] });

    await project.succeeds('generate', '--check', '--strict');
    await project.succeeds('generate', 'apps/mail', '--check', '--strict');
    await project.succeeds('remove');
    expect(project.snapshot()).toEqual(before);
  });

  test('check counts each tool once, and refuses caps that nothing would enforce', async () => {
    const project = workspace({
      'libs/base/mcp-aot.config.json': capped({ absent: 'items' }),
      'apps/mail/mcp-aot.config.json': { ...capped({ send: 'recipients' }), arguments: { repair: true } },
    });
    const { summary, diagnostics } = await project.report();
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ rule: 'arguments-config', file: 'apps/mail/mcp-aot.config.json' }),
    );
    expect(summary.tools).toEqual({ total: 3, checked: 3, compiled: 3 });
    expect(
      diagnostics.filter(({ severity }) => severity === 'error').map(({ rule, file, tool }) => [rule, file, tool]),
    ).toEqual([
      ['batch-config', 'libs/base/mcp-aot.config.json', 'absent'],
      ['batch-config', 'apps/mail/mcp-aot.config.json', 'send'],
    ]);
  });

  test('a setting that no package would read is an error', async () => {
    const { status, stderr } = await workspace({ 'mcp-aot.config.json': capped({ send: 'recipients' }) }).cli('check');
    expect([status, stderr]).toEqual([2, expect.stringContaining('"batch" would have no effect')]);
  });
});

describe('in an app', () => {
  test.each([
    ['package.json', true],
    ['libs/base/package.json', true],
    ['apps/mail/package.json', false],
  ])('oxfmt in %s is told to skip the folder of libs/base: %s', async (file, isTold) => {
    const project = workspace();
    project.write({ [file]: { ...JSON.parse(project.read(file)), devDependencies: { oxfmt: '*' } } });
    await project.succeeds('init', 'libs/base');
    expect(fs.readdirSync(project.path('libs/base/src/mcp-aot')).includes('.oxfmtrc.jsonc')).toBe(isTold);
  });

  test('a converter call in another package does not count as compiled, even where that has a runtime', async () => {
    const project = workspace({
      'libs/base/src/main.js': `import { Server } from '${V2}';\nimport * as z from 'zod';
const server = new Server({ name: 'base', version: '1' }, { capabilities: { tools: {} } });
const describe = (name, schema) => ({ name, inputSchema: z.toJSONSchema(schema) });
const tools = [describe('status', z.object({}))];
export const start = (name, schema) => server.setRequestHandler('tools/list', () => ({ tools: [...tools, describe(name, schema)] }));\n`,
      ...app('mail', "start('send', z.object({ to: z.string() }));"),
    });
    await project.succeeds('init', 'libs/base');
    expect((await project.cli('init', 'apps/mail')).stdout).toMatch(
      /the converter is called at \.\.\/\.\.\/libs\/base\/src\/main\.js:\d, which is in another package[^]*Compiled 0 of 2 tools/,
    );
  });

  test('init writes nothing until the host is wired', async () => {
    const project = workspace();
    const before = project.snapshot();
    const { stdout } = await project.succeeds('init', 'apps/mail');
    expect(stdout).toContain('Compiled 0 of 2 tools');
    expect(stdout).toContain('The server is built in ../../libs/base.');
    expect(project.snapshot()).toEqual(before);
  });

  test('a table that a bundler may drop does not count as compiled', async () => {
    const project = workspace({
      'apps/mail/package.json': manifest('mail', { sideEffects: false, dependencies: { base: '*' } }),
    });
    await project.succeeds('init', 'libs/base');
    const { stdout } = await project.succeeds('init', 'apps/mail');
    expect(stdout).toMatch(/"sideEffects"[^]*Compiled 0 of 2 tools/);
  });
});

test("an app's entry finds the same before and after its host has a runtime", async () => {
  const project = workspace({
    'libs/base/mcp-aot.config.json': { ...capped({ late: 'items' }), portable: true },
    'mcp-aot.config.json': { exclude: ['apps/maps', 'apps/launcher'] },
    'apps/mail/src/main.js': `import fs from 'node:fs';\nimport { start } from 'base';
const [name] = fs.readdirSync(new URL('tools', import.meta.url));
await start((await import(new URL(\`tools/\${name}\`, import.meta.url))).default);\n`,
    'apps/mail/src/tools/late.js': `import * as z from 'zod';
export default server => server[['register', 'Tool'].join('')]('late', { inputSchema: { items: z.array(z.int()) } }, ${REPLY});\n`,
  });
  await project.succeeds('init', '--entry', 'apps/mail/src/main.js');
  await project.succeeds('generate', '--check');
  const { answers } = await serve(project, 'apps/mail/src/main.js', [LIST], { MCP_AOT: 'throw' });
  expect(answers[0]).toContain('"maxItems":2');
});

test.each(['.', 'apps/mail'])('the command that "check %s" suggests works where it was run', async folder => {
  const project = workspace({
    'mcp-aot.config.json': { exclude: ['apps/maps', 'apps/launcher', 'libs/extras'] },
    'libs/base/src/main.js': `import { McpServer } from '${V2}';
export async function start(load) {
  const server = new McpServer({ name: 'base', version: '1' });
  server.registerTool('late', await load(), ${REPLY});
  return server;
}\n`,
    ...app(
      'mail',
      `import { StdioServerTransport } from '${V2}/stdio';
const [, , given] = process.argv;
const token = given ?? process.env.MAIL_TOKEN;
if (!token) throw new Error('No token.');
const server = await start(() => new Promise(resolve => setTimeout(resolve, 1, { inputSchema: { to: z.string() } })));
await server.connect(new StdioServerTransport());`,
    ),
  });
  const [, suggested] = /mcp-aot (check .*)/.exec((await project.cli('check', folder)).stderr);
  expect((await project.succeeds(...suggested.split(' '))).stdout).toContain('Checked 1 of 1 tool');
});

test('a library that starts a server only when an app calls it is not suggested as a program', async () => {
  const project = workspace().replace('libs/base/src/main.js', 'start(fill)', 'start(fill, config)');
  project.replace('libs/base/src/main.js', '{ inputSchema: z.object({ verbose: z.boolean() }) }', 'config');
  const { output } = await project.cli('check', 'libs/base');
  expect(output).toContain('write a file that exports the server');
  expect(output).not.toContain('--entry src/main.js');
});

test.each(['module', 'commonjs'])('an entry of type %s loads a linked package that is not built', async type => {
  const project = workspace({
    'libs/extras/package.json': manifest('extras', { type, main: 'dist/index.js' }),
    'libs/extras/src/index.ts': `import * as z from 'zod';
export const addExtras = (server: any) => server[['register', 'Tool'].join('')]('extra', { inputSchema: z.object({ a: z.string() }) }, ${REPLY});\n`,
    'apps/solo/package.json': manifest('solo', { type, dependencies: { extras: '*' } }),
    'apps/solo/src/main.ts': `import { McpServer } from '${V2}';\nimport { addExtras } from 'extras';
export const server = new McpServer({ name: 'solo', version: '1' });\naddExtras(server);\n`,
  });
  const { stdout } = await project.succeeds('list', 'apps/solo', '--entry', 'src/main.ts#server', '--format', 'json');
  expect(JSON.parse(stdout).tools.map(({ name, status }) => [name, status])).toEqual([['extra', 'compiled']]);
});

describe.each([
  ['@modelcontextprotocol/server', V2, 'registerTool', '{ inputSchema: { text: z.string() } }'],
  ['@modelcontextprotocol/sdk', V1, 'tool', '{ text: z.string() }'],
])('where only the app can resolve %s', (sdk, specifier, method, config) => {
  /** It lies outside the tests' shared folder, in which every package would find the SDK. */
  function unhoisted(libraryDependencies) {
    const project = new TestProject();
    project.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-unhoisted-')));
    onTestFinished(() => fs.rmSync(project.root, { recursive: true }));
    project.write({
      'package.json': { name: 'root', workspaces: ['app', 'tools'] },
      'tools/package.json': manifest('tools', { dependencies: libraryDependencies }),
      'tools/src/main.js': `import * as z from 'zod';
export const add = server => server.${method}('echo', ${config}, ${REPLY});
export const register = server => server.registerTool('ping', {}, ${REPLY});\n`,
      'app/package.json': manifest('app', { dependencies: { [sdk]: '*', tools: '*' } }),
      'app/src/main.js': `import { McpServer } from '${specifier}';
import { add, register } from 'tools';
const server = new McpServer({ name: 'app', version: '1' });
add(server);
register(server);\n`,
    });
    for (const [link, target] of [
      ['tools/node_modules/zod', installed('zod')],
      [`app/node_modules/${sdk}`, installed(sdk)],
      ['app/node_modules/tools', project.path('tools')],
    ]) {
      fs.mkdirSync(path.dirname(project.path(link)), { recursive: true });
      fs.symlinkSync(target, project.path(link), 'junction');
    }
    return project;
  }

  test("a library of tools is checked with the app's", async () => {
    const project = unhoisted({ zod: '*' });
    expect((await project.report('tools')).summary.tools).toMatchObject({ total: 2, checked: 2 });
    expect((await project.succeeds('init')).stdout).toContain('Compiled 2 of 2 tools');
    expect(project.has('tools/mcp-aot.config.json')).toBe(false);
  });

  test('a library that asks for an SDK and lacks it is told to install', async () => {
    const { status, stderr } = await unhoisted({ zod: '*', [sdk]: '*' }).cli('check', 'tools');
    expect([status, stderr]).toEqual([2, expect.stringContaining(`${sdk} is not installed`)]);
  });
});
