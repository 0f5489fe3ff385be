// Each case is a file of one project, which `check` fixes in one run. «a|b» is a text before and after.
import { describe, expect, test } from 'vitest';
import { splitAt } from '../../src/drivers/fix/draft.ts';
import { TestProject, V1, V2 } from '../support/project.js';

const input = (fields, sdk = V2) => ({ sdk, code: `server.registerTool('t', { inputSchema: { ${fields} } }, echo);` });
const input3 = fields => input(fields.replaceAll(/\bz\./g, 'z3.'), V1);
const json = schema => ({ code: `server.registerTool('t', { inputSchema: fromJsonSchema(${schema}, lax) }, echo);` });
const lowLevel = (schema, helper = '') => ({
  sdk: V1,
  code: `import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
${helper}
server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: 't', inputSchema: ${schema} }] }));`,
});
const code = (text, sdk) => ({ code: text, sdk });

const SAFE = [
  code(
    "const B = ['x'], C = [...B, ...B];\nserver.tool('t', { a: z3.enum(«|[...new Set(»C«|)]» as [string]) }, echo);",
    V1,
  ),
  code("server.registerTool('t', { outputSchema: { a: z.string().regex(/a«\\:|:»/) } }, echo);"),
  lowLevel('zodToJsonSchema(z3.object({ rows: z3.array(z3.«any|unknown»()) }))'),
  lowLevel(`{ «|"type": 'object', »"properties": { a: { type: 'string'«, required: true|» } }, "required": [«|'a'»] }`),
  lowLevel(
    'convert(z.object({ a: z.int().default(1) }))',
    "const convert = schema => z.toJSONSchema(schema, { target: 'draft-7'«|, io: 'input'» });",
  ),
  input('a: z.string«|()», b: z.int().optional«|()»'),
  code(
    "server.registerTool('t', { inputSchema: { a: z3.string()«, readOnlyHint: true|» }«|, annotations: { readOnlyHint: true }» }, echo);",
    V1,
  ),
  code("server.tool('t', { «readOnlyHint: true, |»a: z3.string() }«|, { readOnlyHint: true }», echo);", V1),
  lowLevel("zodToJsonSchema(z3.object({ a: z3.number().positive() }), { target: '«jsonSchema2019-09|jsonSchema7»' })"),
  lowLevel("z.toJSONSchema(z.object({ a: z.int().default(1) })«|, { io: 'input' }»)"),
  json(`{
  type: 'object',
  properties: {
    a: { type: 'string'«, required: true|» }, // needed
    b: {
«      required: false,
|»      type: 'string',
    },
  }, // all of them«|
  required: ['a'],»
}`),
  json(
    "{ type: 'object', properties: { a: { «|type: 'string', »enum: ['x'«, 'x'|»] }, b: { type: 'string', pattern: '«\\\\:|:»' } } }",
  ),
  input('a: z.string().regex(/^[\\w«|\\»-.]+«\\:|:»«{|\\{»$/), b: z.string().regex(/[a«|\\»[]/)'),
  input("a: z.string().«regex(/^(?!tmp)/)|refine(value => /^(?!tmp)/.test(value), 'Must match /^(?!tmp)/')».max(9)"),
  input3("a: z.string()«.regex(/(?!a)/, 'No a')|».max(9)«|.refine(value => /(?!a)/.test(value), 'No a')».optional()"),
  input('a: z.string().regex(/^«x|[xX]»[a-f«|A-F»0-9]«.|[\\s\\S]»$/«is|»)'),
  input3('a: z.array(z.«any|unknown»()), b: z.string().«optional|nullable»().«nullable|optional»()'),
  input3("a: z.enum(['x', 'y', «'x', |»'w'])"),
  code(
    "const A = ['x'] as const;\nserver.tool('t', { a: z3.enum(«|[...new Set(»[...A, 'x']«|)] as unknown as [...typeof A, 'x']») }, echo);",
    V1,
  ),
  input('a: z.«tuple([z.int(), z.int()])|array(z.int()).length(2)», b: z.int().catch(20)«|.default(20)»'),
  code("server.registerTool('t', { outputSchema: { a: z.int().«default(0)|optional()» } }, echo);"),
  code("server.registerPrompt('p', { argsSchema: { a: z.«|coerce.»number(), b: z.«boolean|stringbool»() } }, echo);"),
  code(
    "server.registerPrompt('p', { argsSchema: { a: z.string()«.describe('A')|».optional()«|.describe('A')» } }, echo);",
    V1,
  ),
  code(`const id = z.string().regex(/^[a-c«|A-C»]$/«i|»);
server.registerTool('one', { inputSchema: { id } }, echo);
server.registerTool('two', { inputSchema: { ids: z.array(id.describe('Id')) } }, echo);`),
];

