import { V1 } from '../support/project.js';
import { testRules } from '../support/rules.js';

testRules({
  'header-default': {
    reported: ["z.object({ ▸a: z.boolean().default(false).meta({ 'x-mcp-header': 'A' }) })"],
    accepted: ["z.object({ a: z.string().default('a') })"],
  },
  'header-duplicate': {
    reported: [
      {
        input:
          "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }), b: z.object({ ▸a: z.string().meta({ 'x-mcp-header': 'A' }) }) })",
        says: 'field "b.a"',
      },
    ],
    accepted: [
      {
        input: "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) })",
        output: "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) })",
      },
    ],
  },
  'header-misspelt': {
    reported: [
      "z.object({ ▸a: z.string().meta({ 'X-MCP-Header': 'A' }) })",
      "z.object({ ▸a: z.string().meta({ xMcpHeader: 'A' }) })",
      "z.object({ ▸a: z.string().meta({ 'mcp-header': 'A' }) })",
    ],
    accepted: ["z.object({ a: z.string().meta({ 'x-header': 'A' }) })"],
  },
  'header-name': {
    reported: [
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': '' }) })",
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': 'A:' }) })",
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': 'Ä' }) })",
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': 'A\\n' }) })",
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': true }) })",
    ],
    accepted: [
      "z.object({ a: z.string().meta({ 'x-mcp-header': \"a!#$%&'*+-.^_`|~1\" }) })",
      "z.object({ 'x-mcp-header': z.string() })",
      "z.object({ a: z.any().default({ 'x-mcp-header': '' }) })",
    ],
  },
  'header-range': {
    reported: [
      "fromJsonSchema({ type: 'object', properties: { ▸a: { type: 'integer', minimum: 0, maximum: 1e18, 'x-mcp-header': 'A' } } })",
    ],
    accepted: [
      "fromJsonSchema({ type: 'object', properties: { a: { type: 'integer', enum: [1, 2], 'x-mcp-header': 'A' } } })",
    ],
  },
  'header-sensitive': {
    reported: [
      "z.object({ ▸password: z.string().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ ▸access_token: z.string().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ ▸a: z.email().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ ▸a: z.string().meta({ 'x-mcp-header': 'Client-Secret' }) })",
    ],
    accepted: [
      "z.object({ partitionKey: z.string().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ maxTokens: z.string().meta({ 'x-mcp-header': 'A' }) })",
      'z.object({ password: z.string() })',
    ],
  },
  'header-type': {
    reported: [
      { input: "z.object({ ▸a: z.string().nullable().meta({ 'x-mcp-header': 'A' }) })", says: '.optional()' },
      "z.object({ ▸a: z.any().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ ▸a: z.array(z.string()).meta({ 'x-mcp-header': 'A' }) })",
      { input: "z.object({ ▸a: z.number().meta({ 'x-mcp-header': 'A' }) })", sdk: V1, says: '.int()' },
      {
        code: "if (process.env.MORE) server.registerTool('t', { inputSchema: { ▸a: z.number().meta({ 'x-mcp-header': 'A' }) } }, handler);",
        severity: 'error',
      },
      {
        input: "z.object({ ▸a: z.number().meta({ 'x-mcp-header': 'A' }), b: process.env.MORE ? z.int() : z.string() })",
        severity: 'error',
      },
      {
        input: "z.object({ ▸a: (process.env.MORE ? z.number() : z.int()).meta({ 'x-mcp-header': 'A' }) })",
        severity: 'warning',
      },
    ],
    accepted: [
      "z.object({ a: z.boolean().optional().meta({ 'x-mcp-header': 'A' }) })",
      "z.object({ a: z.enum(['a']).meta({ 'x-mcp-header': 'A' }) })",
      { output: "z.object({ a: z.number().meta({ 'x-mcp-header': 'A' }) })" },
    ],
  },
  'header-unreachable': {
    reported: [
      "z.object({}).meta({ 'x-mcp-header': 'A' })",
      { input: "z.object({ ▸a: z.string().meta({ id: 'A', 'x-mcp-header': 'A' }) })", says: 'field "a"' },
      "fromJsonSchema({ type: 'object', properties: { a: { type: 'string', ▸contentSchema: { type: 'string', 'x-mcp-header': 'A' } } } })",
    ],
    accepted: ["fromJsonSchema({ type: 'object', properties: { a: { enum: [{ 'x-mcp-header': 'A' }] } } })"],
  },
});
