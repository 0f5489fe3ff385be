// zod reads a raw shape or an array later, not when it is given one. So another with the same items can stand in for
// it only if nobody can change it afterwards.
import type { Analysis } from '../../../program/analysis.js';
import { isModuleLevel } from '../../../program/scopes.js';
import {
  accessedName,
  alternativesOf,
  callOf,
  contains,
  enclosingFunction,
  isAccess,
  isWritten,
  rewrap,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

const LISTING_CALLS = new Set(['Object.keys', 'Object.values', 'Object.entries', 'Array.from']);
const COPYING_METHODS = new Set(['map', 'flatMap', 'filter', 'slice', 'concat', 'toSorted']);
const DEEPEST = 6;

/** Whether the value is a new container that nothing else holds, or could still write to, once it is used here. */
export function isFresh(analysis: Analysis, expression: ts.Expression, depth = 0): boolean {
  const { sources, program } = analysis;
  const node = unwrap(expression);
  const all = (nodes: ts.Node[] | undefined): boolean =>
    depth < DEEPEST && !!nodes?.every(other => ts.isExpression(other) && isFresh(analysis, other, depth + 1));
  if (ts.isObjectLiteralExpression(node) || isNewArray(analysis, node)) return true;
  const alternatives = alternativesOf(node);
  if (alternatives) return all(alternatives);
  if (ts.isCallExpression(node))
    return program.builtIn(node.expression) === 'Object.fromEntries' || all(sources.stepBack(node));
  const declaration = ts.isIdentifier(node) ? program.declarationOf(node) : undefined;
  if (!declaration || isModuleLevel(declaration) || !isLastUse(analysis, declaration, node)) return false;
  if (ts.isVariableDeclaration(declaration)) return !!declaration.initializer && all([declaration.initializer]);
  return ts.isParameter(declaration) && all(sources.stepBack(declaration));
}

function isNewArray(analysis: Analysis, node: ts.Node, depth = 0): boolean {
  if (!ts.isCallExpression(node)) return ts.isArrayLiteralExpression(node);
  const callee = unwrap(node.expression);
  if (LISTING_CALLS.has(analysis.program.builtIn(callee) ?? '')) return true;
  const copies = depth < DEEPEST && isAccess(callee) && COPYING_METHODS.has(accessedName(callee) ?? '');
  return copies && analysis.sources.of(callee.expression).every(source => isNewArray(analysis, source, depth + 1));
}

/** Whether every other mention of the variable only reads it, or fills it before this use. */
function isLastUse(analysis: Analysis, declaration: ts.Node, use: ts.Node): boolean {
  const owner = enclosingFunction(declaration);
  const loop = ts.findAncestor(use, node => ts.isIterationStatement(node, false) && !contains(node, declaration));
  const isOnce = enclosingFunction(use) === owner && !(loop && owner && contains(owner, loop));
  return analysis.references.to(declaration).every(mention => {
    const effect = mention === use ? 'reads' : effectAt(analysis, rewrap(mention));
    const isBefore = isOnce && enclosingFunction(mention) === owner && rewrap(mention).parent.parent.end <= use.pos;
    return effect === 'reads' || (effect === 'fills' && isBefore);
  });
}

function effectAt({ program }: Analysis, mention: ts.Node): 'reads' | 'fills' | undefined {
  const { parent } = mention;
  if (ts.isSpreadAssignment(parent) || ts.isSpreadElement(parent) || ts.isForInStatement(parent)) return 'reads';
  if (ts.isCallExpression(parent) && parent.arguments[0] === mention) {
    const name = program.builtIn(parent.expression) ?? '';
    if (name === 'Object.assign' && ts.isExpressionStatement(parent.parent)) return 'fills';
    return LISTING_CALLS.has(name) ? 'reads' : undefined;
  }
  if (!isAccess(parent) || parent.expression !== mention) return undefined;
  if (callOf(parent)) return ['push', 'unshift'].includes(accessedName(parent) ?? '') ? 'fills' : undefined;
  return isWritten(parent) ? 'fills' : 'reads';
}
