import { testRule } from '../support/rules.js';

testRule('batch-config', {
  reported: [
    { tool: 'run', input: 'z.object({ calls: z.string() })', says: 'is not an array' },
    {
      code: "export const tools = [{ name: 'run', inputSchema: z.toJSONSchema(z.object({ calls: z.array(z.object({})) })) }];",
      says: 'cannot be enforced',
    },
  ],
  accepted: [{ tool: 'run', input: 'z.object({ calls: z.array(z.object({})).nullish() })' }],
});
