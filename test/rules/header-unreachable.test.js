import { testRule } from '../support/rules.js';

testRule('header-unreachable', {
  reported: [
    "z.object({}).meta({ 'x-mcp-header': 'A' })",
    { input: "z.object({ a: z.string().meta({ id: 'A', 'x-mcp-header': 'A' }) })", says: 'field "a"' },
    "fromJsonSchema({ type: 'object', properties: { a: { type: 'string', contentSchema: { type: 'string', 'x-mcp-header': 'A' } } } })",
  ],
  accepted: ["fromJsonSchema({ type: 'object', properties: { a: { enum: [{ 'x-mcp-header': 'A' }] } } })"],
});
