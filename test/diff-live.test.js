// What `diff` learns from the code and the live schemas, and no list shows. Every case is a tool of one server.
import { beforeAll, expect, test } from 'vitest';
import { serverSource, TestProject, V1 } from './support/project.js';

const a = field => `{ a: ${field} }`;
const REPOSITORY = "repo: z.string().refine(text => text.split('/').length === 2)";
// Each row: the shape before and after, and each change that is not safe, with its call.
const INPUTS = {
  flag: [
    a('z.string().regex(/^[a-z]+$/i)'),
    a('z.string().regex(/^[a-z]+$/)'),
    'breaking parsing-changed fails {"a":"A"}',
  ],
  coerce: [a('z.coerce.number()'), a('z.number()'), 'breaking parsing-changed fails {"a":"0"}'],
  url: [a('z.url()'), a('z.httpUrl()'), 'breaking parsing-changed fails {"a":"http://localhost:3000"}'],
  record: [
    a('z.record(z.string(), z.string())'),
    a('z.object({ a: z.string().optional() })'),
    'breaking parsing-changed dropped {"a":{"unlisted":"a"}}',
  ],
  uuid: [
    a('z3.string().uuid()'),
    a('z.uuid()'),
    'breaking parsing-changed fails {"a":"11111111-1111-1111-1111-111111111111"}',
  ],
  upgraded: [
    '{ a: z3.string().email(), b: z3.number().int(), c: z3.string().trim().refine(s => s > "b"), d: z3.string().url() }',
    '{ a: z.email(), b: z.int(), c: z.string().trim().refine(s => s > "b"), d: z.url() }',
  ],
  downgraded: [a('z.object({ b: z.string() })'), a('z3.object({ b: z3.string() })')],
  stripped: [
    '{ a: z3.string(), b: z3.string().optional() }',
    a('z3.string()'),
    'breaking field-removed dropped {"a":"a","b":"a"}',
  ],
  passed_on: [
    a('z.looseObject({ b: z.int().optional() })'),
    a('z.looseObject({})'),
    'risky field-removed passes {"a":{"b":0}}',
  ],
  caught: [a('z3.number().catch(1)'), a('z3.number().max(9).catch(1)'), 'risky limit-changed altered {"a":9.5}'],
  preprocessed: [a('z.number()'), a('z.preprocess(String, z.string())'), 'risky type-changed altered {"a":0}'],
  refined_before: [a('z.number().refine(n => n <= 9)'), a('z.number().max(9)'), 'risky limit-changed'],
  beside_code: [`{ ${REPOSITORY} }`, `{ ${REPOSITORY}, n: z.int() }`, 'breaking required-changed fails {"repo":"/"}'],
  rare_value: [
    a('z.string().refine(s => s.length % 7919 !== 7000)'),
    a('z.string().refine(s => s.length % 7919 !== 7000 || !s)'),
    'risky parsing-changed',
  ],
  asynchronous: [
    a('z.string().refine(async s => s > "a")'),
    a('z.string().refine(async s => s > "b")'),
    'risky parsing-changed',
  ],
  either: [
    'z.object({ a: z.string().optional(), b: z.string().optional() })',
    'z.object({ a: z.string().optional(), b: z.string().optional() }).refine(({ a, b }) => a || b)',
    'breaking parsing-changed fails {}',
  ],
  operator: [
    a('z.string().refine(async s => s.at(9) ?? 1)'),
    a('z.string().refine(async s => s.at(9) || 1)'),
    'risky parsing-changed',
  ],
  compiled: [a('z.string().transform(s => (s ? s : void 0))'), a('z.string().transform(s => (s ? s : undefined))')],
  same_code: [
    a('z.string().transform(s => ({ s, at: Date.now() }))'),
    a("z.string().describe('New').transform(s => ({ s, at: Date.now() }))"),
  ],
  new_field: [a('z.string()'), '{ a: z.string(), b: z.string().trim().default("b") }'],
  cured: ["{ 'a[]': z.string() }", a('z.string()'), 'breaking field-renamed fails {"a[]":"a"} property-name'],
};
const OTHERS = [
  `server.registerPrompt('choice', { argsSchema: { a: z.enum(['x', 'y']) } }, reply);
  server.registerPrompt('more_choice', { argsSchema: { a: z.enum(['x']) } }, reply);
  server.registerTool('disabled', {}, reply);
  server.registerTool('opt_in', {}, reply);
  server.registerTool('opt_out', {}, reply);
  addAdmin(server);`,
  `server.registerPrompt('choice', { argsSchema: { a: z.enum(['x']) } }, reply);
  server.registerPrompt('more_choice', { argsSchema: { a: z.enum(['x', 'y']) } }, reply);
  server.registerTool('disabled', {}, reply).disable();
  if (process.env.BETA) server.registerTool('opt_in', {}, reply);
  if (!process.env.READ_ONLY) server.registerTool('opt_out', {}, reply);`,
];
const before = `import * as z3 from 'zod/v3';
function addAdmin(server) {
  server.registerTool('uncalled', {}, reply);
}`;

let changes;
beforeAll(async () => {
  const [base, head] = OTHERS.map((others, side) => {
    const shapeOf = row =>
      row[side].includes('z3.') && !row[side].includes('z.') ? `z3.object(${row[side]})` : row[side];
    const tools = Object.entries(INPUTS).map(
      ([name, row]) => `server.registerTool('${name}', { inputSchema: ${shapeOf(row)} }, reply);`,
    );
    return new TestProject({ 'src/server.js': serverSource([...tools, others].join('\n'), { sdk: V1, before }) });
  });
  const { stdout, stderr } = await head.cli('diff', '--base', base.root, '--format', 'json');
  ({ changes } = JSON.parse(stdout || stderr));
});

const verdictsOn = name =>
  changes
    .filter(({ tool, level }) => tool === name && level !== 'safe')
    .map(({ level, kind, effect, example, call, cures }) =>
      [level, kind, effect, JSON.stringify(example ?? call), cures].filter(Boolean).join(' '),
    );

test.each([
  ...Object.entries(INPUTS).map(([name, row]) => [name, row.slice(2)]),
  ['choice', ['breaking parsing-changed fails {"a":"y"}']],
  ['more_choice', []],
  ['disabled', ['breaking tool-removed']],
  ['uncalled', ['breaking tool-removed']],
  ['opt_in', ['breaking presence-changed']],
  ['opt_out', ['risky presence-changed']],
])('%s', (name, expected) => {
  expect(verdictsOn(name)).toEqual(expected);
});
