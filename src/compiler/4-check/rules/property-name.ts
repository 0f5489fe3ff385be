import { inlineRef } from '../../../runtime/build-time.js';
import { atFields, quote, type Rule } from '../rule.js';

export const propertyName: Rule = subject => {
  const json = subject.json('input') ?? {};
  return Object.keys(inlineRef(json, json).properties ?? {})
    .filter(name => !/^[\w.-]{1,64}$/.test(name))
    .map(name => {
      const repaired =
        name
          .match(/[\w.-]+/g)
          ?.join('_')
          .slice(0, 64) ?? 'field';
      const message = `The Anthropic API refuses a top-level name outside [A-Za-z0-9_.-]{1,64}. Write ${quote(repaired)}.`;
      return { message, role: 'input', at: atFields([name]) };
    });
};
