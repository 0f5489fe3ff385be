import { convertsNothing, hasNothingToCompile, whyNotCompiled } from '../../../model/catalog.js';
import { defineRule } from '../rule.js';

export const notCompiled = defineRule({
  name: 'not-compiled',
  level: 'info',
  description: 'A schema is left to be converted at run time.',
  help: 'The server works, but gains nothing for this schema. The message gives the cause and the remedy.',
  each: subject => {
    const { registration } = subject;
    const reason = whyNotCompiled(registration);
    if (!reason || hasNothingToCompile(registration)) return [];
    if (registration.presence === 'absent' && registration.unreached) return [];
    const state = !registration.unreached
      ? 'Left to run time'
      : convertsNothing(registration)
        ? 'Not checked'
        : 'Not checked, and left to run time';
    const { cause, remedy } = subject.explain(reason);
    return [{ message: `${state}: ${cause.replace(/\.$/, '')}. ${remedy}` }];
  },
});
