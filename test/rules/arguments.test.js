import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

const prompt = (fields, sdk) => ({ code: `server.registerPrompt('p', { argsSchema: { ${fields} } }, handler);`, sdk });
const returning = (body, before = '') => ({
  code: `${before}\nserver.registerTool('t', { outputSchema: z.object({ a: z.int() }) }, async () => { ${body} });`,
});
const TEXT = "content: [{ type: 'text', text: 'done' }]";

testRules({
  'field-unsatisfiable': {
    reported: [
      { input: '{ a: z3.object({ ▸b: z3.bigint().optional() }), ▸c: z3.array(z3.date()) }', sdk: V1, says: 'bigint' },
      'z.object({ ▸a: z.enum([]) })',
    ],
    accepted: [
      { input: '{ a: z3.date().or(z3.string()), b: z3.preprocess(v => new Date(v), z3.date()) }', sdk: V1 },
      {
        input: '{ a: z3.string().transform(text => ({ b: new Date(text) })).pipe(z3.object({ b: z3.date() })) }',
        sdk: V1,
      },
      { output: '{ a: z3.date() }', sdk: V1 },
    ],
  },
  'field-untyped': { reported: [{ input: '{ ▸a: z3.any().optional() }', sdk: V1 }] },
  'coerce-boolean': {
    reported: [
      { input: '{ a: z3.object({ ▸b: z3.coerce.boolean() }) }', sdk: V1 },
      prompt('▸a: z.coerce.boolean()', V1),
    ],
    accepted: ["z.object({ a: z.preprocess(value => value === 'true', z.coerce.boolean()), b: z.coerce.number() })"],
  },
  'default-invalid': {
    accepted: ['z.object({ a: z.int().default(() => Date.now()), b: z.number().multipleOf(0.1).default(0.3) })'],
  },
  'required-mismatch': {
    reported: [
      "z.object({ ▸a: z.string().catch('a') })",
      { input: 'z.object({ ▸a: z.string().optional().pipe(z.string()) })', says: 'listed as optional' },
      {
        code: "export const tools = [{ name: 't', inputSchema: z.▸toJSONSchema(z.object({ a: z.int().default(1), b: z.int().default(1) })) }];",
        says: "io: 'input'",
      },
      prompt('▸a: z.string().optional().nullable()', V1),
    ],
    accepted: [
      'z.object({ a: z.int().default(1), b: z.preprocess(value => value, z.int().optional()), c: z.int().nullable() })',
      "z.object({ a: z.string().optional().transform(text => text ?? 'a').pipe(z.string()) })",
      prompt("a: z.string().default('a')"),
      prompt("a: z3.string().default('a')", V1),
    ],
  },
  'prompt-argument': {
    reported: [
      prompt('▸a: z3.boolean().optional(), ▸b: z3.array(z3.string()), ▸c: z3.literal(1)', V1),
      {
        code: "server.registerPrompt('p', { argsSchema: fromJsonSchema({ type: 'object', properties: { ▸a: { type: 'number' } } }) }, handler);",
      },
    ],
    accepted: [
      prompt("a: z.enum(['a']), b: z.stringbool(), c: z.int().or(z.string()), d: z.preprocess(Number, z.int())"),
      prompt('a: z3.coerce.number(), b: z3.string().transform(Number)', V1),
    ],
  },
  'output-mismatch': {
    reported: [
      { ...returning('return ▸{ content: [], structuredContent: { a: 1, b: 2 } };'), says: '"b"' },
      returning('const out = { a: 1, b: 2 }; return ▸{ content: [], structuredContent: out };'),
      returning(
        "return ok ? { content: [], structuredContent: { a: 1 } } : ▸text('none');",
        `const text = () => ({ ${TEXT} });`,
      ),
      {
        code: `function count() { return ▸{ ${TEXT}, isError: false }; }
server.registerTool('t', { outputSchema: { a: z3.number() } }, count);`,
        sdk: V1,
      },
    ],
    accepted: [
      returning(`return { ${TEXT}, isError: true };`),
      returning('const out = { a: 1, b: 2 }; delete out.b; return { content: [], structuredContent: out };'),
      returning(`return { ${TEXT}, ...rest };`),
      returning(`const result = { ${TEXT} }; result.structuredContent = { a: 1 }; return result;`),
      returning(`items.map(() => { return { ${TEXT} }; }); return { ${TEXT}, structuredContent };`),
      {
        code: "server.registerTool('t', { outputSchema: z.looseObject({}) }, () => ({ content: [], structuredContent: { b: 1 } }));",
      },
      {
        code: `for (const [name, outputSchema] of [['a', z.object({})], ['b', undefined]])
  server.registerTool(name, { outputSchema }, () => (outputSchema ? { content: [], structuredContent: {} } : { ${TEXT} }));`,
      },
    ],
  },
  'tool-arguments': {
    reported: [
      { code: "server.▸tool('t', 'Text.', { a: z.string() }, {}, handler);", sdk: V1, says: 'every call fails' },
      { code: "server.▸tool('t', 'Text.', { query: 'string' }, handler);", sdk: V1, says: 'zod schema' },
      { code: "server.tool('t', 'Text.', ▸(args, extra) => extra.signal);", sdk: V1 },
      { code: "server.registerPrompt('p', {}, ▸args => args.topic);" },
    ],
    accepted: [
      { code: "server.tool('t', { readOnlyHint: true }, ({ authInfo, signal }) => run(authInfo, signal));", sdk: V1 },
      { code: "server.tool('t', {}, (args, extra) => extra.signal);", sdk: V1 },
      { code: "server.registerTool('t', {}, (_args, _context) => run());" },
      { code: "server.registerTool('t', {}, (first, second) => run(second ?? first));" },
      { code: "server.registerTool('t', {}, context => context.mcpReq.id);" },
    ],
  },
});
