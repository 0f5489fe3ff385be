import { defineRule } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';

const PROBLEM = 'This is listed as a "$ref", and Copilot Studio filters out tools that have one.';
const ADVICE = {
  zod: 'Give the schema no `id`, and use no recursion.',
  zod3: 'Build the schema anew for each use, and use no recursion.',
  json: 'Write the schema that it refers to in its place.',
};

const isReference = ({ schema }: SchemaNode): boolean => typeof schema.$ref === 'string';

export const schemaRef = defineRule({
  name: 'schema-ref',
  level: 'off',
  description: 'An input schema has a $ref.',
  help: 'Copilot Studio filters such tools out. Build the schema anew for each use.',
  each: subject =>
    subject
      .nodes('input')
      .filter(isReference)
      .map(at => {
        const cure = subject.cure(['inlineRefs'], 'input', at, isReference);
        return { message: `${PROBLEM} ${subject.advise('input', ADVICE)}${cure}`, role: 'input', at };
      }),
});
