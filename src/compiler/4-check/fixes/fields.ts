// Safe fixes for a field that zod builds.
import { isZodSpecifier } from '../../../adapters/index.js';
import { findProperty, keyText, literalText, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isTypeScript } from '../../../project/paths.js';
import type { Code, Traced } from '../source/code.js';
import {
  addMember,
  appendCall,
  insertAfter,
  insertBefore,
  removeCall,
  removeMembers,
  replace,
  replaceIn,
  safeFix,
} from './edits.js';
import { keywordValue } from './json-schema.js';
import { callsAfter, callsNamed, chainOf, constantValue, isOnlyGivenAs, sole, usesOf, zodCall } from './zod-calls.js';

const TAKES_NO_ARGUMENT = /^(string|number|boolean|int|any|unknown|email|url|uuid|optional|nullable|nullish|positive)$/;

export function callIt(code: Code): Traced | undefined {
  const { value } = code;
  if (!value || !ts.isPropertyAccessExpression(value) || !TAKES_NO_ARGUMENT.test(value.name.text)) return undefined;
  const { program, schemas } = code.sites.analysis;
  const isZods = isZodSpecifier(program.packageOf(value)?.specifier ?? '') || schemas.isSchema(value.expression);
  return isZods ? safeFix(code, value, 'Call it', [insertAfter(value, '()')]) : undefined;
}

export function moveHints(code: Code): Traced | undefined {
  const { found, definition, registration } = code;
  const shape = found.isExact && registration.kind === 'tool' ? found.member?.parent : undefined;
  if (!shape || !ts.isObjectLiteralExpression(shape) || !definition || !ts.isCallExpression(definition))
    return undefined;
  const isHint = (property: ts.ObjectLiteralElementLike): boolean =>
    ts.isPropertyAssignment(property) &&
    (keyText(property.name) === 'title'
      ? literalText(property.initializer) !== undefined
      : /^(readOnly|destructive|idempotent|openWorld)Hint$/.test(keyText(property.name) ?? '') &&
        [ts.SyntaxKind.TrueKeyword, ts.SyntaxKind.FalseKeyword].includes(unwrap(property.initializer).kind));
  const hints = shape.properties.filter(isHint);
  const text = hints.map(hint => hint.getText()).join(', ');
  const fix = (edit: ReturnType<typeof replace>): Traced =>
    safeFix(
      code,
      found.member!,
      'Move it to the annotations',
      hints.length > 0 ? [...removeMembers(shape, hints), edit] : [],
    );
  if (shape === definition.arguments.at(-2)) return fix(insertAfter(shape, `, { ${text} }`));
  const config = definition.arguments.at(-2);
  if (!config || !ts.isObjectLiteralExpression(config) || config.properties.some(ts.isSpreadAssignment))
    return undefined;
  const input = findProperty(config, 'inputSchema');
  if (input !== shape && chainOf(code, input).at(-1)?.call !== shape.parent) return undefined;
  const annotations = findProperty(config, 'annotations');
  if (!annotations) return fix(addMember(config, `annotations: { ${text} }`));
  const isFree =
    ts.isObjectLiteralExpression(annotations) && !hints.some(({ name }) => findProperty(annotations, keyText(name)!));
  return isFree ? fix(addMember(annotations, text)) : undefined;
}

export function typeItems(code: Code): Traced | undefined {
  const isItem = ({ call }: { call: ts.CallExpression }): boolean =>
    callsAfter(code, call)[0]?.name === 'array' || zodCall(code, call.parent)?.name === 'z.array';
  const items = callsNamed(code, 'z.any').filter(isItem);
  const edits = items.map(({ callee }) => replace(callee.name, 'unknown'));
  return items[0] && safeFix(code, items[0].call, 'Write z.unknown()', edits);
}

export function tupleAsArray(code: Code): Traced | undefined {
  const tuple = sole(callsNamed(code, 'z.tuple'));
  const [members, ...rest] = tuple?.call.arguments ?? [];
  if (!tuple || !members || !ts.isArrayLiteralExpression(members) || rest.length > 0) return undefined;
  const [first] = members.elements;
  const mayBeLeftOut = (member: ts.Expression): boolean =>
    chainOf(code, constantValue(code, member)).some(({ name }) =>
      /optional|nullish|default|catch|any|unknown/.test(name),
    );
  const isUniform =
    first && !ts.isSpreadElement(first) && members.elements.every(one => one.getText() === first.getText());
  const isOpen = [tuple.call, ...usesOf(code, tuple.call)].some(use => callsAfter(code, use)[0]?.name === 'rest');
  if (!isUniform || mayBeLeftOut(first) || isOpen) return { cause: tuple.call };
  return safeFix(code, tuple.call, 'Write an array with .length()', [
    replace(tuple.callee.name, 'array'),
    replace(members, first.getText()),
    appendCall(tuple.call, `.length(${members.elements.length})`),
  ]);
}

