// Finds the code that changes a variable or what it holds. It is a best effort, and no proof rests on it.
import type { Analysis } from './analysis.js';
import { initializerOf, type Program } from './program.js';
import { loopOf } from './scopes.js';
import {
  accessedName,
  type FunctionNode,
  isAccess,
  isAssignment,
  isFunction,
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
const MUTATING_CALL = /^(Object|Reflect)\.(assign|set|definePropert(y|ies)|deleteProperty)$|globalRegistry\.add$/;
const DEFINING_KEY = /schema|shape|param|input|name/i;

/** The function that a name plainly stands for. */
export function functionNamedBy(program: Program, name: ts.Expression): FunctionNode | undefined {
  const declaration = program.declarationOf(name);
  const initializer = declaration && initializerOf(declaration);
  const value = initializer ? unwrap(initializer) : declaration;
  return value && isFunction(value) ? value : undefined;
}

export function parametersOf(owner: FunctionNode): ts.ParameterDeclaration[] {
  return owner.parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this');
}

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
    return parent.arguments[0] === node && MUTATING_CALL.test(parent.expression.getText())
      ? { node: parent, path }
      : undefined;
  }
  const method = path.at(-1) ?? '';
  const isInPlace =
    /^(sort|reverse)$/.test(method) ||
    (method === 'register' && /registry/i.test(parent.arguments[0]?.getText() ?? ''));
  const changes = MUTATING_METHOD.test(method) || (isInPlace && ts.isExpressionStatement(parent.parent));
  return changes ? { node: parent, path: path.slice(0, -1) } : undefined;
}

function isPattern(node: ts.Node): boolean {
  return ts.isArrayLiteralExpression(node) || ts.isSpreadElement(node);
}

/** The outermost member access that starts at an expression. */
function readThrough(start: ts.Node): { node: ts.Node; path: Write['path'] } {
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

export class Writes {
  private readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Write[]>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  to(declaration: ts.Node): Write[] {
    if (!this.known.has(declaration)) {
      // A function that passes its parameter to itself then adds nothing.
      this.known.set(declaration, []);
      const writes = this.analysis.references.to(declaration).flatMap(reference => this.through(reference));
      this.known.set(
        declaration,
        writes.filter(write => write.node !== declaration && !setsListener(write)),
      );
    }
    return this.known.get(declaration)!;
  }

  private through(reference: ts.Expression): Write[] {
    const direct = writeAt(reference);
    if (direct) return [direct];
    const { node, path } = readThrough(reference);
    const { parent } = node;
    if (ts.isCallExpression(parent)) return this.byCall(parent, node, path);
    if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)) return this.byAlias(parent, path);
    const element =
      ts.isForOfStatement(parent) &&
      ts.isVariableDeclarationList(parent.initializer) &&
      parent.initializer.declarations[0];
    if (!element || !loopOf(element)) return [];
    return this.byAlias(element, [...path, undefined]).filter(write => DEFINING_KEY.test(write.path.join()));
  }

  private byAlias(alias: ts.Node, path: Write['path']): Write[] {
    const writes = this.to(alias).filter(write => !write.isAssignment);
    return writes.map(write => ({ node: write.node, path: [...path, ...write.path], isIndirect: true }));
  }

  /** A statement such as `addPaging(shape);`. A call whose result is used is run where that is read. */
  private byCall(call: ts.CallExpression, argument: ts.Node, path: Write['path']): Write[] {
    const callee = ts.isExpressionStatement(call.parent) && functionNamedBy(this.analysis.program, call.expression);
    const parameter = callee && parametersOf(callee)[call.arguments.indexOf(argument as ts.Expression)];
    if (!parameter) return [];
    const inner = this.to(parameter).filter(write => !write.isAssignment);
    if (inner.length === 0) return [];
    let doesMore = inner.some(write => write.isIndirect);
    walkValues(callee, node => {
      doesMore ||= ts.isExpressionStatement(node) && !inner.some(write => write.node === node.expression);
    });
    if (!doesMore) return [{ node: call, path }];
    return inner.map(write => ({ node: call, path: [...path, ...write.path], isIndirect: true }));
  }
}

/** `server.server.onerror = …` has no bearing on a schema. */
export function setsListener({ node, path }: Write): boolean {
  if (!isAssignment(node) || path.length === 0) return false;
  return /^on[a-z]+$/i.test(path.at(-1) ?? '') && (path.length > 1 || isFunctionValue(unwrap(node.right)));
}
