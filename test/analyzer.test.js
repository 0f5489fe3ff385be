import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { PackageAnalyzer } from '../src/compiler/index.ts';
import { createAnalyzer } from '../dist/index.js';
import { Project } from '../src/project/project.ts';
import { CLI, REPOSITORY, TestProject, V2 } from './support/project.js';
import { seed } from './support/seed.js';

const tool = (name, shape) =>
  `  server.registerTool('${name}', { description: 'Finds.', inputSchema: z.object(${shape}) }, () => ({ content: [] }));`;
const toolsFile = (lines, head = '') =>
  `import * as z from 'zod';\n${head}\nexport function add(server, most) {\n${lines.join('\n')}\n}\n`;
const serverFile = (most = 5) => `import { McpServer } from '${V2}';
import { add as addA } from './a.js';
import { add as addB } from './b.js';
export function build() {
  const server = new McpServer({ name: 'notes', version: '1' });
  addA(server, ${most});
  addB(server, 9);
  return server;
}\n`;
const FILES = {
  'src/server.js': serverFile(),
  'src/a.js': toolsFile([tool('a1', '{ q: z.string() }'), tool('a2', '{ n: z.int().max(most) }')]),
  'src/b.js': toolsFile([tool('b1', "{ 'b[0]': z.string() }")]),
};

// A cold run is the measure here, so it must have a new child.
beforeEach(() => void vi.stubEnv('MCP_AOT_WARM', undefined));

function open(files = FILES, options = {}) {
  const project = new TestProject(files);
  const analyzer = createAnalyzer({ root: project.root, ...options });
  onTestFinished(() => analyzer.close());
  const found = async file => (await analyzer.diagnostics(file)).map(one => `${one.file}:${one.line} ${one.rule}`);
  return { project, analyzer, found };
}

/** Gives a function that compiles the project with some texts laid over it, and says how many sites that evaluated. */
function incremental(project) {
  const kept = new PackageAnalyzer({ expectsMore: true });
  onTestFinished(() => kept.close());
  return async (texts = {}, analyzer = kept) => {
    const laid = new Map(Object.entries(texts).map(([name, text]) => [project.path(name), text]));
    const opened = new Project({ root: project.root }).withTexts(laid);
    const options = { assumeWired: true, defers: true, command: 'check' };
    const { catalog, diagnostics, plan } = await analyzer.compile(opened, options);
    return {
      registrations: catalog.registrations,
      diagnostics,
      edits: plan.files,
      sites: analyzer.evaluator.evaluatedSites,
    };
  };
}

test('unsaved texts and changes on disk both show, and no file is written', async () => {
  const { project, analyzer, found } = open();
  const before = project.snapshot();
  expect(await found()).toEqual(['src/b.js:4 property-name']);
  analyzer.update('src/a.js', toolsFile(['', tool('a1', "{ 'q[0]': z.string() }")]));
  expect(await found(project.path('src/a.js'))).toEqual(['src/a.js:5 property-name']);
  analyzer.update('src/a.js');
  expect([await found('src/a.js'), project.snapshot()]).toEqual([[], before]);

  project.write({ 'mcp-aot.config.json': { rules: { 'property-name': 'off' } } });
  expect(await found()).toEqual([]);
  analyzer.update(
    'src/new.js',
    `import { McpServer } from '${V2}';\nimport * as z from 'zod';\nconst server = new McpServer({ name: 'n', version: '1' });\n${tool('a b', '{}')}`,
  );
  expect(await found()).toEqual(['src/new.js:4 tool-name']);
  await analyzer.close();
  await expect(found()).rejects.toThrow('This analyzer is closed.');
});

test('a file with a syntax error keeps its last good result, and hides no other', async () => {
  const { analyzer, found } = open();
  await found();
  analyzer.update('src/b.js', toolsFile(['server.registerTool(']));
  analyzer.update('src/server.js', serverFile().replace("from './a.js'", 'from'));
  analyzer.update('src/a.js', toolsFile([tool('a1', "{ 'q[0]': z.string() }")]));
  expect(await found()).toEqual(['src/a.js:4 property-name', 'src/b.js:4 property-name']);
  expect((await analyzer.syntaxErrors()).map(({ located }) => located.place.file)).toEqual([
    'src/b.js',
    'src/server.js',
  ]);
  analyzer.update('src/b.js', toolsFile([]));
  analyzer.update('src/server.js');
  expect([await found(), await analyzer.syntaxErrors()]).toEqual([['src/a.js:4 property-name'], []]);
});

test('a question about one file gets the findings that it shares with others', async () => {
  const head = "import { when } from './fields.js';";
  const { analyzer } = open({
    ...FILES,
    'src/fields.js': "import * as z from 'zod';\nexport const when = z.date();\n",
    'src/b.js': toolsFile([tool('b1', '{ when }')], head),
  });
  await analyzer.diagnostics();
  analyzer.update('src/a.js', toolsFile([tool('a1', '{ when }'), tool('b1', '{}')], head));
  const alone = await analyzer.diagnostics('src/a.js');
  const all = await analyzer.diagnostics();
  expect(all.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    'src/b.js tool-duplicate',
    'src/fields.js schema-unconvertible',
  ]);
  expect(alone).toEqual([]);
});