export function defaultAfterCatch(code: Code): Traced | undefined {
  const caught = sole(callsNamed(code, 'catch'));
  const [given] = caught?.call.arguments ?? [];
  if (!caught || !given) return undefined;
  const value = constantValue(code, given);
  // A function gets the error from `.catch()`, and an object would be copied by `.default()`.
  const isPlain =
    ts.isLiteralExpression(value) ||
    ts.isPrefixUnaryExpression(value) ||
    /^(true|false|null|\[\])$/.test(value.getText());
  return safeFix(
    code,
    caught.call,
    'Add .default()',
    isPlain ? [appendCall(caught.call, `.default(${given.getText()})`)] : [],
  );
}

export function optionalLast(code: Code): Traced | undefined {
  const next = (call: ts.Node): ReturnType<typeof zodCall> =>
    callsAfter(code, call).find(({ name }) => name !== 'describe');
  const optional = sole(
    callsNamed(code, 'optional').filter(({ call }) => /^null(able|ish)$/.test(next(call)?.name ?? '')),
  );
  const wrapper = optional && next(optional.call)!;
  if (!optional || !wrapper) return undefined;
  const swap = [replace(optional.callee.name, 'nullable'), replace(wrapper.callee.name, 'optional')];
  return safeFix(
    code,
    optional.call,
    'Call .optional() last',
    wrapper.name === 'nullable' ? swap : [removeCall(optional.call)],
  );
}

export function describeLast(code: Code): Traced | undefined {
  const chain = chainOf(code, code.value && constantValue(code, code.value));
  const described = chain.find(({ name }) => name === 'describe');
  if (!described || described === chain[0]) return undefined;
  const text = `.describe(${described.call.arguments.map(argument => argument.getText()).join(', ')})`;
  return safeFix(code, described.call, 'Call .describe() last', [
    removeCall(described.call),
    appendCall(chain[0]!.call, text),
  ]);
}

export function optionalForDefault(code: Code): Traced | undefined {
  const filled = sole(callsNamed(code, 'default'));
  if (!filled) return undefined;
  const isOptional = chainOf(code, filled.callee.expression).some(
    ({ name }) => name === 'optional' || name === 'nullish',
  );
  const span = { start: filled.callee.name.getStart(), end: filled.call.end };
  const edit = isOptional ? removeCall(filled.call) : replaceIn(filled.call, span, 'optional()');
  return safeFix(
    code,
    filled.call,
    'Write .optional()',
    isOnlyGivenAs(code, filled.call, 'outputSchema') ? [edit] : [],
  );
}

export function takeString(code: Code, isZod3: boolean): Traced | undefined {
  const type = chainOf(code, code.value && constantValue(code, code.value)).at(-1);
  if (!type || type.call.arguments.length > 0 || !isOnlyGivenAs(code, type.call, 'argsSchema')) return undefined;
  const instead = {
    'z.number': 'coerce.number()',
    'z.int': 'coerce.number().int()',
    'z.boolean': !isZod3 && 'stringbool()',
  }[type.name];
  return instead
    ? safeFix(code, type.call, 'Convert it from a string', [replace(type.call, `${type.zod}.${instead}`)])
    : undefined;
}

export function dropRepeats(code: Code): Traced | undefined {
  const written = keywordValue(code, 'enum');
  const given = written ?? sole(callsNamed(code, 'z.enum', 'z.literal'))?.call.arguments[0];
  if (!given) return undefined;
  const title = 'List each value once';
  const list = constantValue(code, given);
  if (!ts.isArrayLiteralExpression(list)) return { cause: given };
  const texts = list.elements.map(element =>
    ts.isLiteralExpression(element) ? `${element.kind} ${element.text}` : element,
  );
  const repeats = list.elements.filter((_, index) => texts.indexOf(texts[index]!) < index);
  if (repeats.length > 0 && usesOf(code, list).length <= 1)
    return safeFix(code, list, title, removeMembers(list, repeats));
  // An assertion other than `as const` already gives the list its type.
  const isAsserted = ts.isAsExpression(given) && !ts.isConstTypeReference(given.type);
  const inner = isAsserted ? given.expression : given;
  const needsType = !written && !isAsserted && isTypeScript(given.getSourceFile().fileName);
  const type = needsType ? typeOfList(unwrap(given)) : '';
  const edits = [insertBefore(inner, '[...new Set('), insertAfter(inner, `)]${type ? ` as unknown as ${type}` : ''}`)];
  return safeFix(code, given, title, type === undefined ? [] : edits);
}

/** zod takes the handler's types from the list's, which a Set would lose. */
function typeOfList(list: ts.Expression): string | undefined {
  if (ts.isIdentifier(list)) return `typeof ${list.text}`;
  const members = ts.isArrayLiteralExpression(list) ? list.elements : [];
  const types = members.map(member => {
    if (ts.isStringLiteral(member)) return member.getText();
    return ts.isSpreadElement(member) && ts.isIdentifier(member.expression)
      ? `...typeof ${member.expression.text}`
      : undefined;
  });
  return types.length > 0 && types.every(Boolean) ? `[${types.join(', ')}]` : undefined;
}
