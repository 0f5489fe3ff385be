import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

const REFUSED = [
  "'done'",
  "{ content: 'done' }",
  "{ content: ['done'] }",
  "{ content: [{ text: 'done' }] }",
  "{ content: [{ type: 'text', text: { a: 1 } }] }",
  "{ content: [{ type: 'text', value: 'done' }] }",
  "{ content: [{ type: 'image', data: 'AA==' }] }",
  "{ content: [{ type: 'image', mimeType: 'image/png', data: 'data:image/png;base64,' + bytes }] }",
  "{ content: [{ type: 'resource', uri: 'a:b' }] }",
];
const PASSED = [
  '{}',
  '{ structuredContent: { a: 1 } }',
  "{ content: [{ type: 'text', text: 'data:' }, { type: 'resource_link', uri: 'a:b', name: 'a' }] }",
  "{ content: [{ type: 'image', mimeType: 'image/png', data: `${bytes}` }] }",
  "{ content: [{ type: 'json', ...{ type: 'text', text: '' } }] }",
];

test('the SDK agrees with the cases of result-invalid', () => {
  // oxlint-disable-next-line no-implied-eval
  const passes = code => CallToolResultSchema.safeParse(new Function('bytes', `return ${code}`)('AA==')).success;
  expect([REFUSED.filter(passes), PASSED.filter(passes)]).toEqual([[], PASSED]);
});

const returning = (result, config = '') =>
  `server.registerTool('t', { ${config} }, async args => { return ${result}; });`;
const typed = (result, says) => ({ code: returning(result, 'outputSchema: { total: z.int() }'), says });
const lowLevel = body => `import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
const low = new Server({ name: 'low', version: '1' });
const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
const tools = [{ name: 'low', inputSchema: { type: 'object' }, outputSchema }];
low.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
low.setRequestHandler(CallToolRequestSchema, async ({ params: { name } }) => { ${body} });`;

testRules({
  'result-invalid': {
    reported: [
      ...REFUSED.map(result => ({ code: returning(`▸${result}`) })),
      { code: returning('▸{ total: 3 }'), says: 'empty answer' },
      {
        code: `function run(args) { if (args) return { content: [] }; return ▸'no'; }\n${returning('await run(args)')}`,
      },
      { code: lowLevel("switch (name) { case 'low': return ▸{ total: 1 }; default: return 'unknown'; }"), sdk: V1 },
    ],
    accepted: [
      ...PASSED.map(result => ({ code: returning(result) })),
      { code: "server.registerTool('t', {}, () => { const result = { total: 1 }; finish(result); return result; });" },
      { code: "const add = run => server.registerTool('t', {}, async () => format(await run()));\nadd(() => 'done');" },
    ],
  },
  'output-mismatch': {
    reported: [
      typed("▸{ isError: true, content: [], structuredContent: { reason: 'no' } }", 'the real error is lost'),
      typed('▸{ content: [], structuredContent: args ? { total: 1 } : undefined }', 'may be undefined'),
      typed('▸{ content: [], structuredContent: [1] }', 'array'),
      typed('▸{ content: [], structuredContent: {} }', 'lacks "total"'),
      typed("▸{ content: [], structuredContent: { total: '1' } }", 'another type'),
      { code: lowLevel("if (name === 'low') return ▸{ content: blocks }; return { content: none };"), sdk: V1 },
    ],
    accepted: [
      typed('{ isError: true, content: [], structuredContent: { total: 0 } }'),
      typed('{ isError: !args, content: [], structuredContent: args ? { total: 1 } : undefined }'),
      typed('{ content: [], structuredContent: { ...args } }'),
      { code: returning('{ content: [], structuredContent: [1] }', 'outputSchema: z.array(z.int())') },
    ],
  },
  'resource-uri': {
    reported: [
      {
        code: "server.▸registerResource('a', new ResourceTemplate('n://all{?a,b}', {}), {}, handler);",
        says: '"n://all"',
      },
      {
        code: "server.▸resource('a', new ResourceTemplate('n://{a}/{b?}', {}), handler);",
        sdk: V1,
        says: 'Remove the "?"',
      },
    ],
  },
  'tool-arguments': {
    accepted: [{ code: "server.registerResource('a', 'n://a', {}, uri => read(uri.href));" }],
  },
  'register-late': {
    reported: [
      {
        code: `const add = on => on.▸registerPrompt('p', {}, handler);
async function main() { await server.connect(transport); add(server); }
main();`,
        severity: 'error',
      },
    ],
    accepted: [
      {
        code: "server.registerTool('a', {}, handler);\nawait server.connect(t);\nserver.registerTool('b', {}, handler);",
      },
      {
        code: "async function main() { await ready; await server.connect(t); }\nmain();\nserver.registerTool('a', {}, handler);",
      },
      {
        code: `const open = new McpServer({ name: 'a', version: '1' }, { capabilities: { tools: {} } });
await open.connect(t);
open.registerTool('a', {}, handler);`,
      },
    ],
  },
  'default-in-partial': {
    reported: [
      {
        input: 'z.object({ a: z.object({ b: z.int().default(1), c: z.int().default(1) }).▸partial() })',
        says: '"a.b", "a.c"',
      },
    ],
    accepted: [
      'z.object({ a: z.int() }).partial().extend({ b: z.int().default(1).optional() })',
      'z.object({ a: z.int(), b: z.int().default(1).optional() }).partial({ a: true })',
      { tool: 'search_notes', input: 'z.object({ limit: z.int().default(1) }).partial()' },
      { input: 'z3.object({ a: z3.number().default(1) }).partial()', sdk: V1 },
    ],
  },
  'tool-duplicate': {
    reported: [
      { code: "for (const name of ['get', 'put', ▸'get']) server.registerTool(name, {}, handler);" },
      {
        code: "const a = { name: ▸'a' }, b = { name: 'b' }, some = [a, b];\n[...some, a].forEach(tool => server.registerTool(tool.name, {}, handler));",
      },
    ],
    accepted: [
      { code: "for (const name of new Set(['get', 'get'])) server.registerTool(name, {}, handler);" },
      { code: "for (const name of ['a', 'a'].filter((_, at) => at)) server.registerTool(name, {}, handler);" },
      { code: "const all = ['a', 'a'];\nall.pop();\nfor (const name of all) server.registerTool(name, {}, handler);" },
    ],
  },
  'schema-unconvertible': {
    reported: [
      { input: '{ a: ▸z3.iso.date() }', sdk: V1, says: 'z.string().date()' },
      { input: "{ a: ▸z3.string().meta({ title: 'A' }) }", sdk: V1, says: '.describe()' },
      { input: 'z.object({ a: ▸z.string().ip() })', says: 'z.ipv4()' },
    ],
  },
  'required-mismatch': {
    reported: [{ input: 'z.object({ ▸a: z.int().catch(1) })', says: '.default(value)' }],
    accepted: [
      {
        input: 'z.union([z.object({ a: z.int() }), z.object({ b: z.int() })])',
        config: { portable: { flattenRoot: true } },
      },
    ],
  },
});
