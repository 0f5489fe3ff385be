import { testRule } from '../support/rules.js';

testRule('root-combinator', {
  reported: ["z.discriminatedUnion('a', [z.object({ a: z.literal(1) }), z.object({ a: z.literal(2) })])"],
  accepted: [{ output: 'z.union([z.object({}), z.string()])' }],
});
