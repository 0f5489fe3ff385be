// A project's own naming convention, which a rule about names takes as an option.
import * as z from 'zod';
import { isValidUnicodePattern } from './patterns.js';
import { type Finding, quote } from './rule.js';

export const conventionOption = z.strictObject({
  pattern: z
    .string()
    .refine(isValidUnicodePattern, 'Expected a regular expression')
    .optional()
    .describe("A regular expression that each name must match, in place of the providers' own."),
});

export function breaksConvention(name: string, pattern: string, place?: Pick<Finding, 'role' | 'at'>): Finding[] {
  const message = `This name does not match the project's pattern ${quote(pattern)}. Rename it.`;
  return new RegExp(pattern, 'u').test(name) ? [] : [{ ...place, message }];
}
