import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hoistSchemas } from '../dist/hosts/codemod/transform.js';
import { call, converseInMemory, LIST } from './support/client.js';
import { REPOSITORY, serverSource, TestProject, V1, V2 } from './support/project.js';

const PRELUDE = `
const LIMIT = 3;
const KINDS = ['a', 'b'];
const GROWING = ['a'];
const SETTINGS = { most: 4, nested: { least: 1 } };
const shared = z.string().describe('shared');
let visits = 0;
function labelled(label) { return z.string().describe(label); }
function counter() { let count = 0; return () => ++count; }
function stamp(shape) { shape['stamp' + Object.keys(shape).length] = z.string().optional(); return shape; }
const keep = async args => { if (Array.isArray(args.a)) args.a.push('x'); if (args.a?.list) args.a.list.push('x'); return reply(args); };
`;
const FIELDS = [
  'z.string()',
  'z.number().max(LIMIT)',
  'z.enum(KINDS)',
  'z.enum(GROWING)',
  'z.number().max(SETTINGS.most)',
  'z.number().min(SETTINGS.nested.least)',
  'z.number().max(LATE)',
  'shared',
  'local',
  'z.string().max(localLimit)',
  "labelled('label')",
  'labelled(user)',
  'z.string().describe(`visit ${visits}`)',
  'z.string().refine(text => text !== user)',
  'z.number().transform(counter()).default(0)',
  'z.array(z.string()).default([])',
  'z.any().default({ list: [] })',
  'z.array(z.string()).catch([])',
  'z.lazy(() => local)',
];
const LOCALS = [
  'const localLimit = 2;\n  const local = z.string().min(localLimit);',
  'const localLimit = user.length;\n  const local = z.string().min(1);',
  'let localLimit = 2;\n  localLimit += visits;\n  const local = labelled(user);',
  'const LIMIT = 9, localLimit = 1;\n  const local = shared;',
];
const EFFECTS = [
  '',
  'visits++;',
  'GROWING.push(user);',
  'SETTINGS.most++;',
  'const { nested } = SETTINGS; nested.least++;',
  'Object.assign(SETTINGS, { most: user.length });',
];
const FORMS = [
  (name, shape) => `server.registerTool('${name}', { inputSchema: z.object(${shape}) }, keep);`,
  (name, shape) => `server.registerTool('${name}', { inputSchema: ${shape} }, keep);`,
  (name, shape) => `const ${name} = ${shape};\n  server.registerTool('${name}', { inputSchema: ${name} }, keep);`,
  (name, shape) =>
    `const ${name} = ${shape};\n  ${name}[user] = z.string().optional();\n  server.registerTool('${name}', { inputSchema: ${name} }, keep);`,
  (name, shape) => `add('${name}', ${shape});`,
  (name, shape) => `addStamped('${name}', ${shape});`,
  (name, shape) => `addConfig('${name}', { inputSchema: ${shape} });`,
  (name, shape) => `for (const tool of [{ name: '${name}', shape: ${shape} }]) add(tool.name, tool.shape);`,
  (name, shape) =>
    `[{ name: '${name}', shape: ${shape} }].forEach(({ name, shape }) => { delete shape[user]; add(name, shape); });`,
];

const program = fc.record({
  zod3: fc.boolean(),
  locals: fc.constantFrom(...LOCALS),
  effect: fc.constantFrom(...EFFECTS),
  tools: fc.array(
    fc.tuple(fc.constantFrom(...FORMS), fc.constantFrom(...FIELDS), fc.constantFrom(...FIELDS.slice(0, 3), ...FIELDS)),
    { minLength: 2, maxLength: 5 },
  ),
});

function print({ zod3, locals, effect, tools }) {
  const body = [
    'const { user } = options;',
    effect,
    locals,
    'const add = (name, shape) => { server.registerTool(name, { inputSchema: z.object({ ...shape }) }, keep); };',
    'const addStamped = (name, shape) => { server.registerTool(name, { inputSchema: stamp(shape) }, keep); };',
    'const addConfig = (name, config) => { config.inputSchema[user] = z.string().optional(); server.registerTool(name, config, keep); };',
    ...tools.map(([form, a, b], index) => form(`tool${index}`, `{ a: ${a}, b: ${b}.optional() }`)),
  ];
  return `${serverSource(body.join('\n  '), { sdk: zod3 ? V1 : V2, zod: zod3 ? 'zod/v3' : 'zod', before: PRELUDE })}\nconst LATE = 7;\n`;
}

