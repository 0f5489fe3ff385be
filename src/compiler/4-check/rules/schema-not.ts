import { optionalLast } from '../fixes/fields.js';
import { defineRule } from '../rule.js';
import { isNever } from '../schema-nodes.js';

export const schemaNot = defineRule({
  name: 'schema-not',
  level: 'warning',
  description: 'An input schema has "not": {}.',
  help: 'Some model providers refuse the keyword. Write .nullable().optional() in that order, and leave out z.never().',
  each: subject =>
    subject
      .nodes('input')
      .filter(({ schema }) => isNever(schema))
      .filter(({ fields }) => !subject.facts('input')?.unsatisfiable.some(({ path }) => path.join() === fields.join()))
      .map(at => {
        const zod =
          at.pointer.at(-2) === 'anyOf'
            ? 'zod writes it for z.undefined() or z.never() in a union, and zod 3 for an .optional() inside another wrapper: call .optional() once, and last.'
            : 'Leave out the z.never() or z.undefined().';
        const cure = subject.cure(['compact'], 'input', at, ({ schema }) => isNever(schema));
        const advice = subject.advise('input', { zod, json: 'Leave out that branch or field.' }) + cure;
        return {
          role: 'input',
          at,
          trace: optionalLast,
          message: `This is listed with "not": {}, which some model providers refuse. ${advice}`,
        };
      }),
});
