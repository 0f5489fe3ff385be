// Finds the code that changes a variable or what it holds. It is a best effort, and no proof rests on it.
import {
  accessedName,
  dottedName,
  isAccess,
  isAssignment,
  isFunctionValue,
  isWritten,
  rewrap,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

export interface Write {
  /** The assignment or the call. */
  node: ts.Node;
  /** The members read from the variable to reach what is changed. One that is computed is undefined. */
  path: (string | undefined)[];
  /** Set where the variable itself gets another value. */
  isAssignment?: boolean;
  /** Set where running `node` alone would not repeat the change, or would do much else. */
  isIndirect?: boolean;
}

const MUTATING_METHOD = /^(push|pop|shift|unshift|splice|fill|copyWithin|set|add|delete|clear)$/;
const MUTATING_CALL =
  /^(Object|Reflect)\.(assign|set|definePropert(y|ies)|deleteProperty|setPrototypeOf)$|globalRegistry\.add$/;

/** The change that the code around an expression makes to its value, with no help from other functions. */
export function writeAt(start: ts.Node): Write | undefined {
  const { node, path } = readThrough(start);
  const { parent } = node;
  if (isWritten(node)) {
    const change = ts.findAncestor(parent, above => isAssignment(above) || ts.isStatement(above.parent)) ?? parent;
    return {
      node: ts.isExpression(parent) && !isPattern(parent) ? parent : change,
      path,
      isAssignment: path.length === 0,
    };
  }
  if (!ts.isCallExpression(parent)) return undefined;
  if (parent.expression !== node) {
    return parent.arguments[0] === node && isMutator(dottedName(parent.expression) ?? '')
      ? { node: parent, path }
      : undefined;
  }
  const method = path.at(-1) ?? '';
  const isInPlace =
    /^(sort|reverse)$/.test(method) ||
    (method === 'register' && !!parent.arguments[0] && /registry/i.test(dottedName(parent.arguments[0]) ?? ''));
  const changes = MUTATING_METHOD.test(method) || (isInPlace && ts.isExpressionStatement(parent.parent));
  return changes ? { node: parent, path: path.slice(0, -1) } : undefined;
}

/** Whether the built-in function of this name changes its first argument. */
export function isMutator(name: string): boolean {
  return MUTATING_CALL.test(name);
}

function isPattern(node: ts.Node): boolean {
  return ts.isArrayLiteralExpression(node) || ts.isSpreadElement(node);
}

/** The outermost member access that starts at an expression. */
export function readThrough(start: ts.Node): { node: ts.Node; path: Write['path'] } {
  const path: Write['path'] = [];
  let node = rewrap(start);
  for (; isAccess(node.parent) && node.parent.expression === node; node = rewrap(node.parent))
    path.push(accessedName(node.parent));
  return { node, path };
}

/** The changes that a piece of a class makes to its instance. */
export function writesToThis(root: ts.Node): Write[] {
  const writes: Write[] = [];
  walkValues(root, node => {
    const write = node.kind === ts.SyntaxKind.ThisKeyword ? writeAt(node) : undefined;
    if (write) writes.push(write);
  });
  return writes;
}

/** `server.server.onerror = …` has no bearing on a schema. */
export function setsListener({ node, path }: Write): boolean {
  if (!isAssignment(node) || path.length === 0) return false;
  return /^on[a-z]+$/i.test(path.at(-1) ?? '') && (path.length > 1 || isFunctionValue(unwrap(node.right)));
}
