import { testRule } from '../support/rules.js';

testRule('not-compiled', {
  reported: [
    { input: 'unknownSchema', says: '--entry' },
    { code: 'z.toJSONSchema(z.object({}), { override() {} });', says: 'options hold a function' },
  ],
  accepted: ["fromJsonSchema({ type: 'object' })"],
});
