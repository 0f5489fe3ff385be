import { quote, defineRule } from '../rule.js';

export const rootCombinator = defineRule({
  name: 'root-combinator',
  level: 'warning',
  description: 'An input schema has anyOf, oneOf or allOf at its root.',
  help: 'The Anthropic API refuses it. Move the union into a field.',
  each: subject =>
    ['anyOf', 'oneOf', 'allOf']
      .filter(keyword => subject.json('input')?.[keyword] !== undefined)
      .map(keyword => ({
        role: 'input',
        at: { pointer: [keyword], fields: [] },
        message: `The input schema has ${quote(keyword)} at its root, which the Anthropic API refuses. Move the union into a field of a z.object().${subject.cure('flattenRoot')}`,
      })),
});
