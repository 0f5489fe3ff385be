// `diff` against a folder, a tarball, a registry of the test's own, and a sparse clone.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CLI, serverSource, TestProject } from './support/project.js';

const tools = (...names) =>
  names.map(name => `server.registerTool('${name}', { inputSchema: fields }, reply);`).join('\n');
const OWN_FIELDS = { before: 'const fields = { id: z.string() };' };
const brief = ({ changes }) => changes.map(({ kind, tool, file }) => `${kind} ${tool} ${file}`);

function git(project, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: project.root, encoding: 'utf8', stdio: 'pipe' });
}

function commit(project) {
  git(project, 'add', '.');
  git(project, 'commit', '-qm', 'Change');
}

/** A package whose every script would leave a file behind. */
function packed(manifest, files) {
  const project = new TestProject();
  const script = `node -e "require('fs').writeFileSync('${project.path('ran')}', '')"`;
  const scripts = Object.fromEntries(['preinstall', 'postinstall', 'prepare', 'prepack'].map(name => [name, script]));
  const whole = { version: '1.0.0', type: 'module', scripts, ...manifest };
  project.write(
    Object.fromEntries(
      Object.entries({ 'package.json': whole, ...files }).map(([name, text]) => [`package/${name}`, text]),
    ),
  );
  execFileSync('tar', ['-czf', 'release.tgz', 'package'], { cwd: project.root });
  return Object.assign(project, { manifest: whole });
}

