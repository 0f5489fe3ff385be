import type { Rule } from '../rule.js';

const MESSAGE =
  'This is listed as a "$ref", and Copilot Studio filters out tools that have one. Build the schema anew for each ' +
  'use, with no `id` and no recursion.';

export const schemaRef: Rule = subject =>
  subject
    .nodes('input')
    .filter(({ schema }) => typeof schema.$ref === 'string')
    .map(node => ({ message: MESSAGE, role: 'input', at: node }));
