import { testRule } from '../support/rules.js';

testRule('header-sensitive', {
  reported: [
    "z.object({ password: z.string().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ access_token: z.string().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ a: z.email().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ a: z.string().meta({ 'x-mcp-header': 'Client-Secret' }) })",
  ],
  accepted: [
    "z.object({ partitionKey: z.string().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ maxTokens: z.string().meta({ 'x-mcp-header': 'A' }) })",
    'z.object({ password: z.string() })',
  ],
});