describe('against a release', () => {
  const packages = {};
  let registry, head;
  const diff = async base => {
    const env = { HOME: head.path('../home'), npm_config_update_notifier: 'false' };
    const result = await head.node([CLI, 'diff', '--base', base, '--format', 'json'], env);
    return { ...result, ...JSON.parse(result.stdout || '{}') };
  };

  beforeAll(async () => {
    packages.fields = packed(
      { name: 'fields', exports: './index.js' },
      { 'index.js': "export const names = ['id'];\n" },
    );
    const before =
      "import { names } from 'fields';\nconst fields = Object.fromEntries(names.map(name => [name, z.string()]));";
    packages.notes = packed(
      { name: 'notes', dependencies: { fields: '^1.0.0' } },
      { 'dist/server.js': serverSource(tools('find', 'count'), { before }), '.gitignore': 'dist\n' },
    );
    registry = http.createServer(({ url, headers }, response) => {
      const [, name, file] = url.split('/');
      const found = packages[name];
      if (!found) return response.writeHead(404).end('{}');
      if (file) return response.end(fs.readFileSync(found.path('release.tgz')));
      const version = { ...found.manifest, dist: { tarball: `http://${headers.host}/${name}/release.tgz` } };
      response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }));
    });
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    head = new TestProject({
      '.npmrc': `registry=http://127.0.0.1:${registry.address().port}/\n`,
      'mcp-aot.config.json': { include: ['src'] },
      'src/server.js': serverSource(tools('find'), OWN_FIELDS),
    });
  });
  afterAll(() => registry.close());

  test('one from the registry gets the package that it needs, and no script runs', async () => {
    const before = head.snapshot();
    const report = await diff('npm:notes@1');
    expect(report.stderr).toBe('');
    expect(brief(report)).toEqual(['tool-removed count dist/server.js']);
    expect(report.notes).toEqual(['The base ran with fields@^1.0.0, installed in a temporary folder without scripts.']);
    expect([packages.notes.has('ran'), packages.fields.has('ran'), head.has('node_modules')]).toEqual([
      false,
      false,
      false,
    ]);
    expect(head.snapshot()).toEqual(before);
  });

  test('a tarball whose package cannot be had says so, and is still read', async () => {
    const files = { 'dist/server.js': serverSource(tools('find', 'count'), OWN_FIELDS) };
    const report = await diff(packed({ name: 'notes', dependencies: { absent: '1' } }, files).path('release.tgz'));
    expect(brief(report)).toEqual(['tool-removed count dist/server.js']);
    expect(report.notes).toEqual([expect.stringMatching(/^The base asks for absent@1, .*npm failed: 404/)]);
  });

  test('a folder is read with its own packages, and left as it is', async () => {
    const old = new TestProject();
    fs.cpSync(packages.notes.path('package'), old.path('node_modules/notes'), { recursive: true });
    fs.cpSync(packages.fields.path('package'), old.path('node_modules/fields'), { recursive: true });
    const report = await diff(old.path('node_modules/notes'));
    expect([brief(report), report.notes]).toEqual([['tool-removed count dist/server.js'], []]);
    expect(old.has('node_modules/notes/node_modules')).toBe(false);
  });

  test.each([
    ['npm:notes@github:a/b', 'write it as npm:name@version'],
    ['missing.tgz', 'missing.tgz: no such file.'],
    ['../broken.tgz', 'it cannot be unpacked'],
  ])('%s is refused', async (base, message) => {
    head.write({ '../broken.tgz': 'No tarball' });
    const { status, stderr } = await diff(base);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test('a sparse clone is asked for no file outside its patterns', async () => {
  const origin = new TestProject({
    'app/src/server.js': serverSource(tools('find'), OWN_FIELDS),
    'other/big.js': '// Big.\n',
  });
  git(origin, 'init', '-q');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  commit(origin);
  const clone = new TestProject();
  fs.rmSync(clone.path('package.json'));
  git(clone, 'clone', '-q', '--filter=blob:none', '--sparse', `file://${origin.root}`, '.');
  git(clone, 'sparse-checkout', 'set', 'app');
  fs.rmSync(origin.path('.git'), { recursive: true });
  clone.replace('app/src/server.js', "'find'", "'count'");
  const { stdout, stderr } = await clone.cli('diff', 'app', '--base', 'HEAD', '--format', 'json');
  expect(stderr).toBe('');
  expect(brief(JSON.parse(stdout))).toEqual(['tool-removed find src/server.js', 'tool-added count src/server.js']);
  expect(git(clone, 'status', '--short')).toBe(' M app/src/server.js\n');
});

test('an entry of the baseline that the base already has does not cover the same break again', async () => {
  const source = (...names) => ({ 'src/server.js': serverSource(tools(...names), OWN_FIELDS) });
  const project = new TestProject(source('find', 'count'));
  const status = async (...flags) => (await project.cli('diff', '--base', 'HEAD', ...flags)).status;
  git(project, 'init', '-q');
  commit(project);
  project.write(source('find'));
  expect(await status('--update-baseline')).toBe(0);
  commit(project.write(source('find', 'count')));
  project.write(source('find'));
  expect([await status(), await status('--update-baseline')]).toEqual([1, 0]);
});

describe('each side that can be run is run', () => {
  // Only the running program knows its tools.
  const program = names => `import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
const server = new McpServer({ name: 'fixture', version: '1.0.0' });
for (const name of await new Promise(resolve => setTimeout(resolve, 1, ${JSON.stringify(names)})))
  server.registerTool(name, {}, () => ({ content: [] }));
await server.connect(new StdioServerTransport());
`;
  const runnable = (file, names) => ({
    'package.json': { name: 'fixture', type: 'module', bin: file },
    [file]: program(names),
  });
  const kinds = async (base, ...flags) => {
    const head = new TestProject(runnable('main.js', ['find']));
    const { stdout, stderr } = await head.cli(
      'diff',
      '--base',
      new TestProject(base).root,
      '--format',
      'json',
      ...flags,
    );
    const { changes, notes } = JSON.parse(stdout || stderr);
    return [changes.map(({ kind, tool }) => `${kind} ${tool}`), notes];
  };

  test('with --run, as its own package.json says', async () => {
    expect(await kinds(runnable('old.js', ['find', 'count']), '--run')).toEqual([['tool-removed count'], []]);
  });

  test('with --server, in its own folder', async () => {
    const [changes] = await kinds(runnable('main.js', ['find', 'count']), '--server', 'node main.js');
    expect(changes).toEqual(['tool-removed count']);
  });

  test('and a base that cannot is read', async () => {
    const base = {
      'src/server.js': serverSource("for (const name of ['find', 'count']) server.registerTool(name, {}, reply);"),
    };
    expect(await kinds(base, '--server', 'node main.js')).toEqual([
      ['tool-removed count'],
      [expect.stringContaining('could not be run')],
    ]);
  });
});
