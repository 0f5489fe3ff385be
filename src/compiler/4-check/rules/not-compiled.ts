import { whyNotCompiled } from '../../../model/catalog.js';
import type { Rule } from '../rule.js';

export const notCompiled: Rule = ({ registration }) => {
  const reason = whyNotCompiled(registration);
  if (!reason) return [];
  const state = registration.unreached ? 'Not checked, and left to run time' : 'Left to run time';
  return [{ message: `${state}: ${reason.cause.replace(/\.$/, '')}. ${reason.remedy}` }];
};
