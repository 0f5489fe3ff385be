import { narrowHeaderType } from '../fixes/unsafe.js';
import { checkHeaders, DROPPED, isReachable } from '../headers.js';
import { quote, defineRule } from '../rule.js';

const ALLOWED: unknown[] = ['string', 'integer', 'boolean'];

export const headerType = defineRule({
  name: 'header-type',
  level: 'error',
  description: 'A field with x-mcp-header is not a string, an integer or a boolean.',
  help: 'Streamable HTTP clients drop the tool. Change the type, or move the annotation.',
  each: subject =>
    checkHeaders(
      subject,
      node => {
        const { type, anyOf } = node.schema;
        if (!isReachable(node) || ALLOWED.includes(type)) return undefined;
        const found = type === undefined ? 'no single type' : `the type ${quote(type)}`;
        return `x-mcp-header needs a string, an integer or a boolean, but this has ${found}. ${DROPPED} ${subject.advise('input', advice(type, anyOf))}`;
      },
      narrowHeaderType,
    ),
});

function advice(type: unknown, anyOf: unknown): { zod: string; json: string } {
  if (type === 'number') return { zod: 'Add .int(), or make it a string.', json: 'Write "integer" or "string".' };
  if (quote([type, anyOf]).includes('"null"'))
    return { zod: 'Write .optional() in place of .nullable().', json: 'Drop "null", and do not require the field.' };
  const move = 'Move the annotation to a field of one of those types.';
  return { zod: move, json: move };
}
