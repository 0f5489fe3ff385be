// Which files a project reads and may edit, and where its imports lead.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { importsOf } from '../../src/project/imports.js';
import { ownFile } from '../../src/project/paths.js';
import { Project } from '../../src/project/project.js';
import { folderWith } from '../support/folder.js';

const SERVER = "import { McpServer } from '@modelcontextprotocol/server';\nnew McpServer({});\n";

function open(files, { links, dir = '.', from } = {}) {
  const root = path.join(folderWith(files, links), dir);
  const project = new Project({ root }, from?.(root));
  const at = name => path.join(root, name);
  const names = list => list.map(file => project.relative(file));
  const where = (specifier, importer) => {
    const { kind, file, name, alternatives } = project.resolve(specifier, at(importer));
    return kind === 'source' ? names([file, ...(alternatives ?? [])]).join(' or ') : [kind, name].join(' ').trim();
  };
  return { project, at, names, where };
}

describe('parsing', () => {
  const found = (text, file = 'a.ts') => importsOf(file, text).imports.map(one => `${one.kind} ${one.specifier}`);

  test('finds each form of import', () => {
    const text = `import a from 'a'; import type { B } from 'b'; import 'c'; export * from 'd'; export {} from 'e';
      import f = require('f'); const g = require(\`g\`); await import(/* why */ 'h'); export type { I } from 'i';
      const load = createRequire(import.meta.url); load('j');`;
    expect(found(text).join()).toBe(
      'static a,type b,static c,static d,static e,require f,require g,dynamic h,type i,require j',
    );
  });

  test('is not misled by comments, strings, patterns or JSX', () => {
    const text = `\uFEFF// import 'a'\r\nconst s = "require('b')", r = /from 'c'/, x = <p>it's from 'd'</p>;\r\nimport 'real';`;
    expect(found(text, 'a.js')).toEqual(['static real']);
  });

  test.each([
    ['import(`./tools/${name}.js`)', { prefix: './tools/', suffix: '.js' }],
    ["require('./tools/' + name + '.js')", { prefix: './tools/', suffix: '.js' }],
    ['import(name)', { prefix: '', suffix: '' }],
    ["import.meta.glob('./*.ts')", { prefix: '', suffix: '' }],
    ['const broken = ;', { prefix: '', suffix: '' }],
  ])('%s may load a path that is not known', (text, computed) => {
    expect(importsOf('a.ts', text).computed).toEqual([computed]);
  });

  test('survives nesting that would overflow the native stack', () => {
    expect(importsOf('a.ts', `${'['.repeat(1e5)}${']'.repeat(1e5)}`).computed).toHaveLength(1);
  });
});

