import { testRule } from '../support/rules.js';

testRule('header-duplicate', {
  reported: [
    {
      input:
        "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }), b: z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) }) })",
      says: 'field "b.a"',
    },
  ],
  accepted: [
    {
      input: "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) })",
      output: "z.object({ a: z.string().meta({ 'x-mcp-header': 'A' }) })",
    },
  ],
});
