import { readBooleans } from '../fixes/unsafe.js';
import { atFields, defineRule } from '../rule.js';

export const coerceBoolean = defineRule({
  name: 'coerce-boolean',
  level: 'warning',
  description: 'An input uses z.coerce.boolean().',
  help: 'It reads the string "false" as true. Write z.boolean(), or a union of it with z.stringbool().',
  each(subject) {
    const { library, coercedBooleans = [] } = subject.facts('input') ?? {};
    const lenient = library === 'zod4' ? 'z.union([z.boolean(), z.stringbool()])' : 'a z.preprocess() around it';
    const repair = subject.isOnMcpServer
      ? ' z.boolean() does so with "arguments": { "repair": true } in the config.'
      : '';
    const message = `z.coerce.boolean() reads the string "false" as true. Write z.boolean(), or ${lenient} to take strings too.${repair}`;
    // The project's own converter call may be for an output, or for something that no model fills in.
    if (subject.registration.kind === 'conversion') return [];
    return coercedBooleans.map(path => ({
      role: 'input',
      at: atFields(path),
      message,
      trace: code => readBooleans(code, library === 'zod3'),
    }));
  },
});
