import { dropRepeats } from '../fixes/fields.js';
import { defineRule, quote } from '../rule.js';

export const enumDuplicate = defineRule({
  name: 'enum-duplicate',
  level: 'warning',
  description: 'An enum repeats a value.',
  help: "VS Code's validator then refuses the whole request. List each value once.",
  each: subject =>
    subject.nodes('input').flatMap(at => {
      const seen = new Set<string>();
      const values = Array.isArray(at.schema.enum) ? at.schema.enum.map(quote) : [];
      const repeated = new Set(values.filter(value => seen.has(value) || !seen.add(value)));
      if (repeated.size === 0) return [];
      const problem = `This enum repeats ${[...repeated].join(', ')}, so VS Code refuses every request that offers the tool.`;
      return [
        {
          role: 'input',
          at,
          message: `${problem} List each value once, as [...new Set(values)] does.`,
          trace: dropRepeats,
        },
      ];
    }),
});
