import { testRule } from '../support/rules.js';

testRule('header-name', {
  reported: [
    "z.object({ a: z.string().meta({ 'x-mcp-header': '' }) })",
    "z.object({ a: z.string().meta({ 'x-mcp-header': 'A:' }) })",
    "z.object({ a: z.string().meta({ 'x-mcp-header': 'Ä' }) })",
    "z.object({ a: z.string().meta({ 'x-mcp-header': 'A\\n' }) })",
    "z.object({ a: z.string().meta({ 'x-mcp-header': true }) })",
  ],
  accepted: [
    "z.object({ a: z.string().meta({ 'x-mcp-header': \"a!#$%&'*+-.^_`|~1\" }) })",
    "z.object({ 'x-mcp-header': z.string() })",
    "z.object({ a: z.any().default({ 'x-mcp-header': '' }) })",
  ],
});
