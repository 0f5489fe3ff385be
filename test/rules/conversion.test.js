import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

testRules({
  'metadata-lost': {
    reported: [
      {
        code: "server.prompt('p', { ▸a: z.string().describe('A').optional(), b: z.string().optional().describe('B') }, handler);",
        sdk: V1,
        says: '.describe() last',
      },
      { input: "{ ▸a: olderZod.string().meta({ 'x-mcp-header': 'A' }) }", sdk: V1, says: 'zod 4.0.0' },
    ],
    accepted: [
      { input: '{ a: olderZod.string() }', sdk: V1 },
      "z.object({ a: z.string().meta({ id: 'A', title: 'A' }).describe('B').optional() })",
    ],
  },
  'not-compiled': {
    reported: [
      { input: 'unknownSchema', says: '--entry' },
      { code: 'z.▸toJSONSchema(z.object({}), { override() {} });', says: 'options hold a function' },
    ],
    accepted: ["fromJsonSchema({ type: 'object' })"],
  },
  'pattern-flags': {
    reported: [{ input: '{ ▸a: z3.array(z3.string().regex(/^a/m)) }', sdk: V1, says: '"m"' }],
    accepted: ['z.object({ a: z.string().regex(/a/gu), b: z.email() })'],
  },
  'schema-empty': {
    reported: [
      { input: '▸z3.object({ a: z3.string() }).refine(() => true).shape', sdk: V1, severity: 'error' },
      { input: '▸z.object({ a: z.string() }).transform(a => a).shape' },
      {
        input: '{ ...▸z3.object({ a: z3.string() }).refine(() => true).shape, b: z3.string() }',
        sdk: V1,
        severity: 'warning',
      },
      {
        code: `const tools = [
  { name: 'plain', schema: z3.object({ a: z3.string() }) },
  { name: 'none' },
  { name: 'refined', schema: ▸z3.object({ a: z3.string() }).refine(() => true) },
];
for (const tool of tools) server.registerTool(tool.name, { inputSchema: tool.schema?.shape }, handler);`,
        sdk: V1,
        says: 'Tool "refined"',
      },

      { input: 'z.object({ a: z.string() }).transform(a => a)', sdk: V1 },
      { input: 'z.object({ a: z.string() }).and(z.object({}))', sdk: V1 },
      { input: 'z.preprocess(a => a, z.object({ a: z.string() }))', sdk: V1 },
      { output: 'z.array(z.string())', sdk: V1 },
    ],
    accepted: [
      { input: '{}', sdk: V1 },
      { input: 'false ? z.object({ a: z.string() }).shape : undefined', sdk: V1 },
      { input: 'z.object({ a: z.string() }).refine(() => true)', sdk: V1 },
    ],
  },
  'schema-invalid': {
    reported: [
      {
        code: "server.▸registerTool('t', { annotations: { readOnlyHint: 'yes' } }, handler);",
        says: '"annotations.readOnlyHint" is "yes"',
      },
      { code: "server.▸registerTool('t', { icons: ['icon.png'] }, handler);", says: 'icons.0' },
      { code: "server.▸registerTool('t', { title: 7 }, handler);", sdk: V1 },
      { input: 'z.object({ ▸a: z.string().meta({ required: true }) })', says: '"required" list' },
      { output: "z.object({ ▸a: z.unknown().meta({ $ref: '#/$defs/Gone' }) })", says: 'resolve reference' },
      { output: 'z.object({ ▸a: z.string().regex(/\\_/) })' },
    ],
    accepted: [
      'z.object({ a: z.int().max(Date.now()) })',
      { input: '{ a: z3.number().max(Number(process.env.MOST)) }', sdk: V1 },
      'z.object({ a: z.string().regex(/\\_/) })',
      { output: 'z.array(z.string())' },
    ],
  },
  'schema-unconvertible': {
    reported: [
      { input: "{ type: 'object', properties: { a: { type: 'string' } } }", says: 'fromJsonSchema()' },
      { input: "{ type: 'object', properties: {} }", sdk: V1, says: 'plain JSON Schema' },
      { code: "server.▸tool('t', { inputSchema: { a: z.string() } }, handler);", sdk: V1, says: 'registerTool()' },
      { code: "server.▸prompt('p', [{ name: 'a' }], handler);", sdk: V1, says: 'for each field' },
      { output: "{ type: 'object' }", says: 'plain JSON Schema' },
      { input: "{ ▸a: { type: 'string' } }", sdk: V1, says: 'plain JSON Schema' },
      { code: "server.▸tool('t', 'Text.', z.object({ a: z.string() }), handler);", sdk: V1, says: 'Pass its .shape' },
      {
        code: "server.▸registerPrompt('p', { argsSchema: z3.object({ a: z3.string() }) }, handler);",
        sdk: V1,
        says: 'Pass its .shape',
      },
      { code: "server.tool('t', { a: z3.string(), ▸readOnlyHint: true }, handler);", sdk: V1, says: 'annotations' },
      { input: '{ a: z.string(), ▸readOnlyHint: true }', says: 'annotations' },
      { input: 'z.object({ a: z.object({ ▸b: z.string }) })', says: 'Call it' },
      { input: 'z3.object({ a: z3.string(), ▸b: z.string() })', sdk: V1, says: 'different major versions' },
      { input: '{ ▸a: olderZod.record(olderZod.string()) }', sdk: V1, says: 'two arguments' },
      {
        code: "export const tools = [{ name: 't', inputSchema: ▸zodToJsonSchema(z.object({ a: z.string() })) }];",
        says: 'z.toJSONSchema',
        severity: 'error',
      },
      { code: '▸zodToJsonSchema(z.object({ a: z.string() }));', severity: 'warning' },
      {
        code: "inputRequired.▸elicit({ message: 'm', requestedSchema: z.object({ a: z.object({}) }) });",
        says: 'Flatten',
      },
      {
        code: "server.server.elicitInput({ message: 'm', requestedSchema: { type: 'object', properties: { ▸a: { type: 'object' } } } });",
        says: 'Flatten',
      },
      {
        code: "server.server.▸elicitInput({ message: 'm', requestedSchema: z.object({ a: z.string() }) });",
        sdk: V1,
        says: 'z.toJSONSchema',
      },

      { input: 'z.object({ a: z.array(z.object({ ▸b: z.bigint() })) })', says: 'field "a.b"' },
      'z.object({ ▸a: z.custom() })',
      'z.string()',
      'z3.object({})',
      { output: 'z.object({ ▸a: z.string().transform(Number) })' },
      { input: '{ a: z.string(), ▸b: z3.string() }', sdk: V1, says: 'different major versions' },
      { code: "server.registerPrompt('p', { argsSchema: z.object({ ▸a: z.date() }) }, handler);" },
      { code: 'z.▸toJSONSchema(z.date());' },
    ],
    accepted: [
      { input: '{ type: z.string(), title: z.string() }', sdk: V1 },
      {
        code: "server.server.elicitInput({ message: 'm', requestedSchema: { type: 'object', properties: { a: { type: 'string' } } } });",
        sdk: V1,
      },
      'z.object({ a: z.string().transform(Number) })',
      { input: '{ a: z3.date() }', sdk: V1 },
    ],
  },
  'shape-drops-checks': {
    reported: [
      { input: '▸z.strictObject({ a: z.int() }).shape', says: 'strict' },
      {
        code: `const base = z3.object({ a: z3.number() }).strict();
const add = (name, fields) => server.tool(name, fields, handler);
add('loose', z3.object({ a: z3.number() }).shape);
add('strict', ▸base.extend({}).shape);`,
        sdk: V1,
        says: 'Tool "strict"',
      },
      { input: '{ ...▸z.object({ a: z.int() }).refine(() => true).shape }', says: 'in the handler' },
    ],
    accepted: [
      'z.object({ a: z.int().refine(() => true) }).shape',
      'z.strictObject({ a: z.int() }).loose().shape',
      {
        code: `const input = z.object({ a: z.int() }).refine(() => true);
server.registerTool('t', { inputSchema: input.shape }, args => run(input.parse(args)));`,
      },
    ],
  },
});
