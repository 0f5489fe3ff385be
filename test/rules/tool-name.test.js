import { testRule } from '../support/rules.js';

testRule('tool-name', {
  reported: [
    { tool: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' },
    { tool: 'a b', says: '"a_b"' },
  ],
  accepted: [{ tool: 'A-z_9' }],
});
