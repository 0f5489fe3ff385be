import { testRule } from '../support/rules.js';

testRule('header-default', {
  reported: ["z.object({ a: z.boolean().default(false).meta({ 'x-mcp-header': 'A' }) })"],
  accepted: ["z.object({ a: z.string().default('a') })"],
});
