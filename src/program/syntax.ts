import type { Span } from '../model/location.js';
import { ts } from './typescript.js';

export type FunctionNode = ts.FunctionLikeDeclaration;

export function isFunction(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && (node as FunctionNode).body !== undefined;
}

export function isFunctionValue(node: ts.Node): node is ts.ArrowFunction | ts.FunctionExpression {
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

/** A function whose call gives what it returns, and not a promise or an iterator. */
export function isPlainFunction(node: ts.Node): node is FunctionNode {
  return isFunction(node) && !node.asteriskToken && !hasModifier(node, ts.SyntaxKind.AsyncKeyword);
}

/** Without TypeScript's `this` parameter. */
export function runtimeParameters({ parameters }: FunctionNode): ts.ParameterDeclaration[] {
  return parameters.filter(({ name }) => keyText(name) !== 'this');
}

export function parameterIndex(parameter: ts.ParameterDeclaration): number {
  return runtimeParameters(parameter.parent as FunctionNode).indexOf(parameter);
}

/** The call, if the expression is what it calls. */
export function callOf(callee: ts.Node): ts.CallExpression | undefined {
  const whole = rewrap(callee);
  return ts.isCallExpression(whole.parent) && whole.parent.expression === whole ? whole.parent : undefined;
}

/** Each `this` and `arguments` that belongs to the function, which has none of its own if it is an arrow. */
export function implicitBindings(owner: FunctionNode): { selves: ts.Node[]; argumentLists: ts.Node[] } {
  const found = { selves: [] as ts.Node[], argumentLists: [] as ts.Node[] };
  if (ts.isArrowFunction(owner)) return found;
  walkValues(owner, node => {
    if (node.kind === ts.SyntaxKind.ThisKeyword) found.selves.push(node);
    if (isReference(node) && node.text === 'arguments') found.argumentLists.push(node);
    return node === owner || !isFunction(node) || ts.isArrowFunction(node);
  });
  return found;
}

/** The operand of a node that has no effect on its value: parentheses, a type assertion, or tsc's `(0, f)`. */
function operandOf(node: ts.Node): ts.Expression | undefined {
  if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node)) return node.expression;
  if (ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node)) return node.expression;
  const isIndirection = isOperator(node, ts.SyntaxKind.CommaToken) && ts.isNumericLiteral(node.left);
  return isIndirection ? node.right : undefined;
}

export function unwrap(node: ts.Expression): ts.Expression {
  for (let inner = operandOf(node); inner; inner = operandOf(node)) node = inner;
  return node;
}

/** The reverse of `unwrap`: the outermost node with the same value. */
export function rewrap(node: ts.Node): ts.Node {
  while (node.parent && operandOf(node.parent) === node) node = node.parent;
  return node;
}

export function isOperator(node: ts.Node, ...kinds: ts.SyntaxKind[]): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && kinds.includes(node.operatorToken.kind);
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** The operand of a `!`. */
export function negated(node: ts.Node): ts.Expression | undefined {
  return ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken
    ? node.operand
    : undefined;
}

/** The expressions that a `?:`, `??`, `||` or `&&` may evaluate to. */
export function alternativesOf(node: ts.Node): ts.Expression[] | undefined {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  const { QuestionQuestionToken, BarBarToken, AmpersandAmpersandToken } = ts.SyntaxKind;
  return isOperator(node, QuestionQuestionToken, BarBarToken, AmpersandAmpersandToken)
    ? [node.left, node.right]
    : undefined;
}

/** Whether the expression is assigned to, incremented or deleted. */
export function isWritten(expression: ts.Node): boolean {
  const node = rewrap(expression);
  const { parent } = node;
  if (isAssignment(parent)) return parent.left === node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  }
  if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent)) return isWritten(parent);
  if (ts.isObjectLiteralElementLike(parent) && !isFunction(parent)) return isWritten(parent.parent);
  return ts.isDeleteExpression(parent);
}

export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

export function isAccess(node: ts.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function accessedName(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isElementAccessExpression(node) ? literalText(node.argumentExpression) : undefined;
}

/** A name with the members that are read from it, such as `process.env`, however that is spelled. */
export function dottedName(expression: ts.Expression): string | undefined {
  const node = unwrap(expression);
  if (!isAccess(node)) return ts.isIdentifier(node) ? node.text : undefined;
  const [owner, name] = [dottedName(node.expression), accessedName(node)];
  return owner === undefined || name === undefined ? undefined : `${owner}.${name}`;
}

export function literalText(node: ts.Expression | undefined): string | undefined {
  const inner = node && unwrap(node);
  return inner && ts.isStringLiteralLike(inner) ? inner.text : undefined;
}

export function keyText(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isComputedPropertyName(name)) return literalText(name.expression);
  return ts.isIdentifier(name) || ts.isLiteralExpression(name) ? name.text : undefined;
}

