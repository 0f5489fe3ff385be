// Copies an object literal so that reading one member evaluates none of the others.
import {
  alternativesOf,
  hasNode,
  isFunction,
  isOperator,
  keyText,
  propertyValue,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Copier } from './fragment.js';

const quote = JSON.stringify;
const HANDLER_KEY = /^(handler|execute|callback|run|cb)$/;
const DEFINITION_KEY = /^((input|output|args|params)?Schema|schema|parameters|description)$/;

/** Undefined for a literal whose members depend on how they are declared: accessors, a prototype, or `super`. */
export function copyLiteral(copier: Copier, literal: ts.ObjectLiteralExpression): string | undefined {
  const { properties } = literal;
  const isSpecial = (property: ts.ObjectLiteralElementLike): boolean =>
    ts.isAccessor(property) ||
    (ts.isPropertyAssignment(property) && keyText(property.name) === '__proto__') ||
    (ts.isMethodDeclaration(property) && hasNode(property, ({ kind }) => kind === ts.SyntaxKind.SuperKeyword));
  if (properties.some(isSpecial)) return undefined;
  const parts = properties.map(property => {
    if (ts.isSpreadAssignment(property))
      return `{ spread: ${copier.later(property.expression)}, keys: ${quote(possibleKeys(property.expression))} }`;
    const { name } = property;
    const key = ts.isComputedPropertyName(name) ? `(${copier.print(name.expression)})` : quote(keyText(name));
    const value = propertyValue(property);
    // A handler reaches most of the application, none of which a schema needs.
    const code = isHandler(property)
      ? '() => {}'
      : value
        ? copier.later(value)
        : `{ ${copier.print(property)} }[${key}]`;
    return `{ key: ${key}, value: ${code} }`;
  });
  return `__s.object([${parts.join(',\n')}])`;
}

/** Whether it is the member of a tool's definition that answers calls. */
export function isHandler(member: ts.Node): boolean {
  if (!ts.isObjectLiteralElementLike(member) || !ts.isObjectLiteralExpression(member.parent)) return false;
  const value = propertyValue(member);
  if (!HANDLER_KEY.test(keyText(member.name) ?? '') || !isFunction(value ? unwrap(value) : member)) return false;
  return member.parent.properties.some(({ name }) => DEFINITION_KEY.test(keyText(name) ?? ''));
}

/** The keys that a spread such as `...(flag ? { a } : {})` can add. Undefined where its text does not show them. */
function possibleKeys(expression: ts.Expression): string[] | undefined {
  const node = unwrap(expression);
  if (node.kind === ts.SyntaxKind.NullKeyword || (ts.isIdentifier(node) && node.text === 'undefined')) return [];
  const arms = isOperator(node, ts.SyntaxKind.AmpersandAmpersandToken) ? [node.right] : alternativesOf(node);
  const keys = arms
    ? arms.flatMap(arm => possibleKeys(arm) ?? [undefined])
    : ts.isObjectLiteralExpression(node)
      ? node.properties.map(({ name }) => keyText(name))
      : [undefined];
  return keys.every(key => key !== undefined) ? keys : undefined;
}
