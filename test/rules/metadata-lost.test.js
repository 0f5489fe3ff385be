import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('metadata-lost', {
  reported: [{ input: "{ a: olderZod.string().meta({ 'x-mcp-header': 'A' }) }", sdk: V1, says: 'zod 4.0.0' }],
  accepted: [
    { input: '{ a: olderZod.string() }', sdk: V1 },
    "z.object({ a: z.string().meta({ id: 'A', title: 'A' }).describe('B').optional() })",
  ],
});
