// The literals, operators, built-ins and helpers of which a constant may be made.
import { isStateful } from '../../../../program/grammar/literals.js';
import { isVar, type Variable } from '../../../../program/scopes.js';
import {
  accessedName,
  alternativesOf,
  calleeName,
  excerpt,
  isAccess,
  isAssignment,
  isFunctionValue,
  isOperator,
  isPlainFunction,
  isWritten,
  keyText,
  literalText,
  propertyValue,
  runtimeParameters,
  unwrap,
} from '../../../../program/syntax.js';
import { ts } from '../../../../program/typescript.js';
import type { Constants } from './index.js';
import {
  attempt,
  BailOut,
  bailOut,
  type Container,
  type Frame,
  isContainer,
  isPrimitive,
  leavesOf,
  listOf,
  membersOf,
  readMember,
  REGEX,
  SCALAR,
  SCHEMA,
  TEXT,
  UNDEFINED,
  unsupported,
  type Value,
} from './values.js';

const { SyntaxKind } = ts;
const KEYWORDS = new Set([SyntaxKind.TrueKeyword, SyntaxKind.FalseKeyword, SyntaxKind.NullKeyword]);
const SCALAR_FUNCTIONS = new Set(
  'Boolean Math.ceil Math.floor Math.max Math.min Math.pow Math.round Number Number.parseInt parseFloat parseInt'.split(
    ' ',
  ),
);
const NUMBERS = new Set(['Number.MAX_SAFE_INTEGER', 'Number.MIN_SAFE_INTEGER', 'Number.MAX_VALUE']);
const TEXT_METHODS = new Set(['charAt', 'replace', 'slice', 'toLowerCase', 'toUpperCase', 'trim']);

export function expressionValues(constants: Constants, node: ts.Expression, frame: Frame): Value[] {
  const valuesOf = (operand: ts.Expression): Value[] => constants.valuesOf(operand, frame);
  if (ts.isStringLiteralLike(node)) return [{ kind: 'text', text: node.text }];
  if (ts.isRegularExpressionLiteral(node)) return regex(node, node.text.slice(node.text.lastIndexOf('/') + 1));
  if (ts.isLiteralExpression(node) || KEYWORDS.has(node.kind)) return [SCALAR];
  if (isAccess(node)) return memberValues(constants, node, frame);
  if (ts.isCallExpression(node)) return callValues(constants, node, frame);
  if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node)) return [container(node, valuesOf)];
  if (ts.isNewExpression(node) && constants.analysis.program.builtIn(node.expression) === 'RegExp') {
    const [source, flags = ''] = (node.arguments ?? []).map(argument => literalText(argument) ?? unsupported(node));
    return source === undefined ? unsupported(node) : regex(node, flags);
  }
  const [left, right] = alternativesOf(node)?.map(valuesOf) ?? [];
  if (ts.isConditionalExpression(node)) valuesOf(node.condition);
  const fallsBack = isOperator(node, SyntaxKind.QuestionQuestionToken, SyntaxKind.BarBarToken);
  if (left) return [...left.filter(value => !fallsBack || value !== UNDEFINED), ...right!];
  if (ts.isTemplateExpression(node))
    return computed(
      node,
      node.templateSpans.flatMap(span => valuesOf(span.expression)),
      TEXT,
      frame,
    );
  if (ts.isPrefixUnaryExpression(node) && !isWritten(node.operand))
    return computed(node, valuesOf(node.operand), SCALAR, frame);
  const isTotal = !isOperator(node, SyntaxKind.CommaToken, SyntaxKind.InKeyword, SyntaxKind.InstanceOfKeyword);
  if (!isTotal || isAssignment(node) || !ts.isBinaryExpression(node)) return unsupported(node);
  const { left: first, operatorToken, right: second } = node as ts.BinaryExpression;
  const sides = [first, second].map(valuesOf);
  const joinsText =
    operatorToken.kind === SyntaxKind.PlusToken && sides.some(side => side.every(({ kind }) => kind === 'text'));
  return computed(node, sides.flat(), joinsText ? TEXT : SCALAR, frame);
}

