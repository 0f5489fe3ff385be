import * as z from 'zod';
import { atFields, defineRule, type Finding } from '../rule.js';
import { alternatives } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const MESSAGE = 'This tool has no description, so a model must choose it by its name alone. Say what it does.';

export const descriptionMissing = defineRule({
  name: 'description-missing',
  level: 'off',
  description: 'A tool, or by option a field, has no description.',
  help: 'A model must then guess from the name. Say what it is for.',
  options: z.strictObject({ fields: z.boolean().default(false).describe('Whether top-level inputs need one too.') }),
  each: (subject, { options }) => [
    ...(subject.knows('description') && subject.registration.listing?.description === undefined
      ? [{ message: MESSAGE, at: { pointer: ['description'], fields: [] } }]
      : []),
    ...(options.fields ? undescribedFields(subject) : []),
  ],
});

function undescribedFields(subject: Subject): Finding[] {
  const advice = subject.advise('input', { zod: 'Add .describe().', json: 'Add a "description".' });
  return subject
    .fields()
    .filter(([, schema]) => ![schema, ...alternatives(subject.json('input')!, schema)].some(form => form?.description))
    .map(([name]) => ({ role: 'input', at: atFields([name]), message: `This field has no description. ${advice}` }));
}
