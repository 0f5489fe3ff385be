// Lowers a node to one instruction, which says how it gets its value. Tracing a value back and following a function to
// its calls both read these, so each piece of syntax is given its meaning once.
import { initializerOf, type Program } from '../program.js';
import { loopOf } from '../scopes.js';
import {
  accessedName,
  alternativesOf,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isFunction,
  isOperator,
  iteratedBy,
  keyText,
  parameterIndex,
  propertyValue,
  returnedExpressions,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';

/** The key of an array's element, and of a member whose name is not written out. */
export const ANY = '*';
/** The key under which a function holds what it returns. */
export const RESULT = '()';

export interface Part {
  /** Undefined for a spread, whose members are taken over. */
  key: string | undefined;
  value: ts.Node;
}

export type Instruction =
  /** The value is that of one of these. */
  | { op: 'copy'; from: ts.Node[] }
  /** It is read out of another: a member, an element or the result of a call. */
  | { op: 'load'; from: ts.Node; key: string }
  /** It is new, and holds others: an object, an array or a function. */
  | { op: 'build'; parts: Part[] }
  /** It is handed in by whoever calls `owner`. */
  | { op: 'receive'; owner: FunctionNode; index: number; fallback: ts.Node[] };

/** Undefined for a value that comes from no other, such as a literal or a global. */
export function lower(program: Program, node: ts.Node): Instruction | undefined {
  if (isFunction(node)) return build(returnedExpressions(node).map(value => ({ key: RESULT, value })));
  if (!ts.isExpression(node)) return lowerDeclaration(node);
  const declaration = program.declarationOf(node);
  if (declaration) return { op: 'copy', from: [declaration] };
  if (isAccess(node)) return load(node.expression, accessedName(node));
  if (ts.isCallExpression(node)) return load(node.expression, RESULT);
  if (ts.isSpreadElement(node)) return load(node.expression);
  if (ts.isArrayLiteralExpression(node)) return build(node.elements.map(value => ({ key: ANY, value })));
  if (ts.isObjectLiteralExpression(node)) return build(node.properties.map(partOf));
  return copy(isOperator(node, ts.SyntaxKind.EqualsToken) ? [node.right] : alternativesOf(node));
}

/** The node whose instruction may read an expression, which has no parentheses or assertion around it. */
export function readerOf(expression: ts.Node): ts.Node {
  const { parent } = expression;
  if (ts.isReturnStatement(parent)) return enclosingFunction(expression) ?? parent;
  return ts.isObjectLiteralElementLike(parent) ? parent.parent : parent;
}

/** The expression without parentheses and assertions, or the declaration as it is. */
export function bare(node: ts.Node): ts.Node {
  return ts.isExpression(node) ? unwrap(node) : node;
}

function lowerDeclaration(node: ts.Node): Instruction | undefined {
  if (ts.isBindingElement(node)) {
    const whole = node.parent.parent;
    if (node.dotDotDotToken) return copy([whole]);
    return load(whole, ts.isObjectBindingPattern(node.parent) ? keyText(node.propertyName ?? node.name) : ANY);
  }
  if (ts.isParameter(node)) {
    const [owner, index] = [node.parent as FunctionNode, parameterIndex(node)];
    const list = index === 0 ? iteratedBy(owner) : undefined;
    return list ? load(list) : { op: 'receive', owner, index, fallback: node.initializer ? [node.initializer] : [] };
  }
  const [loop, initializer] = [loopOf(node), initializerOf(node)];
  return loop ? load(loop.expression) : copy(initializer && [initializer]);
}

function partOf(property: ts.ObjectLiteralElementLike): Part {
  if (ts.isSpreadAssignment(property)) return { key: undefined, value: property.expression };
  return { key: keyText(property.name) ?? ANY, value: propertyValue(property) ?? property };
}

const copy = (from: ts.Node[] | undefined): Instruction | undefined => from && { op: 'copy', from };
const load = (from: ts.Node, key = ANY): Instruction => ({ op: 'load', from, key });
const build = (parts: Part[]): Instruction => ({ op: 'build', parts });
