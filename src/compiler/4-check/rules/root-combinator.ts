import { quote, type Rule } from '../rule.js';

export const rootCombinator: Rule = subject =>
  ['anyOf', 'oneOf', 'allOf']
    .filter(keyword => subject.json('input')?.[keyword] !== undefined)
    .map(keyword => ({
      role: 'input',
      at: { pointer: [keyword], fields: [] },
      message: `The input schema has ${quote(keyword)} at its root, which the Anthropic API refuses. Move the union into a field of a z.object().`,
    }));
