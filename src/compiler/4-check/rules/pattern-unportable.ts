import { isZodPattern } from '../../../runtime/build-time.js';
import { makePortable } from '../fixes/patterns.js';
import { patternFault, type PatternFault, patternsOf } from '../patterns.js';
import { defineRule, type Finding, quote } from '../rule.js';
import type { SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const REFUSED = 'which some model providers refuse';
const PROBLEMS: Record<PatternFault, string> = {
  invalid: 'is invalid under the `u` flag, with which validators compile it',
  lookaround: `has a lookaround, ${REFUSED}`,
  property: `has a Unicode property class, ${REFUSED}`,
  bracket: `has a bare "[" inside a class, ${REFUSED}`,
};
const RESPELLINGS: Partial<Record<PatternFault, string>> = {
  invalid: 'Remove the escapes that the flag refuses, and escape a "-" beside a class such as \\w.',
  bracket: 'Write "\\[".',
};
const MOVE = {
  zod: 'Check it with .refine() in place of .regex().',
  json: 'List a simpler pattern, and check the rest in the handler.',
};

export const patternUnportable = defineRule({
  name: 'pattern-unportable',
  level: 'warning',
  description: 'An input pattern uses syntax that other regular expression engines refuse.',
  help: 'Model providers compile patterns with engines of their own, and refuse the tool. List a simpler pattern.',
  each: subject =>
    subject.nodes('input').flatMap(at => patternsOf(at.schema).flatMap(source => check(subject, at, source) ?? [])),
});

function check(subject: Subject, at: SchemaNode, source: string): Finding | undefined {
  const fault = patternFault(source);
  if (!fault) return undefined;
  const facts = subject.facts('input');
  const isZod = facts?.library === 'zod3' || facts?.library === 'zod4';
  const isZodsOwn = isZod ? !facts.patterns.some(own => own.source === source) : isZodPattern(at.schema.format, source);
  if (!isZodsOwn) {
    const shown = quote(source.length > 60 ? `${source.slice(0, 59)}…` : source);
    const advice = RESPELLINGS[fault] ?? subject.advise('input', MOVE);
    const message = `The pattern ${shown} ${PROBLEMS[fault]}. ${advice}`;
    return { role: 'input', at, message, trace: code => makePortable(code, source, fault, facts?.library === 'zod3') };
  }
  const check = typeof at.schema.format === 'string' ? `the format ${quote(at.schema.format)}` : 'one of its checks';
  const cure = subject.cure(['compact'], 'input', at, ({ schema }) => schema.pattern === source);
  const hide = 'z.string().refine(text => schema.safeParse(text).success), with this schema inside.';
  const advice =
    at.schema.format === 'email' && fault === 'lookaround' ? `Upgrade zod, or write ${hide}` : `Write ${hide}`;
  const message = `zod lists a pattern for ${check} that ${PROBLEMS[fault]}. ${advice}${cure}`;
  return { role: 'input', at, message, isOfLibrary: isZodPattern(at.schema.format, source) || undefined };
}
