import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('schema-unconvertible', {
  reported: [
    { input: 'z.object({ a: z.array(z.object({ b: z.bigint() })) })', says: 'field "a.b"' },
    'z.object({ a: z.custom() })',
    'z.string()',
    'z3.object({})',
    { output: 'z.object({ a: z.string().transform(Number) })' },
    { input: '{ a: z.string(), b: z3.string() }', sdk: V1 },
    { code: "server.registerPrompt('p', { argsSchema: z.object({ a: z.date() }) }, handler);" },
    { code: 'z.toJSONSchema(z.date());' },
  ],
  accepted: ['z.object({ a: z.string().transform(Number) })', { input: '{ a: z3.date() }', sdk: V1 }],
});
