// `diff` against git, through the command.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { CLI, run, serverSource, TestProject, V1 } from './support/project.js';

function git(project, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: project.root, encoding: 'utf8', stdio: 'pipe' });
}

function committed(project) {
  project.write({ '.gitignore': 'node_modules\n' });
  for (const args of [
    ['init', '-qb', 'main'],
    ['add', '.'],
    ['commit', '-qm', 'Base'],
  ])
    git(project, ...args);
  return project;
}

const brief = ({ level, kind, tool, file, line }) => `${level} ${kind} ${tool} ${file}:${line}`;

describe('a project', () => {
  const manifest = zod => ({ name: 'fixture', type: 'module', dependencies: { zod } });
  let project, before, result, report;

  beforeAll(async () => {
    const body = `server.registerTool('search', { inputSchema: fields }, reply);
  server.registerTool('tag', { inputSchema: { ids: z.array(z.string()) } }, reply);
  server.registerTool('purge', {}, reply);
  server.registerTool('remote', { inputSchema: { id: z.string() } }, reply);
  server.registerPrompt('summary', { argsSchema: { topic: z.string().optional() } }, () => ({ messages: [] }));`;
    project = committed(
      new TestProject({
        'package.json': manifest('^4.0.0'),
        'src/fields.js': "import * as z from 'zod';\nexport const fields = {\n  query: z.string(),\n};\n",
        'src/server.js': serverSource(body, { sdk: V1, before: "import { fields } from './fields.js';" }),
      }),
    );
    project
      .write({
        'package.json': manifest('^4.6.0'),
        'mcp-aot.config.json': { batch: { limit: 2, tools: { tag: 'ids' } } },
      })
      .replace('src/fields.js', 'query', 'queryText')
      .replace('src/server.js', "server.registerTool('purge', {}, reply);", '')
      .replace('src/server.js', '{ id: z.string() }', 'globalThis.loadShape()')
      .replace('src/server.js', '.optional()', '');
    git(project, 'add', 'src/fields.js');
    before = project.snapshot();
    result = await project.cli('diff', '--base', 'main', '--format', 'json');
    report = JSON.parse(result.stdout || JSON.stringify(result.output));
  });

  test('each change has its line, and a tool that was not reached is unknown', () => {
    expect(report.changes.map(brief).sort()).toEqual([
      'breaking field-renamed search src/fields.js:3',
      'breaking limit-changed tag src/server.js:9',
      'breaking required-changed summary src/server.js:12',
      'breaking tool-removed purge src/server.js:10',
      'risky tool-unknown remote src/server.js:11',
      'safe reworded tag src/server.js:9',
    ]);
    expect(result.status).toBe(1);
  });

  test('the work tree, the index and the repository stay as they were', () => {
    expect(project.snapshot()).toEqual(before);
  });

  test('a base whose range fits the installed zod needs no other', () => {
    expect(report.notes).toEqual([]);
  });

  test('accepted breaks are shown with their code, and do not fail', async () => {
    const accept = ['search.query', 'tag', 'summary', 'purge'].flatMap(name => ['--accept', name]);
    const { status, stdout } = await project.cli('diff', '--base', 'main', ...accept);
    expect(stdout).toContain('> 3 |   queryText: z.string(),');
    expect(stdout).toContain("> 10 |   server.registerTool('purge', {}, reply);");
    expect(status).toBe(0);
  });
});

test("in a workspace, the base is evaluated with the base's own packages", async () => {
  const project = new TestProject({
    'package.json': { name: 'root', private: true, workspaces: ['packages/*'] },
    'packages/fields/package.json': { name: '@fixture/fields', type: 'module', exports: './index.js' },
    'packages/fields/index.js':
      "import * as z from 'zod';\nexport const paging = z.object({ limit: z.int().max(100) });\n",
    'packages/app/package.json': { name: 'app', type: 'module', dependencies: { '@fixture/fields': '*' } },
    'packages/app/src/server.js': serverSource("server.registerTool('list', { inputSchema: paging }, reply);", {
      before: "import { paging } from '@fixture/fields';",
    }),
  });
  fs.mkdirSync(project.path('node_modules/@fixture'), { recursive: true });
  fs.symlinkSync('../../packages/fields', project.path('node_modules/@fixture/fields'));
  committed(project).replace('packages/fields/index.js', '100', '50');
  for (const [dir, file] of [
    ['.', 'packages/fields/index.js'],
    ['packages/app', '../fields/index.js'],
  ]) {
    const { stdout, stderr } = await project.cli('diff', dir, '--base', 'HEAD', '--format', 'json');
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).changes.map(brief)).toEqual([`breaking limit-changed list ${file}:2`]);
  }
});

