// The grammar's literals, operators and property reads. None of them can run code of the user's, or throw.
import {
  alternativesOf,
  excerpt,
  isAccess,
  isAssignment,
  isOperator,
  keyText,
  propertyValue,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { PRIMITIVE_PROPERTIES } from '../zod-api.js';
import { resultOf } from './calls.js';
import type { Grammar } from './index.js';
import {
  bailOut,
  computedFrom,
  either,
  isPrimitive,
  isText,
  listOf,
  membersOf,
  OTHER,
  type RecordValue,
  SCHEMA,
  type Scope,
  STRING,
  UNDEFINED,
  UNKNOWN,
  unsupported,
  type Value,
} from './value.js';

const { SyntaxKind } = ts;
const KEYWORDS = new Set([SyntaxKind.TrueKeyword, SyntaxKind.FalseKeyword, SyntaxKind.NullKeyword]);
const NUMERIC_CONSTANTS = new Set(
  `Math.E Math.PI Number.EPSILON Number.MAX_SAFE_INTEGER Number.MAX_VALUE Number.MIN_SAFE_INTEGER Number.MIN_VALUE
   Number.NEGATIVE_INFINITY Number.POSITIVE_INFINITY`.split(/\s+/),
);

export function literalValue(node: ts.Expression): Value | undefined {
  if (ts.isStringLiteralLike(node)) return { kind: 'primitive', type: 'string', text: node.text };
  if (ts.isRegularExpressionLiteral(node)) return regexValue(node, node.text.slice(node.text.lastIndexOf('/') + 1));
  return ts.isLiteralExpression(node) || KEYWORDS.has(node.kind) ? OTHER : undefined;
}

export function regexValue(node: ts.Node, flags: string): Value {
  const isStateful = flags.includes('g') || flags.includes('y');
  return isStateful ? bailOut({ code: 'stateful-regex', text: excerpt(node) }) : { kind: 'regex' };
}

export function operatorValue(grammar: Grammar, node: ts.Expression, scope: Scope): Value {
  const valueOf = (operand: ts.Expression): Value => grammar.valueOf(operand, scope);
  const alternatives = alternativesOf(node)?.map(valueOf);
  if (alternatives) {
    if (ts.isConditionalExpression(node)) valueOf(node.condition);
    const fallsBack = isOperator(node, SyntaxKind.QuestionQuestionToken, SyntaxKind.BarBarToken);
    return either(node, fallsBack && alternatives[0] === UNDEFINED ? alternatives.slice(1) : alternatives);
  }
  if (ts.isTemplateExpression(node))
    return primitiveFrom(
      node,
      node.templateSpans.map(span => valueOf(span.expression)),
      STRING,
      scope,
    );
  if (ts.isPrefixUnaryExpression(node)) {
    const { operator, operand } = node;
    if (operator === SyntaxKind.PlusPlusToken || operator === SyntaxKind.MinusMinusToken) unsupported(node);
    return primitiveFrom(node, [valueOf(operand)], OTHER, scope);
  }
  const isTotal = !isOperator(node, SyntaxKind.CommaToken, SyntaxKind.InKeyword, SyntaxKind.InstanceOfKeyword);
  if (!isTotal || isAssignment(node) || !ts.isBinaryExpression(node)) return unsupported(node);
  const binary: ts.BinaryExpression = node;
  const operands = [valueOf(binary.left), valueOf(binary.right)];
  const joinsText = binary.operatorToken.kind === SyntaxKind.PlusToken && operands.some(isText);
  return primitiveFrom(node, operands, joinsText ? STRING : OTHER, scope);
}

/** Converting an object would run its methods. That is no matter where it happens only once. */
export function primitiveFrom(node: ts.Node, operands: Value[], result: Value, scope: Scope): Value {
  if (!scope.isLenient && !operands.every(isPrimitive)) unsupported(node, ...operands);
  return computedFrom(operands, result);
}

export function arrayValue(grammar: Grammar, literal: ts.ArrayLiteralExpression, scope: Scope): Value {
  const items = literal.elements.flatMap(element => {
    if (!ts.isSpreadElement(element)) return [grammar.valueOf(element, scope)];
    const spread = grammar.valueOf(element.expression, scope);
    return spread.kind === 'list' ? spread.items : unsupported(element, spread);
  });
  return listOf(items);
}

export function objectValue(grammar: Grammar, literal: ts.ObjectLiteralExpression, scope: Scope): Value {
  const record: RecordValue = { kind: 'record', fields: new Map(), others: [] };
  for (const property of literal.properties) {
    if (ts.isSpreadAssignment(property)) {
      spreadInto(record, spreadValue(grammar, property.expression, scope));
      continue;
    }
    const key = keyText(property.name);
    const computed =
      key === undefined && ts.isComputedPropertyName(property.name) ? property.name.expression : undefined;
    if (computed) primitiveFrom(computed, [grammar.valueOf(computed, scope)], STRING, scope);
    if (key === '__proto__') unsupported(property);
    const value = propertyOf(grammar, property, scope);
    record.hasGetter ||= ts.isGetAccessor(property);
    if (key === undefined) record.others.push(value);
    else record.fields.set(key, value);
  }
  return record;
}

function propertyOf(grammar: Grammar, property: ts.ObjectLiteralElementLike, scope: Scope): Value {
  const expression = propertyValue(property);
  if (expression) return grammar.valueOf(expression, scope);
  if (ts.isMethodDeclaration(property)) return grammar.bindings.closure(property, scope);
  if (!ts.isGetAccessor(property)) return unsupported(property);
  // Zod 4's way to write a recursive shape.
  const result = resultOf(grammar, { kind: 'function', node: property, scope }, []);
  return result.kind === 'schema' ? result : unsupported(property, result);
}

/** `...(condition && { … })` adds its members or none. */
function spreadValue(grammar: Grammar, expression: ts.Expression, scope: Scope): RecordValue {
  const node = unwrap(expression);
  const isGuarded = isOperator(node, SyntaxKind.AmpersandAmpersandToken);
  if (isGuarded) grammar.valueOf(node.left, scope);
  const value = grammar.valueOf(isGuarded ? node.right : node, scope);
  if (value === UNDEFINED) return { kind: 'record', fields: new Map(), others: [] };
  if (value.kind !== 'record' || value.hasGetter) return unsupported(expression, value);
  return isGuarded ? { kind: 'record', fields: new Map(), others: membersOf(value) } : value;
}

function spreadInto(record: RecordValue, { fields, others }: RecordValue): void {
  for (const [key, value] of fields) record.fields.set(key, value);
  record.others = [...new Set([...record.others, ...others])];
}

export function memberValue(grammar: Grammar, access: ts.AccessExpression, scope: Scope): Value {
  const { sources } = grammar.analysis;
  if (NUMERIC_CONSTANTS.has(sources.builtIn(access) ?? '')) return OTHER;
  const owner = unwrap(access.expression);
  if (scope.isSettled && isAccess(owner) && sources.builtIn(owner) === 'process.env') return UNKNOWN;
  const value = grammar.valueOf(owner, scope);
  if (value === UNDEFINED && ts.isOptionalChain(access)) return value;
  if (ts.isPropertyAccessExpression(access)) return readMember(access, value, access.name.text);
  const key = grammar.valueOf(access.argumentExpression, scope);
  return key.kind === 'primitive' ? readMember(access, value, key.text) : unsupported(access, key);
}

/** Without a key, any member. What is read may be missing, unless the key is known to be there. */
export function readMember(node: ts.Node, owner: Value, key: string | undefined): Value {
  if (key === 'length' && (isText(owner) || owner.kind === 'list')) return OTHER;
  if (owner.kind === 'schema') {
    if (key === 'shape') return { kind: 'record', fields: new Map(), others: [SCHEMA], isShape: true };
    return PRIMITIVE_PROPERTIES.has(key ?? '') ? UNKNOWN : unsupported(node);
  }
  if (owner.kind === 'list' && !Number.isNaN(Number(key ?? 0))) return either(node, [...owner.items, UNDEFINED]);
  if (owner.kind !== 'record' || owner.hasGetter) return unsupported(node, owner);
  if (owner.isShape) return SCHEMA;
  if (key === undefined) return either(node, [...membersOf(owner), UNDEFINED]);
  const field = owner.fields.get(key) ?? (key in Object.prototype ? unsupported(node) : UNDEFINED);
  return either(node, [field, ...owner.others]);
}