test('a file that has never parsed hides no other', async () => {
  const { analyzer, found } = open({ ...FILES, 'src/a.js': toolsFile(['server.registerTool(']) });
  expect(await found()).toEqual(['src/b.js:4 property-name']);
  expect(await analyzer.syntaxErrors()).toMatchObject([{ message: expect.stringMatching(/^src\/a\.js:5:1: syntax/) }]);
});

test('it goes on after a schema that cannot be evaluated within the limits', async () => {
  const { analyzer, found } = open();
  analyzer.update('src/a.js', toolsFile([tool('a1', "{ q: z.string().describe('x'.repeat(5e6)) }")]));
  await expect(found()).rejects.toThrow(/src\/a\.js:4: Tool "a1" is over the limit/);
  analyzer.update('src/a.js');
  expect(await found()).toEqual(['src/b.js:4 property-name']);
});

test('it comes from require too, and an open one keeps no process alive and leaves no folder', async () => {
  expect(createRequire(`${REPOSITORY}/`)('mcp-aot').createAnalyzer).toBeTypeOf('function');
  const project = new TestProject(FILES);
  fs.mkdirSync(project.path('tmp'));
  const script = `require(${JSON.stringify(REPOSITORY)}).createAnalyzer().diagnostics().then(all => console.log(all.length))`;
  const { stdout } = await project.node(['-e', script], { TMPDIR: project.path('tmp') });
  expect([stdout, fs.readdirSync(project.path('tmp')).filter(name => !name.includes('cache'))]).toEqual(['1\n', []]);
});

test('under Bun the schemas are evaluated by the Node on the PATH, or not at all', async () => {
  const project = new TestProject({ ...FILES, 'as-bun.cjs': "process.versions.bun = '1.0.0';" });
  const check = PATH => project.node(['-r', './as-bun.cjs', CLI, 'check'], { PATH });
  const [found, missing] = await Promise.all([check(path.dirname(process.execPath)), check(project.root)]);
  expect(found.stdout).toContain('Checked 3 of 3 tools');
  expect([missing.status, missing.stderr]).toEqual([2, expect.stringMatching(/Bun cannot .* Install Node/)]);
});

test('only the sites that an edit reaches are evaluated again', async () => {
  const analyze = incremental(new TestProject(FILES));
  expect((await analyze()).sites).toBe(3);
  const moved = await analyze({ 'src/b.js': `// A note.\n\n${FILES['src/b.js']}` });
  expect([moved.sites, moved.diagnostics[0].line, moved.registrations[2].site]).toEqual([0, 6, 'src/b.js:6:10']);
  expect((await analyze({ 'src/server.js': serverFile(6) })).sites).toBe(1);
  const added = toolsFile([tool('a0', '{ id }'), ...FILES['src/a.js'].split('\n').slice(3, 5)], 'const id = z.uuid();');
  expect((await analyze({ 'src/server.js': serverFile(6), 'src/a.js': added })).sites).toBe(1);
});

test('code that cannot be evaluated is not tried again for having moved, and is named at its new place', async () => {
  const text = toolsFile([tool('b1', '{ q: (await fetch(address)).schema }')]).replace('function', 'async function');
  const analyze = incremental(new TestProject({ ...FILES, 'src/b.js': text }));
  await analyze();
  const texts = { 'src/b.js': `// A note.\n${text}` };
  const [warm, cold] = await Promise.all([analyze(texts), analyze(texts, new PackageAnalyzer())]);
  expect([warm.sites, warm.registrations]).toEqual([0, cold.registrations]);
  expect(JSON.stringify(warm.registrations[2])).toContain('"at":"src/b.js:5"');
});

test('text that looks like the code of a slice is only text', async () => {
  const described = words => toolsFile([tool('b1', `{ q: z.string().describe('${words}') }`)]);
  const analyze = incremental(new TestProject({ ...FILES, 'src/b.js': described('__s.argument(0') }));
  await analyze();
  expect((await analyze({ 'src/server.js': serverFile(6), 'src/b.js': described('__s.argument(0') })).sites).toBe(1);
});

test('what one edit has left in a global does not reach the next', async () => {
  const analyze = incremental(new TestProject(FILES));
  const longestAfter = async most => {
    const head = `function word() {\n  return (globalThis.word ??= z.string().max(${most}));\n}`;
    const { registrations } = await analyze({ 'src/b.js': toolsFile([tool('b1', '{ q: word() }')], head) });
    return registrations[2].listing.inputSchema.properties.q.maxLength;
  };
  expect([await longestAfter(1), await longestAfter(2)]).toEqual([1, 2]);
});

