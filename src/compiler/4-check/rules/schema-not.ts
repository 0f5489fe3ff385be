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
        const advice =
          at.pointer.at(-2) === 'anyOf'
            ? `zod 3 writes it for z.undefined() in a union, and for an .optional() inside another wrapper: call .optional() once, and last.${subject.cure('compact')}`
            : 'Leave out the z.never() or z.undefined().';
        return {
          role: 'input',
          at,
          message: `This is listed with "not": {}, which some model providers refuse. ${advice}`,
        };
      }),
});
