import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('batch-uncapped', {
  reported: [
    { tool: 'bulkUpdate', input: 'z.object({ rows: z.array(z.object({})).nullable() })' },
    'z.object({ operations: z.array(z.object({})).meta({ maxItems: 5 }) })',
  ],
  accepted: [
    'z.object({ points: z.array(z.object({})) })',
    'z.object({ calls: z.array(z.string()) })',
    { input: '{ calls: z3.array(z3.object({})).max(5).optional() }', sdk: V1 },
  ],
});