test('a site that reads a file is evaluated each time, and its neighbours are not', async () => {
  const head =
    "import fs from 'node:fs';\nconst kinds = JSON.parse(fs.readFileSync(new URL('kinds.txt', import.meta.url), 'utf8'));";
  const project = new TestProject({
    ...FILES,
    'src/b.js': toolsFile([tool('b1', '{ kind: z.enum(kinds) }')], head),
    'src/kinds.txt': '["old"]',
  });
  const analyze = incremental(project);
  await analyze();
  project.write({ 'src/kinds.txt': '["new"]' });
  const { sites, registrations } = await analyze();
  expect([sites, registrations[2].listing.inputSchema.properties.kind.enum]).toEqual([1, ['new']]);
});

const { EDITS = 12 } = process.env;
const FIELDS = [
  'z.string()',
  'z.int().max(most)',
  'shared',
  'twin',
  'old',
  'oldTwin',
  'nothing',
  'unfit',
  'unfit ?? shared',
  'z.date()',
  "z.string().meta({ id: 'Word' })",
  'process.env.WIDE ? z.number() : shared',
  'z.number().default(Date.now())',
];
const lineOf = fc.oneof(
  fc.constantFrom('', '  // A note.', '  if (most > 7) return;', '  if (!process.env.MORE) return;'),
  fc
    .tuple(
      fc.constantFrom('t1', 't2', 't3', 't 4'),
      fc.constantFrom('', '  ', 'if (most > 5)'),
      fc.constantFrom(...FIELDS),
      fc.constantFrom(...FIELDS),
    )
    .map(([name, before, p, q]) => before + tool(name, `{ p: ${p}, q: ${q} }`)),
  fc
    .constantFrom(...FIELDS)
    .map(
      field => `  for (const n of NAMES) server.registerTool(n, { inputSchema: z.object({ p: ${field} }) }, () => {});`,
    ),
  fc.constantFrom(...FIELDS).map(field => `  define(server, 'wrapped', { p: ${field} });`),
  fc.constantFrom('old', 'oldTwin').map(field => `  zodToJsonSchema(z3.object({ p: old, q: ${field} }));`),
);
const editOf = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ file: fc.constantFrom('a', 'b'), at: fc.nat(4), removes: fc.nat(1), line: lineOf }),
  },
  fc.record({ most: fc.integer({ min: 4, max: 9 }) }),
  fc.record({ longest: fc.nat(2), gap: fc.nat(2) }),
);

function textsOf({ a, b, most, longest, gap }) {
  const head = `import { z as z3 } from 'zod/v3';\nimport { zodToJsonSchema } from 'zod-to-json-schema';\nimport { shared, twin, old, oldTwin, unfit, NAMES, define } from './shared.js';`;
  const shared = `import * as z from 'zod';\nimport { z as z3 } from 'zod/v3';${'\n'.repeat(gap + 1)}
export const shared = z.string().max(${longest + 1}), twin = z.string().max(1);
export const old = z3.string(), oldTwin = z3.string();
export const unfit = await import(process.env.PLUGIN);
export const NAMES = ['n1', 'n2', 'n3'].slice(${longest});
export const define = (server, name, shape) => server.registerTool(name, { inputSchema: z.object(shape) }, () => {});`;
  return {
    'src/a.js': toolsFile(a, head),
    'src/b.js': toolsFile(b, head),
    'src/server.js': serverFile(most),
    'src/shared.js': shared,
  };
}

test('after each of many random edits, the result is that of a cold run', { timeout: 0 }, async () => {
  const [a, b] = fc.sample(fc.array(lineOf, { minLength: 4, maxLength: 4 }), { seed, numRuns: 2 });
  let state = { a, b, most: 5, longest: 0, gap: 0 };
  const { project, analyzer } = open(textsOf(state));
  const analyze = incremental(project);
  // What differs from one run to the next is marked as such, and its value is of no use.
  const steady = ({ registrations = [], diagnostics }) =>
    JSON.parse(JSON.stringify([...registrations, ...diagnostics]).replace(/(?<!\d)\d{13}(?!\d)/g, '0'));
  await Promise.all([analyze(), analyzer.diagnostics()]);
  for (const [step, { file, at, removes, line, ...rest }] of fc
    .sample(editOf, { seed, numRuns: Number(EDITS) })
    .entries()) {
    state = file ? { ...state, [file]: state[file].toSpliced(at, removes, line) } : { ...state, ...rest };
    const texts = textsOf(state);
    const [warm, cold] = await Promise.all([analyze(texts), analyze(texts, new PackageAnalyzer())]);
    const context = `SEED=${seed}, edit ${step}:\n${Object.values(texts).join('\n')}`;
    expect(steady(warm), context).toEqual(steady(cold));
    expect(warm.edits, context).toEqual(cold.edits);

    const asked = Object.keys(texts)[step % 4];
    for (const [name, text] of Object.entries(texts)) analyzer.update(name, text);
    const expected = cold.diagnostics.filter(found => found.file === asked);
    expect(steady({ diagnostics: await analyzer.diagnostics(asked) }), context).toEqual(
      steady({ diagnostics: expected }),
    );
  }
});