describe('resolution', () => {
  const paths = { compilerOptions: { paths: { '@/*': ['./src/*'] } }, include: ['src'] };

  test.each([
    ['tsconfig.json', { 'tsconfig.json': paths }],
    ['jsconfig.json', { 'jsconfig.json': paths }],
    ['a nested config', { 'src/tsconfig.json': { compilerOptions: { paths: { '@/*': ['./*'] } } } }],
    ['a reference', { 'tsconfig.json': { files: [], references: [{ path: './app.json' }] }, 'app.json': paths }],
  ])('follows the paths of %s, also to a module that is not generated yet', (_, configs) => {
    const { where } = open({ 'src/main.ts': SERVER, 'src/shapes.ts': '', ...configs });
    expect(where('@/shapes.js', 'src/main.ts')).toBe('src/shapes.ts');
    expect(where('@/mcp-aot/server', 'src/main.ts')).toBe('generated server');
    expect(where('zod', 'src/main.ts')).toBe('package');
  });

  test.each([
    ['./both.js', 'src/both.ts', 'src/both.js'],
    ['./both', 'src/both.ts', 'src/both.js'],
    ['./both/', 'src/both/index.tsx', 'src/both/index.tsx'],
    ['./typed.mjs', 'src/typed.mts', 'src/typed.mts'],
    ['./tool.schema', 'src/tool.schema.ts', 'src/tool.schema.ts'],
    ['./data', 'src/data.json', 'src/data.json'],
    ['./chart.js', 'src/chart.js/index.js', 'src/chart.js/index.js'],
    ['../kit', 'kit/lib/index.js', 'kit/lib/index.js'],
    ['./linked/index.js', 'kit/lib/index.js', 'kit/lib/index.js'],
    ['.', 'src/index.ts', 'src/index.ts'],
    ['./both.js?raw', 'missing', 'missing'],
  ])('%s is %s from TypeScript, and %s from JavaScript', (specifier, typed, plain) => {
    const names = 'both.ts both.js both/index.tsx typed.mts tool.schema.ts data.json chart.js/index.js index.ts a.js';
    const files = Object.fromEntries(names.split(' ').map(name => [`src/${name}`, '']));
    const kit = { 'kit/package.json': { main: 'lib' }, 'kit/lib/index.js': '' };
    const { where } = open({ ...files, ...kit }, { links: { 'src/linked': 'kit/lib' } });
    expect([where(specifier, 'src/index.ts'), where(specifier, 'src/a.js')]).toEqual([typed, plain]);
  });

  test('a broken config below the project does not stop it', () => {
    const { where } = open({ 'src/tsconfig.json': { extends: 'absent' }, 'src/main.ts': SERVER, 'src/b.ts': '' });
    expect(where('./b', 'src/main.ts')).toBe('src/b.ts');
  });

  test("takes Node's conditions, and names what others would give", () => {
    const imports = {
      '#data': { test: './fake.js', default: './live.js' },
      '#one': { types: './x.d.ts', default: './live.js' },
      '#aot/*': './mcp-aot/*.js',
    };
    const { where } = open({
      'package.json': { type: 'module', imports },
      'main.js': SERVER,
      'fake.js': '',
      'live.js': '',
      'x.d.ts': '',
    });
    expect(where('#data', 'main.js')).toBe('live.js or fake.js');
    expect(where('#one', 'main.js')).toBe('live.js');
    expect(where('#aot/limits', 'main.js')).toBe('generated limits');
  });

  test.each([
    [
      'exports',
      { exports: { './tools': { types: './dist/tools.d.ts', default: './dist/tools.mjs' } } },
      'kit/tools',
      {},
    ],
    ['main', { main: 'build/esm/tools.js' }, 'kit', {}],
    ['a subpath', {}, 'kit/dist/tools.js', {}],
    ['stale output', { exports: './dist/tools.js' }, 'kit', { 'kit/dist/tools.js': '' }],
    [
      "tsconfig's outDir",
      { main: 'lib/tools.js' },
      'kit',
      { 'kit/tsconfig.json': { compilerOptions: { outDir: 'lib' } } },
    ],
  ])("leads from a linked package's output to its source: %s", (_, manifest, specifier, more) => {
    const files = {
      'app/package.json': { name: 'app', type: 'module' },
      'app/main.ts': `import '${specifier}';`,
      'kit/package.json': { name: 'kit', ...manifest },
      'kit/src/tools.ts': '',
      ...more,
    };
    const { project, names } = open(files, { links: { 'node_modules/kit': 'kit' }, dir: 'app' });
    expect(names(project.sources)).toEqual(['main.ts', '../kit/src/tools.ts']);
    expect(names(project.editable)).toEqual(['main.ts']);
  });

  test('files that fit a computed path are in the graph', () => {
    const files = { 'main.js': 'import(`./add-ons/${name}.js`)', 'add-ons/a.js': '', 'other.js': '' };
    const { project, names, at } = open(files, { from: root => [path.join(root, 'main.js')] });
    expect(names(project.graph)).toEqual(['add-ons/a.js', 'main.js']);
    expect(['add-ons/a.js', 'main.js'].map(name => project.mayBeLoadedByPath(at(name)))).toEqual([true, false]);
  });

  test("a bundler's answers replace the project's own", async () => {
    const files = {
      'main.js': "import '~/a'; import 'zod'; import 'left-out'; import 'virtual:x';",
      'a.js': "import './b.js';",
      'b.js': '',
      'b.prod.js': '',
      'node_modules/other-zod/package.json': { name: 'zod', version: '3.25.0' },
    };
    const { project, at, names, where } = open(files, { from: root => [path.join(root, 'main.js')] });
    const zod = at('node_modules/other-zod/index.js');
    const answers = {
      '~/a': { file: at('a.js') },
      './b.js': { file: at('b.prod.js') },
      zod: { file: zod },
      'left-out': 'external',
    };
    await project.resolveWith(async specifier => answers[specifier]);
    expect(names(project.graph)).toEqual(['a.js', 'b.prod.js', 'main.js']);
    expect(['zod', 'left-out', 'virtual:x'].map(name => where(name, 'main.js'))).toEqual([
      'package',
      'package',
      'missing',
    ]);
    expect(project.packageFile('zod', at('main.js'))).toBe(zod);
    expect(project.installed('zod', at('a.js')).version).toBe('3.25.0');
  });
});