function regex(node: ts.Node, flags: string): Value[] {
  return isStateful(flags) ? bailOut({ code: 'stateful-regex', text: excerpt(node) }) : [REGEX];
}

/** Converting an object would run its methods. That is no matter where it happens only once. */
function computed(node: ts.Node, operands: Value[], result: Value, { runsOnce }: Frame): Value[] {
  return runsOnce || operands.every(isPrimitive) ? [result] : unsupported(node, ...operands);
}

function container(
  literal: ts.ObjectLiteralExpression | ts.ArrayLiteralExpression,
  valuesOf: (node: ts.Expression) => Value[],
): Container {
  const kind = ts.isArrayLiteralExpression(literal) ? 'list' : 'record';
  const written: readonly ts.Node[] = ts.isArrayLiteralExpression(literal) ? literal.elements : literal.properties;
  const members = written.flatMap((member): Container['members'] => {
    if (ts.isSpreadElement(member) || ts.isSpreadAssignment(member)) {
      const spread = valuesOf(member.expression);
      if (!spread.every(value => value.kind === kind || (kind === 'record' && isPrimitive(value))))
        unsupported(member, ...spread);
      return spread.length === 1 && isContainer(spread[0]!)
        ? spread[0].members
        : [{ values: spread.flatMap(membersOf) }];
    }
    if (ts.isExpression(member)) return [{ values: valuesOf(member) }];
    const property = member as ts.ObjectLiteralElementLike;
    const [key, value] = [keyText(property.name), propertyValue(property)];
    if (ts.isAccessor(property)) bailOut({ code: 'read-late', text: excerpt(property) });
    return value && key !== undefined && key !== '__proto__' ? [{ key, values: valuesOf(value) }] : unsupported(member);
  });
  return { kind, members };
}

function memberValues(constants: Constants, access: ts.AccessExpression, frame: Frame): Value[] {
  const { program } = constants.analysis;
  if (NUMBERS.has(program.builtIn(access) ?? '')) return [SCALAR];
  if (frame.runsOnce && program.builtIn(access.expression) === 'process.env') return [TEXT, UNDEFINED];
  const owners = constants.valuesOf(access.expression, frame);
  if (ts.isPropertyAccessExpression(access)) return readMember(access, owners, access.name.text);
  return constants
    .valuesOf(access.argumentExpression, frame)
    .flatMap(key =>
      isPrimitive(key) ? readMember(access, owners, (key as { text?: string }).text) : unsupported(access, key),
    );
}

function callValues(constants: Constants, call: ts.CallExpression, frame: Frame): Value[] {
  const { program } = constants.analysis;
  const callee = unwrap(call.expression);
  // A spread has no value of its own, and must not be taken for one opaque argument.
  if (call.arguments.some(ts.isSpreadElement)) unsupported(call);
  const given = (): Value[][] => call.arguments.map(argument => constants.valuesOf(argument, frame));
  const builtIn = program.builtIn(callee);
  if (builtIn) return builtInValues(call, builtIn, given(), frame);
  const helpersResult = (helpers: Value[]): Value[] => {
    const values = given();
    const result = attempt(() => helpers.flatMap(helper => resultOf(constants, call, helper, values)));
    const isOfHelper = result instanceof BailOut && helpers.every(({ kind }) => kind === 'function');
    if (isOfHelper) bailOut({ code: 'through', name: excerpt(callee), cause: result.refusal });
    return result instanceof BailOut ? bailOut(result.refusal) : result;
  };
  if (!isAccess(callee) || program.meaning(callee)) return helpersResult(constants.valuesOf(callee, frame));
  const name = accessedName(callee) ?? unsupported(callee);
  return constants.valuesOf(callee.expression, frame).flatMap(receiver => {
    if (receiver === SCHEMA) bailOut({ code: 'unknown-method', name: excerpt(calleeName(call)) });
    if (receiver.kind === 'record') return helpersResult(readMember(callee, [receiver], name));
    if (receiver.kind === 'text' && TEXT_METHODS.has(name)) return computed(call, given().flat(), TEXT, frame);
    if (receiver.kind !== 'list') return unsupported(call, receiver);
    const items = membersOf(receiver);
    if (name === 'join') return computed(call, [...items, ...given().flat()], TEXT, frame);
    const callback = call.arguments.length === 1 ? unwrap(call.arguments[0]!) : call;
    if ((name !== 'map' && name !== 'filter') || !isFunctionValue(callback)) return unsupported(call);
    // It ends with the call, and so can keep nothing.
    const results = resultOf(constants, call, { kind: 'function', node: callback, frame }, [
      items,
      [SCALAR],
      [receiver],
    ]);
    return listOf(name === 'map' ? results : items);
  });
}

