import { atFields, defineRule } from '../rule.js';
import { alternatives, isNever, isTyped } from '../schema-nodes.js';

const HELP = 'Give it a type, or a union of the types that it takes.';

export const fieldUntyped = defineRule({
  name: 'field-untyped',
  level: 'warning',
  description: 'A top-level input has no type.',
  help: `Models then send an object or a number as a string. ${HELP}`,
  each: subject =>
    subject
      .fields()
      .filter(([, schema]) => {
        const forms = alternatives(subject.json('input')!, schema);
        const values = forms.filter(form => form.type !== 'null' && !isNever(form));
        return values.length > 0 && !values.some(isTyped);
      })
      .map(([name]) => ({
        role: 'input',
        at: atFields([name]),
        message: `This is listed with no type, so models often send an object or a number as a string. ${HELP}`,
      })),
});