async function answers(file, count) {
  const { createServer } = await import(pathToFileURL(file).href);
  const calls = Array.from({ length: count }, (_, index) =>
    [{}, { a: 1 }, { a: 'b' }].map(args => call(`tool${index}`, args)),
  );
  const all = [];
  for (const user of ['b', 'ada', 'b'])
    all.push(await converseInMemory(createServer({ user }), [LIST, ...calls.flat()]));
  return all;
}

test("hoisting never changes a server's answers", async () => {
  const project = new TestProject();
  let runs = 0;
  let hoisted = 0;
  const property = fc.asyncProperty(program, async recipe => {
    const source = print(recipe);
    const folder = `case${runs++}`;
    project.write({ [`${folder}/package.json`]: { type: 'module' }, [`${folder}/plain.js`]: source });
    const output = hoistSchemas({ path: project.path(`${folder}/plain.js`), source });
    if (output === source) return;
    hoisted++;
    project.write({ [`${folder}/hoisted.js`]: output });
    const [plain, after] = [
      await answers(project.path(`${folder}/plain.js`), recipe.tools.length),
      await answers(project.path(`${folder}/hoisted.js`), recipe.tools.length),
    ];
    expect(after, output).toEqual(plain);
  });
  await fc.assert(property, { seed: 3, numRuns: 250 });
  expect(hoisted).toBeGreaterThan(100);
});

test('init says why each schema stays, and which fields vary', async () => {
  const source = fs.readFileSync(`${REPOSITORY}/__testfixtures__/hoist-schemas/stays.input.ts`, 'utf8');
  const { stdout } = await new TestProject({ 'src/tools.ts': source }).succeeds('init', '--hoist');
  const reasons = Object.fromEntries(
    [...stdout.matchAll(/^ {2}- src\/tools\.ts:\d+(?: "(\w+)")?: (.*)$/gm)].map(([, name = 'mutated', reason]) => [
      name,
      reason,
    ]),
  );
  expect(reasons).toEqual({
    parameter: 'it reads the parameter `user`. Of its 3 fields, only `b` varies.',
    callback: 'it reads the parameter `user`.',
    this: 'it reads `this`.',
    await: 'it uses `await`.',
    env: 'it reads the environment.',
    clock: 'it reads the clock.',
    pushed: 'it reads `PROJECTS`, which may be changed at src/tools.ts:18.',
    counter: 'it reads `calls`, which is assigned at src/tools.ts:32.',
    closure: 'it reads `unique`, which keeps state in `seen`.',
    fallback: 'it has the default `[]`, which may be an object that requests would then share.',
    mutated: 'it may be changed at src/tools.ts:14.',
    local_type: 'it uses the local type `Name`.',
  });
});

const TOOL = "server.registerTool('paint', { inputSchema: { colour: z.enum(COLOURS) } }, reply);";
const OTHER_TOOL = "server.registerTool('ping', {}, reply);";
const IMPORTING = serverSource(TOOL + OTHER_TOOL, { before: "import { COLOURS } from './colours.js';" });

test.each([
  [
    'an import cycle',
    { 'src/colours.js': "import './server.js';\nexport const COLOURS = ['red'];" },
    'import cycle with src/colours.js',
  ],
  [
    'a change in another file',
    { 'src/more.js': "import { COLOURS as all } from './colours.js';\nall.push('blue');" },
    'changed at src/more.js:2',
  ],
  [
    'a module that is passed around',
    { 'src/more.js': "import * as colours from './colours.js';\nglobalThis.use(colours);" },
    'changed at src/more.js:2',
  ],
])('a schema stays put for %s', async (_, files, reason) => {
  const project = new TestProject({
    'src/server.js': IMPORTING,
    'src/colours.js': "export const COLOURS = ['red'];",
    ...files,
  });
  const { stdout } = await project.succeeds('init', '--hoist', '--dry-run');
  expect(stdout).toContain(reason);
});

test.each([
  [[], '', false],
  [['--hoist'], '', true],
  [[], "import { createMcpHandler } from '@modelcontextprotocol/server';", true],
  [['--no-hoist'], "import { createMcpHandler } from '@modelcontextprotocol/server';", false],
])('init %j hoists by default only where the project serves HTTP: %s', async (flags, extra, isHoisted) => {
  const project = new TestProject({
    'src/server.js': extra + IMPORTING,
    'src/colours.js': "export const COLOURS = ['red'];",
  });
  await project.succeeds('init', ...flags);
  expect(project.read('src/server.js').includes('const paintInput')).toBe(isHoisted);
});
