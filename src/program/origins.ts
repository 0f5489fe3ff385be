// Traces a schema back from its registration to the expressions that build it, through wrappers and tables.
import type { Analysis } from './analysis.js';
import { cached } from './cached.js';
import { initializerOf } from './program.js';
import { loopOf } from './scopes.js';
import {
  accessedName,
  alternativesOf,
  findProperty,
  type FunctionNode,
  isAccess,
  iteratedBy,
  keyText,
  literalText,
  parameterIndex,
  propertyValue,
  returnedExpressions,
  unwrap,
} from './syntax.js';
import { ts } from './typescript.js';

/** Stands in a path for any element of an array, or any value of an object. */
const ANY = '*';
const MAX_PATH = 8;

/** The expressions that may give `start` its value, or the value of its property `key`. */
export function originsOf(
  analysis: Analysis,
  start: ts.Expression,
  key?: string,
  stopsAt?: (node: ts.Expression) => boolean,
): ts.Expression[] {
  const { program, callees, sources } = analysis;
  const found = new Set<ts.Expression>();
  const visited = new Map<ts.Node, Set<string>>();

  // A value may be passed down through thousands of calls, so the steps wait here and not on the call stack.
  const steps: [ts.Expression, string[]][] = [];

  // A trail that enters a function by a call leaves it by that call's arguments.
  const entered = new Map<ts.Node, { calls: Set<ts.CallExpression>; reads: [number, string[]][] }>();

  function trace(expression: ts.Expression | undefined, path: string[]): void {
    if (expression && path.length <= MAX_PATH) steps.push([unwrap(expression), path]);
  }

  function visit(node: ts.Expression, path: string[]): void {
    const seen = visited.get(node) ?? new Set<string>();
    if (seen.has(path.join())) return;
    visited.set(node, seen.add(path.join()));
    if (path.length === 0 && stopsAt?.(node)) return void found.add(node);

    const declaration = program.declarationOf(node);
    const alternatives = alternativesOf(node);
    if (declaration)
      traceDeclaration(
        stopsAt || entered.has(declaration.parent) ? declaration : firstHolder(analysis, declaration),
        path,
      );
    else if (alternatives) for (const alternative of alternatives) trace(alternative, path);
    else if (ts.isSpreadElement(node)) trace(node.expression, [ANY, ...path]);
    else if (isAccess(node)) trace(node.expression, [accessedName(node) ?? ANY, ...path]);
    else if (path.length === 0 || (path[0] === 'shape' && sources.isSchema(node))) found.add(node);
    else if (ts.isObjectLiteralExpression(node)) traceMembers(node, path);
    else if (ts.isArrayLiteralExpression(node)) for (const element of node.elements) trace(element, path.slice(1));
    else if (ts.isCallExpression(node)) traceCall(node, path);
  }

  function traceMembers(literal: ts.ObjectLiteralExpression, path: string[]): void {
    const own = findProperty(literal, path[0]!);
    if (own) return trace(own, path.slice(1));
    for (const property of literal.properties) {
      if (ts.isSpreadAssignment(property)) trace(property.expression, path);
      else if (path[0] === ANY) trace(propertyValue(property), path.slice(1));
    }
  }

  function traceCall(call: ts.CallExpression, path: string[]): void {
    const builtIn = sources.builtIn(call.expression);
    const callee = unwrap(call.expression);
    if (builtIn === 'Object.values' || builtIn === 'Object.freeze') return trace(call.arguments[0], path);
    if (builtIn === 'Object.entries') return trace(call.arguments[0], [ANY, ...path.slice(2)]);
    if (isAccess(callee) && accessedName(callee) === 'filter') return trace(callee.expression, path);
    const target = callees.soleOf(call.expression);
    if (!target) return;
    const { calls, reads } = cached(entered, target, () => ({ calls: new Set<ts.CallExpression>(), reads: [] }));
    if (!calls.has(call)) for (const [index, rest] of reads) trace(call.arguments[index], rest);
    calls.add(call);
    for (const returned of returnedExpressions(target)) trace(returned, path);
  }

  function traceDeclaration(declaration: ts.Node, path: string[]): void {
    if (ts.isBindingElement(declaration)) {
      const name = ts.isObjectBindingPattern(declaration.parent)
        ? keyText(declaration.propertyName ?? declaration.name)
        : ANY;
      return traceDeclaration(declaration.parent.parent, declaration.dotDotDotToken ? path : [name ?? ANY, ...path]);
    }
    const loop = loopOf(declaration);
    if (loop) return trace(loop.expression, [ANY, ...path]);
    if (!ts.isParameter(declaration)) return trace(initializerOf(declaration), path);
    if (parameterIndex(declaration) === 0) trace(iteratedBy(declaration.parent as FunctionNode), [ANY, ...path]);
    const entry = entered.get(declaration.parent);
    const index = parameterIndex(declaration);
    entry?.reads.push([index, path]);
    const given = entry ? [...entry.calls].map(call => call.arguments[index]) : sources.givenTo(declaration);
    for (const argument of given) trace(argument, path);
  }

  trace(start, key === undefined ? [] : [key]);
  while (steps.length > 0) {
    const [node, path] = steps.pop()!;
    const waiting = steps.length;
    visit(node, path);
    // Reversed, so that the origins come in the order of the source.
    for (const step of steps.splice(waiting).reverse()) steps.push(step);
  }
  return [...found];
}

const firstHolders = new WeakMap<Analysis, Map<ts.Node, ts.Node>>();

/** Skips parameters that only pass a value on. Without it, each function in a chain would walk the whole chain. */
function firstHolder(analysis: Analysis, declaration: ts.Node): ts.Node {
  const known = cached(firstHolders, analysis, () => new Map<ts.Node, ts.Node>());
  const passed = new Set<ts.Node>();
  let holder = declaration;
  while (!known.has(holder) && !passed.has(holder)) {
    passed.add(holder);
    holder = soleSource(analysis, holder) ?? holder;
  }
  const first = known.get(holder) ?? holder;
  for (const each of passed) known.set(each, first);
  return first;
}

/** For a parameter with one caller, the declaration of the name that is passed. */
function soleSource({ program, sources }: Analysis, holder: ts.Node): ts.Node | undefined {
  if (!ts.isParameter(holder) || iteratedBy(holder.parent as FunctionNode)) return undefined;
  const given = sources.givenTo(holder);
  return given.length === 1 ? program.declarationOf(given[0]!) : undefined;
}

/** The tool's name, as written beside a schema: the first argument of the call, or a `name` in the same object. */
export function nameBeside(analysis: Analysis, schema: ts.Node): string | undefined {
  const textOf = (node: ts.Expression | undefined): string | undefined => {
    const origins = node ? originsOf(analysis, node) : [];
    const text = origins.length === 1 ? literalText(origins[0]) : undefined;
    // With a space in it, it is a description.
    return text?.includes(' ') ? undefined : text;
  };
  for (let node = schema.parent; !ts.isStatement(node) && !ts.isFunctionLike(node); node = node.parent) {
    const name = ts.isObjectLiteralExpression(node)
      ? findProperty(node, 'name')
      : ts.isCallExpression(node)
        ? node.arguments.find(textOf)
        : undefined;
    if (textOf(name) !== undefined) return textOf(name);
  }
  return undefined;
}
