// The parts of init and generate that need no compiler: scripts, packages, entries, and what counts as stale.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProjects } from '../../src/drivers/cli/open-project.js';
import { lighterWayIn, scriptsThatSkipStep } from '../../src/drivers/codemod/build-scripts.js';
import { isSameButForFormatting } from '../../src/project/generated/same-meaning.js';
import { Project } from '../../src/project/project.js';
import { writeFiles } from '../../src/project/write-files.js';
import { addStep, removeStep } from '../../src/rewrite/scripts.js';
import { folderWith } from '../support/folder.js';

const SERVER = "import { McpServer } from '@modelcontextprotocol/server';\nnew McpServer({});\n";

describe('the step in the build script', () => {
  const manifestWith = build => JSON.stringify({ scripts: { build } });
  const builds = [
    'echo a',
    'echo a; echo b',
    'echo a\necho b',
    'false || echo b',
    'echo a & wait',
    '(echo a) && (false || echo b)',
    'echo "a;b" 2>&1',
    'false || echo b # why',
  ];

  test.skipIf(process.platform === 'win32').each(builds)('%j runs only after a step that succeeds', build => {
    const edited = addStep(manifestWith(build));
    const run = step =>
      spawnSync('sh', ['-c', JSON.parse(edited).scripts.build.replace('mcp-aot generate', step)], { encoding: 'utf8' });
    expect(run('false')).toMatchObject({ status: 1, stdout: '' });
    expect(run('true')).toMatchObject({
      status: 0,
      stdout: spawnSync('sh', ['-c', build], { encoding: 'utf8' }).stdout,
    });
    expect([addStep(edited), removeStep(edited)]).toEqual([edited, manifestWith(build)]);
  });

  test('Wireit keeps its script to itself', () => {
    expect(JSON.parse(addStep(manifestWith('wireit'))).scripts).toEqual({
      build: 'wireit',
      generate: 'mcp-aot generate',
    });
  });

  test('release scripts that skip it are named', () => {
    const scripts = {
      build: 'npm run build:js',
      'build:js': 'tsc',
      prepack: 'tsc',
      prepare: 'husky',
      release: 'pnpm build && tsup',
      deploy: 'wrangler deploy',
      'build:types': 'tsc --noEmit',
    };
    expect(scriptsThatSkipStep(folderWith({ 'package.json': { scripts } }), 'build')).toEqual(['prepack', 'deploy']);
  });

  test.each([
    ['tsc && chmod +x lib/main.js', 'mcp-aot apply lib'],
    ['tsc --noEmit && vite build', 'mcp-aot/vite'],
    ['tsdown', 'mcp-aot/rollup'],
    ['node build.mjs', 'mcp-aot/esbuild'],
    ['tsc --noEmit', undefined],
  ])('a way in that fits %j', (build, expected) => {
    const root = folderWith({
      'package.json': { scripts: { build }, devDependencies: { esbuild: '*' } },
      'tsconfig.json': { compilerOptions: { outDir: 'lib' } },
    });
    expect(lighterWayIn(new Project({ root }))).toEqual(expected && expect.stringContaining(expected));
  });
});

describe('the packages of a workspace', () => {
  const packages = {
    'packages/a/package.json': { name: 'a' },
    'packages/a/main.js': "import * as z from 'zod'; import 'b';",
    'packages/b/package.json': { name: 'b', main: 'main.js' },
    'packages/b/main.js': SERVER,
    'packages/site/package.json': { name: 'site' },
    'packages/site/tsconfig.json': '{ broken',
  };
  const opened = (files, flags = {}) => {
    const root = folderWith({ ...packages, ...files }, { 'node_modules/b': 'packages/b' });
    return openProjects(root, flags).map(project =>
      [path.relative(root, project.root), ...project.config.entries.map(({ file }) => file)].join(' '),
    );
  };
  const npm = { 'package.json': { workspaces: ['packages/*'] } };

  test.each([
    ['npm', npm],
    ['a root whose tsconfig is broken', { ...npm, 'tsconfig.json': { extends: 'absent' } }],
    ['Yarn', { 'package.json': { workspaces: { packages: ['packages/*'] } } }],
    ['pnpm', { 'pnpm-workspace.yaml': '\uFEFFpackages:\r\n  - packages/*\r\n' }],
    ['a manifest with a byte-order mark', { 'package.json': `\uFEFF${JSON.stringify(npm['package.json'])}` }],
  ])('are found under %s, each after those that it imports', (_, files) => {
    expect(opened(files)).toEqual(['packages/b', 'packages/a']);
  });

  test('can be excluded, get their own entries, and yield to "include"', () => {
    expect(opened({ ...npm, 'mcp-aot.config.json': { exclude: ['packages/a'] } })).toEqual(['packages/b']);
    expect(opened(npm, { entry: ['packages/a/main.js'] })).toEqual(['packages/b', 'packages/a main.js']);
    expect(opened({ ...npm, 'mcp-aot.config.json': { include: ['packages/b'] } })).toEqual(['']);
  });
});

test('--env and --arg make an entry of their own, and need one', () => {
  const root = folderWith({
    'main.js': '',
    'mcp-aot.config.json': { entries: [{ file: 'main.js', env: { KEY: 'a' } }] },
  });
  const entries = flags => openProjects(root, { entry: ['main.js'], ...flags })[0].config.entries;
  expect([entries({}).length, entries({ env: { KEY: 'a' } }).length]).toEqual([1, 1]);
  expect(entries({ env: { KEY: 'b' }, arg: ['--all'] })[1]).toEqual({
    file: 'main.js',
    env: { KEY: 'b' },
    args: ['--all'],
  });
  expect(() => openProjects(root, { arg: ['x'] })).toThrow('needs --entry');
});

test.each([
  [
    'a.ts',
    '// why\nexport const a: T = {b:\'x\',"c":(1e3)};',
    '// why\nexport const a: T = {\n  "b": "x",\n  c: 1000,\n}\n',
    true,
  ],
  ['a.ts', "import a from 'a'; import b from 'b';", "import b from 'b'\nimport a from 'a'", true],
  ['a.ts', "f({ b: 'x' });", "f({ b: 'x ' });", false],
  ['a.ts', 'f({ a: 1, b: 2 });', 'f({ b: 2, a: 1 });', false],
  ['a.ts', 'f({ b: 1 });', 'f({ [b]: 1 });', false],
  ['a.ts', 'f(/a/);', 'f(/b/);', false],
  ['a.ts', 'let a: T;', 'let a: U;', false],
  ['a.ts', 'f();', 'f(); // mine', false],
  ['a.ts', 'f();', 'f(); (', false],
  ['tools.json', '{"a":[1],"b":2}', '{\n\t"a": [1],\n\t"b": 2\n}', true],
  ['tools.json', '{"a":[1],"b":2}', '{"b":2,"a":[1]}', false],
])('%s: %j and %j mean the same: %s', (name, wanted, onDisk, isSame) => {
  expect(isSameButForFormatting(name, onDisk, wanted)).toBe(isSame);
});

test("a write clears what a killed run staged, but not a live run's files or the user's", () => {
  const { pid: ended } = spawnSync(process.execPath, ['--version']);
  const kept = [`.a.js.mcp-aot-${process.ppid}.tmp`, `.a.js.${ended}.tmp`];
  const root = folderWith(Object.fromEntries([...kept, `.a.js.mcp-aot-${ended}.tmp`].map(name => [name, ''])));
  writeFiles(root, [{ file: path.join(root, 'b.js'), after: '' }]);
  expect(fs.readdirSync(root).sort()).toEqual([...kept, 'b.js', 'package.json'].sort());
});
