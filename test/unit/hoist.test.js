import fs from 'node:fs';
import { expect, test } from 'vitest';
import { rejectedHoists } from '../../src/compiler/3-plan/hoist/verify.ts';
import { hoistingOf } from '../../src/drivers/codemod/source-edits.ts';
import { hoisted, pathOf, projectOf } from '../support/sources.js';

test('each schema that stays has its reason, with the fields that are in the way', () => {
  const source = fs.readFileSync(
    new URL('../../__testfixtures__/hoist-schemas/stays.input.ts', import.meta.url),
    'utf8',
  );
  const { staying } = hoisted({ 'tools.ts': source });
  expect(Object.fromEntries(staying.map(({ name = 'mutated', reason }) => [name, reason]))).toEqual({
    parameter: 'it reads the parameter `user`. Of its 3 fields, only `b` is in the way',
    callback: 'it reads the parameter `user`',
    this: 'it uses `this`, which may not give the same value each time',
    await: 'it uses `await Promise.resolve(1)`, which may not give the same value each time',
    env: 'it reads the global `process`',
    clock: 'it uses `Date.now()`, which may not give the same value each time',
    pushed: 'it needs `PROJECTS`, which may be changed at src/tools.ts:18',
    counter: 'it uses `++calls`, which may not give the same value each time',
    closure: 'it needs `unique`, which uses `new Set<string>()`, which may not give the same value each time',
    fallback: 'it has the default `[]`, which may be an object that requests would then share',
    mutated: 'it may be changed at src/tools.ts:14',
    local_type: 'it uses the local type `Name`',
  });
});

const PAINT = `import * as z from 'zod';
import { COLOURS } from './colours.js';
export const register = server => { server.registerTool('paint', { inputSchema: { colour: z.enum(COLOURS) } }, () => {}); };`;

test.each([
  ['nothing', {}, undefined],
  [
    'an import cycle',
    { 'colours.js': "import './server.js';\nexport const COLOURS = ['red'];" },
    'cycle with src/colours.js',
  ],
  [
    'a change in another file',
    { 'more.js': "import { COLOURS as all } from './colours.js';\nall.push('blue');" },
    'changed at src/more.js:2',
  ],
  [
    'a change behind a barrel',
    { 'all.js': "export * from './colours.js';", 'more.js': "import * as all from './all.js';\nall.COLOURS.pop();" },
    'changed at src/more.js:2',
  ],
  [
    'a module that is passed around',
    { 'more.js': "import * as colours from './colours.js';\nuse(colours);" },
    'followed at src/more.js:2',
  ],
])('with %s in the way of an imported constant', (_, files, reason) => {
  const { moved, staying } = hoisted({ 'server.js': PAINT, 'colours.js': "export const COLOURS = ['red'];", ...files });
  expect(staying.map(schema => schema.reason)).toEqual(reason ? [expect.stringContaining(reason)] : []);
  expect(moved).toBe(reason ? 0 : 1);
});

test('a schema whose evaluation threw stays, also under the longer name that a wrapper gave it', () => {
  const project = projectOf({ 'server.js': PAINT, 'colours.js': "export const COLOURS = ['red'];" });
  expect(hoistingOf(project, new Set(['acme_paint'])).staying).toMatchObject([{ refusal: { code: 'may-throw' } }]);
});

test('only the move that adds a type error is taken back', () => {
  const { files, staying } = hoisted({
    'tools.ts': `import * as z from 'zod/v3';
const STAGE: 'beta' | 'stable' = 'beta';
const known: number = 'an error that was there before';
interface Note { title: string }
export function register(server: { registerTool(name: string, config: object, handler: unknown): void }) {
  server.registerTool('narrowed', { inputSchema: { n: z.number().max(STAGE === 'stable' ? 9 : 1) } }, known);
  const Note = z.object({ title: z.string() });
  server.registerTool('note', { inputSchema: Note }, (note: Note) => note);
}`,
  });
  expect(staying).toMatchObject([{ name: 'narrowed', refusal: { code: 'type-error' } }]);
  expect(files['tools.ts']).toContain('{ inputSchema: Note2 }, (note: Note)');
});

test('a constant that is renamed is renamed in JSDoc too', () => {
  const register = name => `export function ${name}(server) {
  const schema = z.object({ ${name}: z.string() });
  /** Takes {@link schema}. @param {z.infer<typeof schema>} args @param {typeof schema.shape} schema */
  const run = args => /** @type {z.infer<typeof schema>} */ (args);
  server.registerTool('${name}', { inputSchema: schema }, run);
}`;
  const { files } = hoisted({ 'server.js': ["import * as z from 'zod';", register('a'), register('b')].join('\n') });
  const [, first, second] = files['server.js'].split('export function');
  const names = text =>
    text
      .slice(0, text.indexOf('\n}'))
      .match(/\bschema\d*/g)
      .join(' ');
  expect([names(first), names(second)]).toEqual([
    'schema2 schema2 schema2 schema schema2 schema2',
    'schema schema schema schema schema schema',
  ]);
});

test('an edit after which a name means something else is rejected', () => {
  const [start, schema, end] = ['const limit = 1;\nfunction build(limit) { use(', 'max(limit)', '); }'];
  const code = { start: start.length, end: start.length + schema.length };
  const moves = [{ name: 'input', code, replacement: 'input', neededBy: [code.start] }];
  const edits = [{ plan: { file: pathOf('a.js'), moves }, text: `const input = ${schema};\n${start}input${end}` }];
  const rejected = rejectedHoists(projectOf({ 'a.js': start + schema + end }), edits, edits);
  expect([...rejected.get(pathOf('a.js'))]).toEqual([[code.start, { code: 'name-changes', name: '`limit`' }]]);
});

test('a server may be passed down a chain that is longer than the call stack', () => {
  const links = Array.from({ length: 2000 }, (_, n) => `function pass${n + 1}(server) { pass${n}(server); }`);
  const last = "function pass0(server) { server.registerTool('a', { inputSchema: { a: z.string() } }, () => {}); }";
  expect(hoisted({ 'server.js': ["import * as z from 'zod';", last, ...links].join('\n') }).moved).toBe(1);
});

test('a constant that a package can reach through another schema is not built on early', () => {
  const source = given => `import * as z from 'zod/v3';
import { annotate } from 'toolkit';
const id = z.string();
export function register(server) {
  server.registerTool('find', { inputSchema: z.object({ id: id.optional() }) }, () => {});
  annotate(z.object({ id: ${given} }));
}`;
  expect(hoisted({ 'tools.js': source('z.string()') }).moved).toBe(1);
  expect(hoisted({ 'tools.js': source('id') })).toMatchObject({
    moved: 0,
    staying: [{ reason: expect.stringMatching(/`id`, which goes to .* src\/tools.js:6/) }],
  });
});
