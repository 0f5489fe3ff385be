import { defineRule } from '../rule.js';

const MESSAGE =
  'This is listed as a "$ref", and Copilot Studio filters out tools that have one. Build the schema anew for each ' +
  'use, with no `id` and no recursion.';

export const schemaRef = defineRule({
  name: 'schema-ref',
  level: 'off',
  description: 'An input schema has a $ref.',
  help: 'Copilot Studio filters such tools out. Build the schema anew for each use.',
  each: subject =>
    subject
      .nodes('input')
      .filter(({ schema }) => typeof schema.$ref === 'string')
      .map(node => ({ message: MESSAGE + subject.cure('inlineRefs'), role: 'input', at: node })),
});
