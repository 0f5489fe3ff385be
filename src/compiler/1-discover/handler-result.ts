// The code for what a list handler returns. Its other statements, which log or check a login, are left out.
import { initializerOf, type Program } from '../../program/program.js';
import {
  accessedName,
  excerpt,
  findProperty,
  type FunctionNode,
  hasNode,
  isAccess,
  isFunction,
  keyText,
  returnedExpressions,
  unwrap,
} from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { either } from './slice/conditions.js';
import { failure } from './slice/operands.js';
import type { Slicer } from './slice/slicer.js';

const quote = JSON.stringify;

/** The function that an expression is: written in place, named, or a method that is bound to `this`. */
function handlerOf(program: Program, expression: ts.Expression): FunctionNode | undefined {
  const node = unwrap(expression);
  const callee = ts.isCallExpression(node) ? unwrap(node.expression) : undefined;
  if (callee && isAccess(callee) && accessedName(callee) === 'bind') return handlerOf(program, callee.expression);
  const isOwnMember = isAccess(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword;
  const declaration = isOwnMember
    ? ts.findAncestor(node, ts.isClassLike)?.members.find(({ name }) => keyText(name) === accessedName(node))
    : program.declarationOf(node);
  if (declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Let)
    return undefined;
  const initializer =
    declaration && (ts.isPropertyDeclaration(declaration) ? declaration.initializer : initializerOf(declaration));
  const value = initializer ? unwrap(initializer) : (declaration ?? node);
  return isFunction(value) ? value : undefined;
}

/** Whether every `return` spells out an empty list. One that is empty only once evaluated may be filled out of sight. */
export function returnsNothing(program: Program, expression: ts.Expression, key: string | undefined): boolean {
  const handler = handlerOf(program, expression);
  const isEmpty = (returned: ts.Expression): boolean => {
    const result = unwrap(returned);
    const list = key === undefined ? result : ts.isObjectLiteralExpression(result) && findProperty(result, key);
    const array = list && unwrap(list);
    return !!array && ts.isArrayLiteralExpression(array) && array.elements.length === 0;
  };
  return !!handler && returnedExpressions(handler).every(isEmpty);
}

/** The array that the handler returns for a first request, as it is or under `key`. `code` is for a handler that has no node. */
export function resultOf(slicer: Slicer, expression: ts.Expression, key: string | undefined, code?: string): string {
  const body = code ? undefined : handlerOf(slicer.program, expression)?.body;
  const result = !body
    ? `(${code ?? slicer.copy(expression)})({ params: {} }, {})`
    : ts.isBlock(body)
      ? (returnedBy(slicer, body.statements) ?? unsupported(slicer, expression))
      : slicer.copy(body);
  const fail = unsupported(slicer, expression);
  // A first page is not the list, and a promise of a package has nothing to read yet.
  const list = key === undefined ? 'result' : `result.nextCursor ? undefined : result[${quote(key)}]`;
  return `(result => (list => (Array.isArray(list) ? list : ${fail}))(${list}))(__s.resolved(${result}))`;
}

function unsupported({ program }: Slicer, node: ts.Node): string {
  return failure({ kind: 'unsupported', code: excerpt(node), at: program.where(node) });
}

function hasReturn(statement: ts.Statement): boolean {
  return hasNode(statement, ts.isReturnStatement, isFunction);
}

/** Undefined where the statements return nothing, as when they throw. */
function returnedBy(slicer: Slicer, statements: readonly ts.Statement[]): string | undefined {
  const index = statements.findIndex(statement => hasReturn(statement) || ts.isThrowStatement(statement));
  const [first, rest] = [statements[index], statements.slice(index + 1)];
  if (!first || ts.isThrowStatement(first)) return undefined;
  if (ts.isReturnStatement(first)) return first.expression && `(${slicer.copy(first.expression)})`;
  if (ts.isBlock(first)) return returnedBy(slicer, [...first.statements, ...rest]);
  if (ts.isTryStatement(first)) return returnedBy(slicer, [first.tryBlock, ...rest]);
  if (!ts.isIfStatement(first)) return unsupported(slicer, first);
  const whenTrue = returnedBy(slicer, [first.thenStatement, ...rest]);
  const whenFalse = returnedBy(slicer, first.elseStatement ? [first.elseStatement, ...rest] : rest);
  if (!whenTrue || !whenFalse) return whenTrue ?? whenFalse;
  return `(${either(first.expression, node => slicer.copy(node))} ? ${whenTrue} : ${whenFalse})`;
}
