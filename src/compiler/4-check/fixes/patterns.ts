// Fixes for regular expressions.
import { accessedName, literalText, rewrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { PatternFault } from '../patterns.js';
import type { Code, Traced } from '../source/code.js';
import { appendCall, type Edit, removeCall, replace, replaceIn, safeFix, stringFor } from './edits.js';
import { keywordValue } from './json-schema.js';
import { withoutFlags, withPortableEscapes } from './respell.js';
import { callsAfter, callsNamed, constantValue, sole, usesOf, type ZodCall } from './zod-calls.js';

interface RegexCheck extends ZodCall {
  literal: ts.Node;
  flags: string;
}

/** In zod 3, these are what a refined string still has. */
const OF_EVERY_SCHEMA =
  /^(optional|nullable|nullish|default|describe|array|or|and|refine|superRefine|transform|pipe|brand|readonly|catch|(safeP|p)arse(Async)?)$/;
const CHANGES_TEXT = /^(trim|toLowerCase|toUpperCase)$/;

function regexCheck(code: Code, source: string): RegexCheck | undefined {
  const checks = callsNamed(code, 'regex').flatMap(check => {
    const [given] = check.call.arguments;
    const literal = given && constantValue(code, given);
    if (!literal || !ts.isRegularExpressionLiteral(literal)) return [];
    const end = literal.text.lastIndexOf('/');
    return literal.text.slice(1, end) === source ? [{ ...check, literal, flags: literal.text.slice(end + 1) }] : [];
  });
  return sole(checks);
}

/** Code that takes a regular expression apart would see the new words. */
function respell(code: Code, { literal }: RegexCheck, source: string | undefined, flags: string): Edit | undefined {
  const isPlainUse = (use: ts.Node): boolean => {
    const { parent } = rewrap(use);
    return ts.isCallExpression(parent)
      ? ts.isPropertyAccessExpression(parent.expression)
      : /^(test|exec)$/.test(accessedName(parent) ?? '');
  };
  return source !== undefined && usesOf(code, literal).every(isPlainUse)
    ? replace(literal, `/${source}/${flags}`)
    : undefined;
}

export function spellFlagsOut(code: Code, source: string): Traced | undefined {
  const check = regexCheck(code, source);
  if (!check) return undefined;
  const edit = respell(code, check, withoutFlags(source, check.flags), check.flags.replace(/[ims]/g, ''));
  return safeFix(code, check.literal, 'Spell the flags out', [edit]);
}

export function makePortable(code: Code, source: string, fault: PatternFault, isZod3: boolean): Traced | undefined {
  const respelt = withPortableEscapes(source);
  const written = keywordValue(code, 'pattern');
  if (written && literalText(written) === source)
    return safeFix(code, written, 'Correct the escapes', [
      respelt ? replace(written, stringFor(written, respelt)) : undefined,
    ]);
  const check = regexCheck(code, source);
  if (!check) return undefined;
  if (fault === 'invalid' || fault === 'bracket')
    return safeFix(code, check.literal, 'Correct the escapes', [respell(code, check, respelt, check.flags)]);
  return safeFix(code, check.call, 'Check it with .refine()', asRefinement(code, check, isZod3));
}

function asRefinement(code: Code, { call, callee, flags, literal }: RegexCheck, isZod3: boolean): (Edit | undefined)[] {
  const [given, message, ...others] = call.arguments;
  // With `g` or `y`, `test` remembers where it stopped. zod resets that, and a refinement would not.
  if (/[gy]/.test(flags) || others.length > 0) return [];
  const pattern = given!.getText();
  const parameter = /\bvalue\b/.test(pattern) && given !== literal ? 'text' : 'value';
  // The pattern is no longer listed, so the error has to name it.
  const words = given === literal ? stringFor(call, `Must match ${pattern}`) : `\`Must match \${${pattern}}\``;
  const receiver = ts.isAssertionExpression(given!) ? `(${pattern})` : pattern;
  const refinement = `refine(${parameter} => ${receiver}.test(${parameter}), ${message?.getText() ?? words})`;
  const after = callsAfter(code, call);
  const wrapper = after.findIndex(({ name }) => OF_EVERY_SCHEMA.test(name) && name !== 'describe');
  const checks = after.slice(0, wrapper === -1 ? undefined : wrapper);
  const last = isZod3 ? checks.findLast(({ name }) => name !== 'describe') : undefined;
  if (isZod3 && (checks.some(({ name }) => CHANGES_TEXT.test(name)) || isExtended(code, after.at(-1)?.call ?? call)))
    return [];
  if (last) return [removeCall(call), appendCall(last.call, `.${refinement}`)];
  return [replaceIn(call, { start: callee.name.getStart(), end: call.end }, refinement)];
}

/** Whether other code may go on to call a string's own methods on a schema. */
function isExtended(code: Code, schema: ts.Node): boolean {
  const { parent } = rewrap(schema);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return true;
  return usesOf(code, schema).some(use => {
    const after = callsAfter(code, use);
    const next = after.find(({ name }) => name !== 'describe');
    return next ? !OF_EVERY_SCHEMA.test(next.name) : isExtended(code, after.at(-1)?.call ?? use);
  });
}
