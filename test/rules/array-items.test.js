import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('array-items', {
  reported: [
    { input: '{ a: z3.array(z3.any()) }', sdk: V1 },
    { input: '{ a: z.tuple([z.string()]) }', sdk: V1 },
  ],
  accepted: ['z.object({ a: z.array(z.unknown()) })'],
});