export function propertyValue(property: ts.ObjectLiteralElementLike): ts.Expression | undefined {
  if (ts.isPropertyAssignment(property)) return property.initializer;
  return ts.isShorthandPropertyAssignment(property) ? property.name : undefined;
}

export function findProperty(literal: ts.ObjectLiteralExpression, key: string): ts.Expression | undefined {
  const property = literal.properties.findLast(candidate => keyText(candidate.name) === key);
  return property && propertyValue(property);
}

export function enclosingFunction(node: ts.Node): FunctionNode | undefined {
  return ts.findAncestor(node.parent, isFunction);
}

export function topLevelStatement(node: ts.Node): ts.Statement {
  return ts.findAncestor(node, above => ts.isSourceFile(above.parent)) as ts.Statement;
}

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && outer.getSourceFile() === inner.getSourceFile();
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some(modifier => modifier.kind === kind) ?? false);
}

function isTypeOnly(node: ts.Node): boolean {
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  if (ts.isTypeNode(node)) return !ts.isExpressionWithTypeArguments(node);
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isTypeParameterDeclaration(node);
}

/** Visits the nodes that exist at run time, in source order. Return false to skip a node's children. */
export function walkValues(root: ts.Node, visit: (node: ts.Node) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isTypeOnly(node) || visit(node) === false) continue;
    const children: ts.Node[] = [];
    node.forEachChild(child => void children.push(child));
    while (children.length > 0) pending.push(children.pop()!);
  }
}

/** Whether a node that exists at run time passes the test. The children of one that `isSkipped` are not tried. */
export function hasNode(
  root: ts.Node,
  test: (node: ts.Node) => boolean,
  isSkipped?: (node: ts.Node) => boolean,
): boolean {
  let isFound = false;
  walkValues(root, node => !(isFound ||= test(node)) && !isSkipped?.(node));
  return isFound;
}

/** Whether the node is an identifier that reads or writes a variable, as opposed to naming something. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const parent = node.parent as ts.Node & { name?: ts.Node; propertyName?: ts.Node; label?: ts.Node };
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  return parent.name !== node && parent.propertyName !== node && parent.label !== node;
}

export function returnedExpressions({ body }: FunctionNode): ts.Expression[] {
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  const returned: ts.Expression[] = [];
  walkValues(body, node => {
    if (ts.isReturnStatement(node) && node.expression) returned.push(node.expression);
    return !isFunction(node);
  });
  return returned;
}

/** A call's own position: the method's name, since a chain may start lines earlier. */
export function calleeName(call: ts.CallExpression): ts.Node {
  const callee = unwrap(call.expression);
  return ts.isPropertyAccessExpression(callee) ? callee.name : callee;
}

/** The node's text on one short line, for a message. */
export function excerpt(node: ts.Node): string {
  const text = node.getText().replace(/\s+/g, ' ');
  return `\`${text.length > 40 ? `${text.slice(0, 39)}…` : text}\``;
}

export function spanOf(node: ts.Node): Span {
  return { start: node.getStart(), end: node.end };
}

/** After the shebang, the banner and any directive such as `'use strict'`. */
export function startOfCode(source: ts.SourceFile): number {
  const isDirective = (statement: ts.Statement): boolean =>
    ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
  return source.statements.find(statement => !isDirective(statement))?.getStart() ?? source.end;
}

/** Whether the identifier names a member of an object or a type, and so is bound in no scope. */
export function isPropertyName(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isQualifiedName(parent)) return parent.right === node;
  if (ts.isBindingElement(parent) || ts.isImportSpecifier(parent)) return parent.propertyName === node;
  const isMember =
    ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent) || ts.isClassElement(parent);
  const isNamed =
    isMember ||
    ts.isTypeElement(parent) ||
    ts.isEnumMember(parent) ||
    ts.isJsxAttribute(parent) ||
    ts.isNamedTupleMember(parent);
  return isNamed && parent.name === node;
}

export function baseOf({ heritageClauses }: ts.ClassLikeDeclaration): ts.Expression | undefined {
  return heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
}

/** Whether it names a method of arrays that calls its callback for each element. */
export function isIterating(callee: ts.Node): callee is Access {
  return /^(forEach|map|flatMap)$/.test(accessedName(callee) ?? '');
}

/** The array whose `forEach` or `map` calls this function. */
export function iteratedBy(callback: FunctionNode): ts.Expression | undefined {
  const { parent: call } = rewrap(callback);
  const callee = ts.isCallExpression(call) ? unwrap(call.expression) : undefined;
  return callee && isIterating(callee) ? callee.expression : undefined;
}
