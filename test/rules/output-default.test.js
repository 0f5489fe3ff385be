import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('output-default', {
  reported: [{ output: 'z.object({ a: z.array(z.object({ b: z.int().default(1) })) })', says: 'field "a.b"' }],
  accepted: ['z.object({ a: z.int().default(1) })', { output: '{ a: z3.number().default(1) }', sdk: V1 }],
});
