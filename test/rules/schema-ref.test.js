import { V1 } from '../support/project.js';
import { testRule } from '../support/rules.js';

testRule('schema-ref', {
  reported: [
    { code: "const id = z3.string(); server.tool('t', { a: id, b: id }, handler);", sdk: V1, says: 'field "b"' },
  ],
  accepted: ['z.object({ $ref: z.string() })'],
});
