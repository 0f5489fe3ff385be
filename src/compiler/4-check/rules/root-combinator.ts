import { quote, defineRule } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';

export const rootCombinator = defineRule({
  name: 'root-combinator',
  level: 'warning',
  description: 'An input schema has anyOf, oneOf or allOf at its root.',
  help: 'The Anthropic API refuses it. Move the union into a field.',
  each: subject =>
    ['anyOf', 'oneOf', 'allOf']
      .filter(keyword => subject.json('input')?.[keyword] !== undefined)
      .map(keyword => {
        const advice =
          keyword === 'allOf'
            ? {
                zod: 'Join the objects with .extend().',
                json: 'Merge their "properties" and "required" into the root.',
              }
            : {
                zod: 'Move the union into a field of a z.object().',
                json: 'List all fields under "properties", and check in the handler which of them go together.',
              };
        const isAtRoot = ({ schema, pointer }: SchemaNode): boolean => pointer.length === 0 && keyword in schema;
        const cure = subject.cure(['flattenRoot'], 'input', subject.nodes('input')[0]!, isAtRoot);
        const problem = `The input schema has ${quote(keyword)} at its root, which the Anthropic API refuses.`;
        const message = `${problem} ${subject.advise('input', advice)}${cure}`;
        return { role: 'input', at: { pointer: [keyword], fields: [] }, message };
      }),
});