test('a low-level server is run on both sides, with the entry that only the head configures', async () => {
  const source = `import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
const server = new Server({ name: 'fixture', version: '1.0.0' }, { capabilities: { tools: {} } });
const inputSchema = { type: 'object', properties: { limit: { type: 'number' } } };
server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'list', inputSchema }] }));
await server.connect(new StdioServerTransport());
`;
  const project = committed(new TestProject({ 'src/index.js': source }))
    .write({ 'mcp-aot.config.json': { entries: [{ file: 'src/index.js' }] } })
    .replace('src/index.js', "'number'", "'integer'");
  const { stdout, stderr } = await project.cli('diff', '--base', 'HEAD', '--format', 'json');
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).changes).toMatchObject([{ level: 'breaking', tool: 'list', example: { limit: 0.5 } }]);
});

test('--fail-on sets the mildest change that fails', async () => {
  const list = readOnlyHint => ({
    tools: [{ name: 't', inputSchema: { type: 'object' }, annotations: { readOnlyHint } }],
  });
  const project = new TestProject({ 'old.json': list(true), 'new.json': list(false), 'none.json': { tools: [] } });
  const status = async (head, level) =>
    (await project.cli('diff', '--base', 'old.json', '--head', head, '--fail-on', level)).status;
  expect([
    await status('new.json', 'breaking'),
    await status('new.json', 'risky'),
    await status('none.json', 'never'),
  ]).toEqual([0, 1, 0]);
});

describe('bad input gets one message and exit code 2', () => {
  let origin;
  beforeAll(() => {
    origin = committed(
      new TestProject({
        'src/server.js': serverSource("server.registerTool('t', { inputSchema: globalThis.load() }, reply);"),
      }),
    );
    git(origin, 'checkout', '-qb', 'topic');
    origin.replace('src/server.js', 'globalThis.load()', 'z.object({})');
    git(origin, 'commit', '-qam', 'Head');
  });

  async function expectRefusal(running, message) {
    const { status, stdout, stderr } = await running;
    expect(stderr).toMatch(message);
    expect([status, stdout, /^\s+at /m.test(stderr)]).toEqual([2, '', false]);
    return stderr;
  }

  test('an unknown ref', () =>
    expectRefusal(origin.cli('diff', '--base', 'mian'), '--base mian is no file and no git ref.'));
  test('a missing file', () => expectRefusal(origin.cli('diff', '--base', 'old.json'), 'old.json: no such file.'));
  test('no repository', () =>
    expectRefusal(new TestProject().cli('diff', '--base', 'main'), 'git finds no repository'));
  test('no git', () =>
    expectRefusal(origin.node([CLI, 'diff', '--base', 'main'], { PATH: '' }), 'git could not be run'));
  test('a base that does not evaluate', () =>
    expectRefusal(origin.cli('diff', '--base', 'main'), 'The base, main, could not be evaluated'));
  test('a missing temporary folder', () =>
    expectRefusal(
      origin.node([CLI, 'diff', '--base', 'main'], { TMPDIR: origin.path('gone') }),
      'cannot write to the temporary folder, as it does not exist',
    ));

  test('a source file of the base that git could write only in part', () => {
    const source = serverSource("server.registerTool('t', {}, reply);") + '// Padding.\n'.repeat(50_000);
    const { root } = committed(new TestProject({ 'src/server.js': source }));
    const limited = ['-c', 'ulimit -f 256 && exec "$@"', 'sh', process.execPath, CLI, 'diff', '--base', 'main'];
    // In a new temporary folder, the cache of TypeScript's code is written too, and is over the limit.
    const env = { ...process.env, TMPDIR: new TestProject().root };
    return expectRefusal(run('sh', limited, { cwd: root, env }), 'git cannot give the file src/server.js.');
  });

  test.each(['origin/main', 'main', 'HEAD~1'])('a shallow clone, with the command that fetches %s', async ref => {
    const clone = new TestProject();
    fs.rmSync(clone.path('package.json'));
    git(clone, 'clone', '-q', '--depth=1', `file://${origin.root}`, '.');
    const message = await expectRefusal(clone.cli('diff', '--base', ref), 'is not in this shallow clone');
    git(clone, ...message.trim().split(': git ')[1].split(' '));
    expect(git(clone, 'rev-parse', ref)).toBe(git(origin, 'rev-parse', 'main'));
  });
});
