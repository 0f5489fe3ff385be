import { testRule } from '../support/rules.js';

testRule('header-misspelt', {
  reported: [
    "z.object({ a: z.string().meta({ 'X-MCP-Header': 'A' }) })",
    "z.object({ a: z.string().meta({ xMcpHeader: 'A' }) })",
    "z.object({ a: z.string().meta({ 'mcp-header': 'A' }) })",
  ],
  accepted: ["z.object({ a: z.string().meta({ 'x-header': 'A' }) })"],
});