const LEFT = [
  input('a: z.string().regex(/(?!a)/g), b: z.string().regex(/é/i), c: z.string().regex(/\\Aa/)'),
  input('a: z.tuple([z.int(), /* the second */ z.int()]), b: z.int().catch(() => 1)'),
  input3('a: z.string().regex(/(?!a)/).trim().min(1)'),
  code("const base = z3.string().regex(/(?!a)/);\nserver.tool('t', { a: base }, () => base.max(2));", V1),
  code(
    "const out = z.object({ a: z.int().default(0) });\nserver.registerTool('t', { outputSchema: out }, () => out.parse({}));",
  ),
  code(
    "const R = /^a$/i;\nserver.registerTool('t', { inputSchema: { a: z.string().regex(R) } }, () => RegExp(R.source));",
  ),
  // Only trying values shows that this one is unsafe.
  code(
    "const loose = z.int().optional();\nconst item = () => loose;\nserver.registerTool('pair', { inputSchema: { a: z.tuple([item(), item()]) } }, echo);",
  ),
];

const UNSAFE = [
  input(
    "a: z.string().meta({ 'x-mcp-header': '«My Zone|My-Zone»' }), b: z.number()«|.int()».meta({ '«x-mcp-headers|x-mcp-header»': 'B' })",
  ),
  input(
    "password: z.string()«.meta({ 'x-mcp-header': 'P' })|», b: z.string().meta({ 'x-mcp-header': 'B' })«.default('b')|»",
  ),
  input('a: «z.coerce.boolean()|z.union([z.boolean(), z.stringbool()])», calls: z.array(z.array(z.int()))«|.max(100)»'),
  input('a: «z.date().min(0)|z.string().pipe(z.coerce.date().min(0))».optional()'),
  code("server.registerTool('«a.b|a_b»', { inputSchema: z.strictObject({ a: z.int() })«.shape|» }, echo);"),
];

const side = (text, index) => text.replace(/«([^»]*?)\|([^»]*)»/g, (_, ...sides) => sides[index]);
const sourceOf = (
  { code: text, sdk = V2 },
  index,
) => `import { McpServer${sdk === V2 ? ', fromJsonSchema' : ''} } from '${sdk}';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';
const lax = { getValidator: () => data => ({ valid: true, data }) };
const server = new McpServer({ name: 'fixes', version: '1' });
${side(text, index)}
`;

/** Tools get names of their own, as they would on one server. */
function filesOf(groups) {
  const cases = groups.flatMap(([entries, index]) => entries.map(entry => sourceOf(entry, index)));
  return Object.fromEntries(cases.map((text, at) => [`src/${at}.ts`, text.replace(/'([tp])',/g, `'$1${at}',`)]));
}

const textsOf = (project, files) => Object.fromEntries(Object.keys(files).map(name => [name, project.read(name)]));

describe('check --fix', () => {
  test('applies the safe fixes, and leaves what it cannot prove', async () => {
    const project = new TestProject(
      filesOf([
        [SAFE, 0],
        [LEFT, 0],
        [UNSAFE, 0],
      ]),
    );
    const { stderr } = await project.cli('check', '--fix');
    const fixed = filesOf([
      [SAFE, 1],
      [LEFT, 0],
      [UNSAFE, 0],
    ]);
    expect(textsOf(project, fixed)).toEqual(fixed);
    expect(stderr.match(/Not fixed.*/g)).toEqual([expect.stringMatching(/array-items .* "pair" would treat/)]);
  });

  test('--fix-unsafe applies the others, and --dry-run only prints them', async () => {
    const [before, after] = [0, 1].map(index => filesOf([[UNSAFE, index]]));
    const project = new TestProject(before);
    const { stdout } = await project.cli('check', '--fix-unsafe', '--dry-run');
    expect(stdout).toMatch(/^--- a\/src\/0.ts\n[^]*\n\+.*'My-Zone'/);
    expect(textsOf(project, before)).toEqual(before);
    expect((await project.cli('check', '--fix-unsafe')).status).toBe(0);
    expect(textsOf(project, after)).toEqual(after);
  });

  test('keeps a byte-order mark and CRLF, and each report carries the fix', async () => {
    const entry = input('\n  a: z\n    .int()\n    .catch(1)«|\n    .default(1)», // one\n');
    const [before, after] = [0, 1].map(index => `\uFEFF${sourceOf(entry, index)}`.replaceAll('\n', '\r\n'));
    const project = new TestProject({ 'src/server.ts': before });
    const print = async format => (await project.cli('check', '--format', format)).stdout;
    const { diagnostics, summary } = JSON.parse(await print('json'));
    const [{ start, end, text }] = diagnostics[0].fix.edits;
    expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
    expect([summary.fixable, diagnostics[0].url]).toEqual([
      { safe: 1, unsafe: 0 },
      expect.stringMatching(/docs\/rules.md#required-mismatch$/),
    ]);
    const [{ fixes }] = JSON.parse(await print('sarif')).runs[0].results;
    expect(fixes[0].artifactChanges[0].replacements[0].deletedRegion).toEqual({ charOffset: start - 1, charLength: 0 });
    expect(await print('pretty')).toMatch(/"check --fix" can fix 1 finding[^]*"compact": true/);
    await project.cli('check', '--fix');
    expect(project.read('src/server.ts')).toBe(after);
  });
});

test('fixes that fail together are split at the tool that failed, or else in halves', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(tool => ({ findings: [{ tool, alsoIn: [{ tool: 'all' }] }] }));
  expect(splitAt([a, b, c, d], 'b')).toEqual([[a, c, d], [b]]);
  for (const tool of ['all', 'none', undefined])
    expect(splitAt([a, b, c, d], tool)).toEqual([
      [a, b],
      [c, d],
    ]);
});
