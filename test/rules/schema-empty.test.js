import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('schema-empty', {
  reported: [
    { input: 'z.object({ a: z.string() }).transform(a => a)', sdk: V1 },
    { input: 'z.object({ a: z.string() }).and(z.object({}))', sdk: V1 },
    { input: 'z.preprocess(a => a, z.object({ a: z.string() }))', sdk: V1 },
    { output: 'z.array(z.string())', sdk: V1 },
  ],
  accepted: [
    { input: '{}', sdk: V1 },
    { input: 'z.object({ a: z.string() }).refine(() => true)', sdk: V1 },
  ],
});
