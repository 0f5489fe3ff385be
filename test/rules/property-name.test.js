import { testRule } from '../support/rules.js';

testRule('property-name', {
  reported: ['z.object({ $top: z.int() })'],
  accepted: ["z.object({ 'a.b-c': z.object({ 'x y': z.int() }) })"],
});
