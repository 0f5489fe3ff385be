// Fixes that change which calls a server accepts, what its handler gets, or what clients must send.
import type { Range } from '../../../model/location.js';
import { contains, keyText, literalText } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isShapeAccess } from '../evidence/sites.js';
import type { Code, Traced } from '../source/code.js';
import { valueOf } from '../source/fields.js';
import {
  addMember,
  appendCall,
  insertAfter,
  propertyFor,
  removeCall,
  removeMembers,
  replace,
  replaceIn,
  stringFor,
  unsafeFix,
} from './edits.js';
import { keywordValue, schemaLiteral } from './json-schema.js';
import { callsAfter, callsNamed, sole } from './zod-calls.js';

type Property = ts.ObjectLiteralElementLike & { parent: ts.ObjectLiteralExpression };

/** A keyword of the field, in its JSON Schema or in its `.meta()`. */
function keywordOf(code: Code, keyword: string): Property | undefined {
  const literals = [schemaLiteral(code), ...callsNamed(code, 'meta').map(({ call }) => call.arguments[0])];
  const properties = literals.flatMap(one => (one && ts.isObjectLiteralExpression(one) ? [...one.properties] : []));
  return sole(properties.filter(({ name }) => keyText(name) === keyword)) as Property | undefined;
}

export function setKeyword(code: Code, keyword: string, value: string): Traced | undefined {
  const property = keywordOf(code, keyword);
  const given = property && valueOf(property);
  if (!given || literalText(given) === undefined) return undefined;
  return unsafeFix(code, given, `Write "${value}"`, [replace(given, stringFor(given, value))]);
}

export function renameKeyword(code: Code, keyword: string, name: string): Traced | undefined {
  const key = keywordOf(code, keyword)?.name;
  return key && unsafeFix(code, key, `Write "${name}"`, [replace(key, stringFor(key, name))]);
}

export function removeKeyword(code: Code, keyword: string): Traced | undefined {
  const property = keywordOf(code, keyword);
  if (!property) return undefined;
  const { parent: literal } = property;
  const isAllOfMeta = literal.properties.length === 1 && !code.isWritten;
  const edits = isAllOfMeta ? [removeCall(literal.parent as ts.CallExpression)] : removeMembers(literal, [property]);
  return unsafeFix(code, property, `Remove "${keyword}"`, edits);
}

export function removeDefault(code: Code): Traced | undefined {
  const filled = sole(callsNamed(code, 'default'));
  return filled
    ? unsafeFix(code, filled.call, 'Remove the default', [removeCall(filled.call)])
    : removeKeyword(code, 'default');
}

export function narrowHeaderType(code: Code): Traced | undefined {
  if (literalText(keywordValue(code, 'type')) === 'number') return setKeyword(code, 'type', 'integer');
  const nullable = sole(callsNamed(code, 'nullable', 'nullish'));
  if (nullable) return unsafeFix(code, nullable.call, 'Write .optional()', [replace(nullable.callee.name, 'optional')]);
  const number = sole(callsNamed(code, 'z.number', 'z.coerce.number'));
  return number && unsafeFix(code, number.call, 'Add .int()', [appendCall(number.call, '.int()')]);
}

export function addSafeBounds(code: Code): Traced | undefined {
  const literal = schemaLiteral(code);
  if (!literal) return undefined;
  const bounds = [
    ['minimum', 'exclusiveMinimum', 'Number.MIN_SAFE_INTEGER'],
    ['maximum', 'exclusiveMaximum', 'Number.MAX_SAFE_INTEGER'],
  ] as const;
  const missing = bounds.filter(([bound, exclusive]) => !keywordOf(code, bound) && !keywordOf(code, exclusive));
  const text = missing.map(([bound, , value]) => propertyFor(literal, bound, value)).join(', ');
  return unsafeFix(code, literal, 'Add safe bounds', text ? [addMember(literal, text)] : []);
}

export function renameTool(code: Code, name: string): Traced | undefined {
  const { definition, sites, registration } = code;
  const member = definition && ts.isCallExpression(definition) ? definition.arguments[0] : code.member('name');
  const given = member && valueOf(member);
  const literal = given && sole(sites.literals(given).get(registration.name) ?? []);
  // A low-level server also looks for the name in its own call handler.
  const edit = literal && (registration.sdk || registration.framework) && replace(literal, stringFor(literal, name));
  return edit ? { fix: unsafeFix(code, literal, `Rename it to "${name}"`, [edit]).fix } : undefined;
}

export function readBooleans(code: Code, isZod3: boolean): Traced | undefined {
  const coerced = sole(callsNamed(code, 'z.coerce.boolean'));
  if (!coerced || coerced.call.arguments.length > 0) return undefined;
  const z = coerced.zod!;
  const text = isZod3 ? `${z}.boolean()` : `${z}.union([${z}.boolean(), ${z}.stringbool()])`;
  return unsafeFix(code, coerced.call, 'Read "false" as false', [replace(coerced.call, text)]);
}

export function dateAsString(code: Code): Traced | undefined {
  const date = sole(callsNamed(code, 'z.date', 'z.coerce.date'));
  if (!date) return undefined;
  const after = callsAfter(code, date.call);
  const bounds = after.slice(
    0,
    Math.max(
      0,
      [...after, date].findIndex(({ name }) => name !== 'min' && name !== 'max'),
    ),
  );
  const z = date.zod!;
  return unsafeFix(code, date.call, 'Take the date as a string', [
    replace(date.callee, `${z}.string().pipe(${z}.coerce.date`),
    insertAfter(bounds.at(-1)?.call ?? date.call, ')'),
  ]);
}

export function passWholeSchema(code: Code, at: Range): Traced | undefined {
  const use = ts.findAncestor(code.sites.nodeAt(at), node => (ts.isStatement(node) ? 'quit' : isShapeAccess(node)));
  if (!use || !isShapeAccess(use) || !ts.isPropertyAssignment(use.parent)) return undefined;
  return unsafeFix(code, use, 'Pass the schema itself', [
    replaceIn(use, { start: use.expression.end, end: use.end }, ''),
  ]);
}

export function capBatch(code: Code, limit: number): Traced | undefined {
  const arrays = callsNamed(code, 'z.array', 'array');
  const outermost = sole(
    arrays.filter(inner => !arrays.some(outer => outer !== inner && contains(outer.call, inner.call))),
  );
  return (
    outermost && unsafeFix(code, outermost.call, `Add .max(${limit})`, [appendCall(outermost.call, `.max(${limit})`)])
  );
}
