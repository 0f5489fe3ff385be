import { whyNotCompiled } from '../../../model/catalog.js';
import type { Rule } from '../rule.js';

export const notCompiled: Rule = subject => {
  const { registration } = subject;
  const reason = whyNotCompiled(registration);
  if (!reason) return [];
  const state = registration.unreached ? 'Not checked, and left to run time' : 'Left to run time';
  const { cause, remedy } = subject.explain(reason);
  return [{ message: `${state}: ${cause.replace(/\.$/, '')}. ${remedy}` }];
};
