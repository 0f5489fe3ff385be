import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('pattern-flags', {
  reported: [{ input: '{ a: z3.array(z3.string().regex(/^a/m)) }', sdk: V1, says: '"m"' }],
  accepted: ['z.object({ a: z.string().regex(/a/gu), b: z.email() })'],
});
