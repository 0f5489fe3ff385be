import { conventionOption, breaksConvention } from '../conventions.js';
import { atFields, quote, defineRule } from '../rule.js';

export const propertyName = defineRule({
  name: 'property-name',
  level: 'warning',
  description: 'A top-level input has a name that the Anthropic API refuses.',
  help: 'Use at most 64 letters, digits, underscores, dots and hyphens.',
  options: conventionOption,
  each: (subject, { options: { pattern } }) => {
    if (pattern !== undefined)
      return subject
        .fields()
        .flatMap(([name]) => breaksConvention(name, pattern, { role: 'input', at: atFields([name]) }));
    return subject
      .fields()
      .filter(([name]) => !/^[\w.-]{1,64}$/.test(name))
      .map(([name]) => {
        const repaired =
          name
            .match(/[\w.-]+/g)
            ?.join('_')
            .slice(0, 64) ?? 'field';
        const message = `The Anthropic API refuses a top-level name outside [A-Za-z0-9_.-]{1,64}. Write ${quote(repaired)}.`;
        return { message, role: 'input', at: atFields([name]) };
      });
  },
});
