// zod reads a raw shape or an array later, not when it is given one. So a schema may be built from a copy of the
// container only if nobody can change the container afterwards.
import type { Analysis } from '../../../program/analysis.js';
import { isModuleLevel } from '../../../program/scopes.js';
import {
  accessedName,
  alternativesOf,
  contains,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isPlainFunction,
  isWritten,
  returnedExpressions,
  rewrap,
  runtimeParameters,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

const COPYING_CALLS = new Set(['Object.fromEntries', 'Object.keys', 'Object.values', 'Array.from']);
const COPYING_METHODS = new Set(['map', 'flatMap', 'filter', 'slice', 'concat', 'split', 'toSorted']);
const FILLING_METHODS = new Set(['push', 'unshift']);
const DEEPEST = 6;

/** Whether the value is a new container that nothing else holds, or could still write to, once it is used here. */
export function isSettled(analysis: Analysis, expression: ts.Expression, depth = 0): boolean {
  const node = unwrap(expression);
  const all = (nodes: readonly (ts.Expression | undefined)[]): boolean =>
    depth < DEEPEST && nodes.every(other => !other || isSettled(analysis, other, depth + 1));
  if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node)) return true;
  const alternatives = alternativesOf(node);
  if (alternatives) return all(alternatives);
  if (ts.isCallExpression(node)) {
    if (COPYING_CALLS.has(analysis.sources.builtIn(node.expression) ?? '')) return true;
    const callee = analysis.references.callee(node);
    if (callee) return isPlainFunction(callee) && all(returnedExpressions(callee));
    return COPYING_METHODS.has(accessedName(unwrap(node.expression)) ?? '');
  }
  const declaration = ts.isIdentifier(node) ? analysis.program.declarationOf(node) : undefined;
  if (!declaration || isModuleLevel(declaration) || !isLastUse(analysis, declaration, node)) return false;
  if (ts.isVariableDeclaration(declaration)) return !!declaration.initializer && all([declaration.initializer]);
  if (!ts.isParameter(declaration) || declaration.dotDotDotToken) return false;
  const owner = declaration.parent as FunctionNode;
  const { calls, isClosed } = analysis.references.callers(owner);
  const index = runtimeParameters(owner).indexOf(declaration);
  return (
    isClosed &&
    !calls.some(call => call.arguments.some(ts.isSpreadElement)) &&
    all([declaration.initializer, ...calls.map(call => call.arguments[index])])
  );
}

/** Whether every other mention of the variable only reads a member, or fills the container before this use. */
function isLastUse({ references }: Analysis, declaration: ts.Node, use: ts.Node): boolean {
  const owner = enclosingFunction(declaration);
  const loop = ts.findAncestor(use, node => ts.isIterationStatement(node, false) && !contains(node, declaration));
  const isOnce = enclosingFunction(use) === owner && !(loop && owner && contains(owner, loop));
  return references.to(declaration).every(mention => {
    const { parent } = rewrap(mention);
    if (mention === use || ts.isSpreadAssignment(parent) || ts.isSpreadElement(parent)) return true;
    if (!isAccess(parent) || parent.expression !== rewrap(mention)) return false;
    const isCalled = ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
    if (!isWritten(parent) && !isCalled) return true;
    const fills = !isCalled || FILLING_METHODS.has(accessedName(parent) ?? '');
    return fills && isOnce && enclosingFunction(mention) === owner && mention.end <= use.pos;
  });
}