describe('what may be edited', () => {
  const ignored = {
    '.gitignore': 'made\ndist',
    'src/main.js': `import '../made/a.js'; import '../dist/main.js';`,
    'made/a.js': SERVER,
    'dist/main.js': SERVER,
  };

  test('a git-ignored file is read, and edited only if the user names it', () => {
    const { project, names } = open(ignored);
    expect(names(project.sources)).toEqual(['made/a.js', 'src/main.js']);
    expect(names(project.editable)).toEqual(['src/main.js']);
    const named = open({ ...ignored, 'mcp-aot.config.json': { include: ['src', 'made'] } });
    expect(named.names(named.project.editable)).toEqual(['made/a.js', 'src/main.js']);
  });

  test('examples and scripts are left alone, unless the package runs them or has nothing else', () => {
    const files = { 'examples/a.js': SERVER, 'scripts/b.js': SERVER, 'scripts/c.js': SERVER };
    const sources = more => {
      const { project, names } = open({ ...files, ...more });
      return names(project.sources);
    };
    expect(sources({ 'src/main.js': `${SERVER}import '../scripts/b.js';` })).toEqual(['scripts/b.js', 'src/main.js']);
    expect(sources({ 'src/main.js': SERVER, 'package.json': { bin: { x: './scripts/c.js' } } })).toEqual([
      'scripts/c.js',
      'src/main.js',
    ]);
    expect(sources({})).toEqual(Object.keys(files));
  });

  test('in build output, only the given files are, and given texts replace those on disk', () => {
    const from = root => ({
      files: [path.join(root, 'dist/main.js')],
      outDir: path.join(root, 'dist/aot'),
      texts: new Map([[path.join(root, 'dist/main.js'), { text: "import '../made/a.js';", encoding: 'utf8' }]]),
    });
    const { project, names } = open(
      { ...ignored, 'mcp-aot.config.json': { include: ['src'], outDir: 'src/x' } },
      { from },
    );
    expect(names(project.sources)).toEqual(['dist/main.js', 'made/a.js']);
    expect(names([...project.editable, project.outDir])).toEqual(['dist/main.js', 'dist/aot']);
  });
});

test.each([
  [
    'a reference',
    {
      'tsconfig.json': { files: [], references: [{ path: 'ui.json' }, { path: 'api.json' }] },
      'ui.json': { compilerOptions: { rootDir: 'src/ui' }, include: ['src/ui'] },
      'api.json': { compilerOptions: { rootDir: 'src/api' }, include: ['src/api'] },
    },
  ],
  [
    'a composite project',
    { 'tsconfig.json': { compilerOptions: { composite: true }, include: ['src/api', 'src/ui'] } },
  ],
  [
    'the config that the build script names',
    {
      'package.json': { scripts: { build: 'tsc -p build.json' } },
      'tsconfig.json': {},
      'build.json': { compilerOptions: { rootDir: 'src/api' }, include: ['src/api'] },
    },
  ],
  [
    'a config that no script names',
    {
      'tsconfig.json': { compilerOptions: { noEmit: true } },
      'tsconfig.build.json': { compilerOptions: { rootDir: 'src/api' }, include: ['src/api'] },
    },
  ],
])('the default outDir is compiled by %s', (_, configs) => {
  const { project } = open({ 'src/api/main.ts': SERVER, 'src/ui/page.ts': '', ...configs });
  expect(project.relative(project.outDir)).toBe('src/api/mcp-aot');
});

test.for([
  ['a comment', '// McpServer registerTool'],
  ['a sentence', "export const about = 'Built on McpServer and registerTool.';"],
])('%s that speaks of a server does not make an example a sideline', ([, text]) => {
  const { project, names } = open({ 'src/about.js': text, 'examples/server.js': SERVER });
  expect(names(project.sources)).toEqual(['examples/server.js', 'src/about.js']);
});

test('a linked mcp-aot is a package, and none of its files is read as part of the project', () => {
  const root = folderWith({
    'build.js': "import 'mcp-aot/esbuild';",
    'src/server.js': SERVER,
    'node_modules/.keep': '',
  });
  fs.symlinkSync(ownFile(''), path.join(root, 'node_modules/mcp-aot'), 'junction');
  const project = new Project({ root });
  expect(project.graph.map(file => project.relative(file))).toEqual(['build.js', 'src/server.js']);
});
