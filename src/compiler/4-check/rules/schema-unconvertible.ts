import type { Registration } from '../../../model/catalog.js';
import { atFields, type Rule } from '../rule.js';

const ADVICE: [cause: RegExp, advice: string][] = [
  [/^Date /, 'Write z.iso.datetime(), and build the Date in the handler or in a transform.'],
  [/BigInt/i, 'Write z.int(), or a string for larger values.'],
  [/^Transforms? /, 'Describe the finished value, and transform it in the handler.'],
  [/^Custom /, 'Write a plain type with .refine().'],
  [/zod 3|Zod v3/, 'Build it with zod 4.2 or later.'],
  [/^Mixed Zod/, 'Import every field from one version of zod.'],
  [/must describe objects/, 'Make the value a field of a z.object().'],
];

const OUTCOMES: Record<Registration['kind'], string> = {
  tool: 'The server will fail to register it, or to list any of its tools.',
  prompt: 'The server will fail to list any of its prompts.',
  elicitation: 'The elicitation will fail.',
  conversion: 'The call will throw.',
};

export const schemaUnconvertible: Rule = ({ registration }) =>
  registration.schemas.flatMap(({ failure, role }) => {
    if (!failure) return [];
    const advice = ADVICE.find(([cause]) => cause.test(failure.message))?.[1] ?? 'Use only types that JSON can hold.';
    const message = `The ${role} schema cannot be converted: ${failure.message.replace(/\.$/, '')}. ${OUTCOMES[registration.kind]} ${advice}`;
    return [{ message, role, at: atFields(failure.path) }];
  });
