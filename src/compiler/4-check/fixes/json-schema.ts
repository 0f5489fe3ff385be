// Fixes for hand-written JSON Schema, and for the options of a converter.
import { findProperty, isFunction, keyText, literalText, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Code, Traced } from '../source/code.js';
import { valueOf } from '../source/fields.js';
import { addMember, insertAfter, propertyFor, removeMembers, replace, safeFix, stringFor } from './edits.js';
import { constantValue, sole, zodCall } from './zod-calls.js';

/** The object literal that is the finding's own schema, in hand-written JSON Schema. */
export function schemaLiteral(code: Code): ts.ObjectLiteralExpression | undefined {
  const given = code.isWritten && code.value ? constantValue(code, code.value) : undefined;
  // The root may be inside a library's wrapper.
  const isWrapped = given && ts.isCallExpression(given) && code.sites.analysis.program.packageOf(given.expression);
  const value = isWrapped && given.arguments[0] ? constantValue(code, given.arguments[0]) : given;
  return value && ts.isObjectLiteralExpression(value) ? value : undefined;
}

export function keywordValue(code: Code, keyword: string): ts.Expression | undefined {
  const literal = schemaLiteral(code);
  const value = literal && findProperty(literal, keyword);
  return value && unwrap(value);
}

const isSpelledOut = ({ properties }: ts.ObjectLiteralExpression): boolean =>
  properties.every(({ name }) => keyText(name) !== undefined);

export function addType(code: Code, type: string): Traced | undefined {
  const literal = schemaLiteral(code);
  if (!literal || !isSpelledOut(literal) || findProperty(literal, 'type')) return undefined;
  const text = propertyFor(literal, 'type', stringFor(literal, type));
  return safeFix(code, literal, `Add the type "${type}"`, [addMember(literal, text, literal.properties[0])]);
}

/** Moves the flags of all the object's fields at once, since they share one list. */
export function moveRequiredFlags(code: Code): Traced | undefined {
  const { member, isExact } = code.found;
  const fields = isExact ? member?.parent.parent.parent : undefined;
  const owner = fields?.parent.parent;
  if (!fields || !ts.isObjectLiteralExpression(fields) || !owner || !ts.isObjectLiteralExpression(owner))
    return undefined;
  if (findProperty(owner, 'properties') !== fields || !isSpelledOut(owner)) return undefined;
  const flags = fields.properties.flatMap(field => flagOf(field) ?? []);
  const list = findProperty(owner, 'required');
  if (!flags.some(({ flag }) => flag === member) || (list && !ts.isArrayLiteralExpression(list))) return undefined;
  const listed = list?.elements.map(literalText) ?? [];
  const names = flags
    .filter(({ name, isSet }) => isSet && !listed.includes(name))
    .map(({ name }) => stringFor(owner, name));
  const text = names.join(', ');
  const addition = list ? addMember(list, text) : addMember(owner, propertyFor(owner, 'required', `[${text}]`));
  const removals = flags.flatMap(({ flag }) => removeMembers(flag.parent as ts.ObjectLiteralExpression, [flag]));
  return safeFix(code, member!, 'Move "required" to the object', [...removals, ...(text ? [addition] : [])]);
}

function flagOf(field: ts.ObjectLiteralElementLike): { name: string; flag: ts.Node; isSet: boolean } | undefined {
  const [name, schema] = [keyText(field.name), valueOf(field)];
  const value = schema && ts.isObjectLiteralExpression(schema) ? findProperty(schema, 'required') : undefined;
  const isSet = value?.kind === ts.SyntaxKind.TrueKeyword;
  const isFlag = isSet || value?.kind === ts.SyntaxKind.FalseKeyword;
  return isFlag && name !== undefined ? { name, flag: value.parent, isSet } : undefined;
}

/** Sets an option of the project's own converter call, which is then the finding's place. */
export function setConverterOption(code: Code, key: string, value: string): Traced | undefined {
  const call = converterCall(code);
  if (!call) return undefined;
  const isMethod = !code.sites.analysis.program.packageOf(call.expression);
  const options = call.arguments[isMethod ? 0 : 1];
  const last = call.arguments.at(-1);
  const text = stringFor(call, value);
  const fix = (edit: Parameters<typeof safeFix>[3][number]): Traced =>
    safeFix(code, call, `Set ${key} to "${value}"`, [edit]);
  if (!options)
    return fix(
      last ? insertAfter(last, `, { ${key}: ${text} }`) : insertAfter(call.getChildAt(1), `{ ${key}: ${text} }`),
    );
  if (!ts.isObjectLiteralExpression(options) || !isSpelledOut(options)) return fix(undefined);
  const given = findProperty(options, key);
  if (given) return fix(literalText(given) === undefined ? undefined : replace(given, text));
  return fix(addMember(options, `${key}: ${text}`));
}

function converterCall(code: Code): ts.CallExpression | undefined {
  const { program, calls } = code.sites.analysis;
  const isConverter = (call: ts.CallExpression): boolean => {
    const library = program.packageOf(call.expression);
    const name = library?.path.at(-1) ?? zodCall(code, call)?.name;
    return name === 'toJSONSchema' || name === 'zodToJsonSchema' || library?.specifier === 'zod-to-json-schema';
  };
  const site = code.sites.of(code.registration);
  const own = site && code.sites.call(site);
  if (own && isConverter(own)) return own;
  const found = new Set<ts.CallExpression>();
  const pending = new Set<ts.Node>(code.roots.map(root => constantValue(code, root as ts.Expression)));
  for (const root of pending) {
    walkValues(root, node => {
      if (!ts.isCallExpression(node)) return !isFunction(node);
      const helper = calls.soleCalleeOf(node.expression);
      if (helper) pending.add(helper.body!);
      return !(isConverter(node) && found.add(node));
    });
  }
  return sole([...found]);
}
