import { isValidUnicodePattern, patternsOf } from '../patterns.js';
import { defineRule, quote } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';

const HELP = 'Write a simpler pattern, and check the rest with .refine().';
const GENERATED = 'The converter writes it for a check such as .startsWith() or .emoji(): use .regex() or .refine().';
/** An escape, a whole class, or the opening of a lookaround. */
const TOKEN = /\\[^]|\[(?:\\[^]|[^\]\\])*\]|\(\?<?[=!]/g;

export const patternUnportable = defineRule({
  name: 'pattern-unportable',
  level: 'warning',
  description: 'An input pattern uses syntax that other regular expression engines refuse.',
  help: `Model providers compile patterns with engines of their own, and refuse the tool. ${HELP}`,
  each: subject =>
    subject.nodes('input').flatMap(at =>
      patternsOf(at.schema).flatMap(source => {
        const [problem, fix] = faultOf(source) ?? [];
        if (!problem) return [];
        const facts = subject.facts('input');
        const isWritten = facts?.patterns.some(own => own.source === source);
        if (!isWritten && isOfFormat(at)) return [];
        const advice = isWritten || facts?.library !== 'zod3' ? fix : GENERATED;
        const shown = quote(source.length > 60 ? `${source.slice(0, 59)}…` : source);
        return [{ role: 'input' as const, at, message: `The pattern ${shown} ${problem}. ${advice}` }];
      }),
    ),
});

function faultOf(source: string): [problem: string, fix: string] | undefined {
  const refused = 'which some model providers refuse';
  if (!isValidUnicodePattern(source))
    return [
      'is invalid under the `u` flag, with which validators compile it',
      'Add the flag, and remove the escapes that it refuses.',
    ];
  for (const token of source.match(TOKEN) ?? []) {
    const escapes: string[] = token.match(/\\[^]/g) ?? [];
    if (token.startsWith('(')) return [`has a lookaround, ${refused}`, HELP];
    if (escapes.some(escape => /p/i.test(escape))) return [`has a Unicode property class, ${refused}`, HELP];
    if (token.startsWith('[') && token.slice(1).replace(/\\[^]/g, '').includes('['))
      return [`has a bare "[" inside a class, ${refused}`, 'Write "\\[".'];
  }
  return undefined;
}

/** zod lists its own pattern beside a format such as `email`, or in an `allOf` where there are several. */
function isOfFormat({ schema, pointer }: SchemaNode): boolean {
  return 'format' in schema || pointer.at(-2) === 'allOf';
}
