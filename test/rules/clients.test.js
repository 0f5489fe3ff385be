import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

testRules({
  'array-items': {
    reported: [
      { output: 'z.object({ ▸a: z.tuple([z.string()]) })', says: 'plainKeywords' },
      { output: 'z.object({ ▸a: z.tuple([z.string()], z.int()) })' },

      { input: '{ ▸a: z3.array(z3.any()) }', sdk: V1 },
      { input: '{ ▸a: z.tuple([z.string()]) }', sdk: V1 },
    ],
    accepted: [
      'z.object({ a: z.array(z.unknown()) })',
      { output: 'z.object({ a: z.tuple([z.int()], z.number()) })' },
      { output: '{ a: z.tuple([z.int()]) }', sdk: V1 },
    ],
  },
  'batch-config': {
    reported: [
      {
        tool: 'run',
        input: 'z.object({ ▸calls: z.union([z.array(z.string()), z.string()]) })',
        says: 'cannot be counted',
        severity: 'error',
      },
      {
        tool: 'run',
        input: 'z.object({ ▸calls: z.array(z.int()).or(z.record(z.string(), z.int())) })',
        severity: 'error',
      },
      {
        tool: 'run',
        input: "z.object({ ▸calls: z.array(z.string()).or(z.string().transform(text => text.split(','))) })",
        severity: 'warning',
      },

      { tool: 'run', input: 'z.object({ ▸calls: z.string() })', says: 'is not an array' },
      {
        code: "export const tools = [{ name: 'run', inputSchema: z.▸toJSONSchema(z.object({ calls: z.array(z.object({})) })) }];",
        says: 'cannot be enforced',
      },
    ],
    accepted: [
      { tool: 'run', input: 'z.object({ calls: z.preprocess(value => [value].flat(), z.array(z.string())) })' },
      { tool: 'run', input: "z.object({ calls: z.array(z.string()).or(z.literal('all')) })" },
      { tool: 'run', input: 'z.object({ calls: z.array(z.object({ a: z.int() })).or(z.object({ a: z.int() })) })' },
      { tool: 'run', input: 'z.object({ calls: z.array(z.object({})).nullish() })' },
    ],
  },
  'batch-uncapped': {
    reported: [
      { tool: 'bulk_delete', input: 'z.object({ ▸ids: z.array(z.string()), fields: z.array(z.string()).optional() })' },

      { tool: 'bulkUpdate', input: 'z.object({ ▸rows: z.array(z.object({})).nullable() })' },
      'z.object({ ▸operations: z.array(z.object({})).meta({ maxItems: 5 }) })',
    ],
    accepted: [
      'z.object({ points: z.array(z.object({})) })',
      "z.object({ operations: z.array(z.enum(['read', 'write'])) })",
      {
        code: `const limited = new McpServer({ name: 'a', version: '1' }, { maxToolInputElements: 500 });
limited.registerTool('bulk', { inputSchema: z.object({ ids: z.array(z.int()) }) }, handler);`,
      },
      { input: '{ calls: z3.array(z3.object({})).max(5).optional() }', sdk: V1 },
    ],
  },
  'output-default': {
    reported: [{ output: 'z.object({ a: z.array(z.object({ ▸b: z.int().default(1) })) })', says: 'field "a.b"' }],
    accepted: ['z.object({ a: z.int().default(1) })', { output: '{ a: z3.number().default(1) }', sdk: V1 }],
  },
  'property-name': {
    reported: ['z.object({ ▸$top: z.int() })'],
    accepted: ["z.object({ 'a.b-c': z.object({ 'x y': z.int() }) })"],
  },
  'root-combinator': {
    reported: ["z.discriminatedUnion('a', [z.object({ a: z.literal(1) }), z.object({ a: z.literal(2) })])"],
    accepted: [{ output: 'z.union([z.object({}), z.string()])' }],
  },
  'schema-ref': {
    reported: [
      { code: "const id = z3.string(); server.tool('t', { a: id, ▸b: id }, handler);", sdk: V1, says: 'field "b"' },
    ],
    accepted: ['z.object({ $ref: z.string() })'],
  },
  'tool-name': {
    reported: [
      { tool: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' },
      { tool: 'a b', says: '"a_b"' },
    ],
    accepted: [{ tool: 'A-z_9' }],
  },
  'pattern-unportable': {
    reported: [
      { input: 'z.object({ ▸a: z.url().regex(/^(?!ftp)/) })', says: 'lookaround' },
      { input: 'z.object({ ▸a: z.hostname(), ▸b: z.iso.duration(), c: z.hostname() })', says: '1 more place' },
      { input: '{ ▸a: olderZod.email() }', sdk: V1, says: 'the format "email"' },
    ],
    accepted: [
      'z.object({ a: z.email(), b: z.uuid(), c: z.iso.datetime() })',
      { input: 'z.object({ a: z.hostname(), b: z.iso.duration() })', config: { portable: true } },
    ],
  },
  'enum-duplicate': {
    reported: ["z.object({ ▸a: z.literal(['a', 'a']) })"],
    accepted: ["z.object({ a: z.enum(['a', 'a']) })"],
  },
  'client-refuses': {
    reported: [
      { input: 'z.object({ ▸a: z.url() })', says: 'OpenAI' },
      { input: 'z.object({ ▸a: z.record(z.string(), z.int()) })', says: '"compact"' },
      { input: 'z.object({ ▸a: z.union([z.literal(1), z.literal(2)]) })', says: 'Gemini' },
      { input: "z.object({ ▸a: z.enum(['', 'a']) })", says: 'empty string' },
      { tool: '3d_view', says: 'starts with a digit' },
      { output: '{ a: z.int() }', sdk: V1, says: '"dialect"' },
    ],
    accepted: [
      { output: '{ a: z.literal(1) }' },
      'z.object({ a: z.object({}).catchall(z.int()), b: z.string().refine(text => URL.canParse(text)) })',
    ],
  },
  'hints-conflict': {},
  'tool-annotations': {},
  'description-missing': {
    reported: [
      {
        code: "server.registerTool('a', { description: 'A', inputSchema: { ▸a: z.int(), b: z.int().describe('B').nullable() } }, handler);",
      },
    ],
  },
  'arguments-config': {},
  'tool-reference': {
    reported: [
      {
        code: "server.registerTool('add_note', { inputSchema: { ▸id: z.string().describe('From the list_boxes tool') } }, handler);",
      },
      { code: "server.registerPrompt('p', {}, () => say(▸`Call add_memo with ${text}`));" },
    ],
  },
  'schema-not': { reported: ['z.object({ ▸a: z.never().optional() })'] },
  'description-length': {},
  'schema-size': {},
  'list-size': {
    accepted: [
      {
        code: `const other = new McpServer({ name: 'other', version: '1' });
for (const number of Array(100).keys()) {
  server.registerTool('a' + number, {}, handler);
  other.registerTool('b' + number, {}, handler);
}`,
      },
    ],
  },
  budget: {},
});