function builtInValues(call: ts.CallExpression, name: string, given: Value[][], frame: Frame): Value[] {
  const values = given.flat();
  if (SCALAR_FUNCTIONS.has(name) || name === 'String')
    return computed(call, values, name === 'String' ? TEXT : SCALAR, frame);
  if (name === 'JSON.stringify') return computed(call, leavesOf(values), SCALAR, frame);
  if (given.length !== 1 || !values.every(isContainer)) return unsupported(call, ...values);
  if (name === 'Object.freeze') return values;
  if (name === 'Object.keys') return listOf([TEXT]);
  return name === 'Object.values' ? listOf(values.flatMap(membersOf)) : unsupported(call);
}

/** What a function returns, if its body has nothing but constants, conditions and returns. */
function resultOf(constants: Constants, call: ts.Node, callee: Value, given: Value[][]): Value[] {
  if (callee.kind !== 'function' || !isPlainFunction(callee.node)) return unsupported(call, callee);
  const frame: Frame = { bindings: new Map(callee.frame.bindings) };
  const valuesOf = (node: ts.Expression | undefined): Value[] => (node ? constants.valuesOf(node, frame) : [UNDEFINED]);
  for (const [index, parameter] of runtimeParameters(callee.node).entries())
    bind(
      constants,
      parameter,
      parameter.dotDotDotToken ? listOf(given.slice(index).flat()) : (given[index] ?? [UNDEFINED]),
      frame,
    );
  const body = callee.node.body!;
  if (!ts.isBlock(body)) return valuesOf(body);

  const results: Value[] = [];
  /** Whether the statement is sure to return. */
  const run = (statement: ts.Statement | undefined): boolean => {
    if (!statement) return false;
    if (ts.isBlock(statement)) return statement.statements.some(run);
    if (ts.isReturnStatement(statement)) return results.push(...valuesOf(statement.expression)) > 0;
    if (ts.isIfStatement(statement)) {
      valuesOf(statement.expression);
      return [run(statement.thenStatement), run(statement.elseStatement)].every(Boolean);
    }
    if (!ts.isVariableStatement(statement) || isVar(statement.declarationList)) return unsupported(statement);
    for (const variable of statement.declarationList.declarations)
      bind(constants, variable, valuesOf(variable.initializer), frame);
    return false;
  };
  return run(body) ? results : [...results, UNDEFINED];
}

/** Gives each name of a variable or a parameter its part of the values. */
export function bind(constants: Constants, variable: Variable, given: Value[], frame: Frame): Frame['bindings'] {
  const { name, initializer } = variable;
  const mayBeMissing = given.some(({ kind }) => kind === 'undefined' || kind === 'opaque');
  const usesDefault = mayBeMissing && initializer && !ts.isVariableDeclaration(variable);
  const values = usesDefault
    ? [...given.filter(value => value !== UNDEFINED), ...constants.valuesOf(initializer, frame)]
    : given;
  if (ts.isIdentifier(name)) return frame.bindings.set(variable, values);
  if (!ts.isObjectBindingPattern(name)) return unsupported(name);
  for (const element of name.elements) {
    const key = element.dotDotDotToken ? undefined : keyText(element.propertyName ?? element.name);
    bind(constants, element, readMember(name, values, key ?? unsupported(name)), frame);
  }
  return frame.bindings;
}
