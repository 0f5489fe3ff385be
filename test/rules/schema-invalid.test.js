import { testRule } from '../support/rules.js';

testRule('schema-invalid', {
  reported: [{ output: 'z.object({ a: z.string().regex(/\\_/) })' }],
  accepted: ['z.object({ a: z.string().regex(/\\_/) })', { output: 'z.array(z.string())' }],
});
