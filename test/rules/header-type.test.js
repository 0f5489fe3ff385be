import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('header-type', {
  reported: [
    { input: "z.object({ a: z.string().nullable().meta({ 'x-mcp-header': 'A' }) })", says: '.optional()' },
    "z.object({ a: z.any().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ a: z.array(z.string()).meta({ 'x-mcp-header': 'A' }) })",
    { input: "z.object({ a: z.number().meta({ 'x-mcp-header': 'A' }) })", sdk: V1, says: '.int()' },
  ],
  accepted: [
    "z.object({ a: z.boolean().optional().meta({ 'x-mcp-header': 'A' }) })",
    "z.object({ a: z.enum(['a']).meta({ 'x-mcp-header': 'A' }) })",
    { output: "z.object({ a: z.number().meta({ 'x-mcp-header': 'A' }) })" },
  ],
});
