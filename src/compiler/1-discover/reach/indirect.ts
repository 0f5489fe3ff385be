// A function that is handed on, or kept in a table, is called elsewhere. This finds what stands before those calls.
import type { Analysis } from '../../../program/analysis.js';
import { functionNamedBy, initializerOf } from '../../../program/program.js';
import { variablesOf } from '../../../program/scopes.js';
import {
  accessedName,
  callOf,
  contains,
  enclosingFunction,
  excerpt,
  isAccess,
  isFunction,
  isIterating,
  isOperator,
  rewrap,
  runtimeParameters,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { readThrough } from '../../../program/writes.js';
import { type Guard, guardsOf } from './guards.js';
import type { Unit } from './units.js';

/** Any of these lists must hold. */
export type Options = Guard[][];

const UNGUARDED: Options = [[]];

/** What must hold, beyond reaching a mention of the unit, for that mention to make it run. */
export function optionsAfter(analysis: Analysis, unit: Unit, mention: ts.Node): Options {
  if (isFunction(unit)) return asArgument(analysis, mention);
  return initializerOf(unit) ? asTable(analysis, unit, mention) : UNGUARDED;
}

function asArgument({ program, references }: Analysis, mention: ts.Node): Options {
  const node = rewrap(mention) as ts.Expression;
  const { parent: call } = node;
  if (!ts.isCallExpression(call) || call.expression === node) return UNGUARDED;
  if (/^set(Timeout|Interval)$/.test(program.builtIn(call.expression) ?? '')) return only(call, 'a timer');
  const callee = functionNamedBy(program, call.expression);
  const parameter = callee && runtimeParameters(callee)[call.arguments.indexOf(node)];
  const uses = parameter && !parameter.dotDotDotToken ? references.to(parameter) : [];
  return uses.length > 0 && uses.every(use => enclosingFunction(use) === callee)
    ? uses.map(use => guardsOf(use))
    : UNGUARDED;
}

function asTable(analysis: Analysis, table: ts.Node, mention: ts.Node): Options {
  const node = rewrap(mention);
  const { parent } = node;
  if (readsOnlyKeys(analysis, node)) return [];
  if (ts.isElementAccessExpression(parent) && parent.expression === node && accessedName(parent) === undefined) {
    const key = parent.argumentExpression;
    if (isEachKey(analysis, table, key)) return UNGUARDED;
    return only(key, `the value of ${excerpt(key)}`);
  }
  const isListed =
    ts.isCallExpression(parent) && /^Object\.(values|entries)$/.test(analysis.program.builtIn(parent.expression) ?? '');
  return amongElements(analysis, isListed ? parent : node);
}

function readsOnlyKeys({ program }: Analysis, node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isCallExpression(parent)) return /^Object\.(keys|hasOwn)$/.test(program.builtIn(parent.expression) ?? '');
  return ts.isForInStatement(parent) || (isOperator(parent, ts.SyntaxKind.InKeyword) && parent.right === node);
}

/** Whether the key is the variable of a loop over all keys of the table. */
function isEachKey({ program }: Analysis, table: ts.Node, key: ts.Expression): boolean {
  const loop = program.declarationOf(key)?.parent.parent;
  if (!loop || (!ts.isForOfStatement(loop) && !ts.isForInStatement(loop))) return false;
  const list = unwrap(loop.expression);
  const isKeys = ts.isCallExpression(list) && program.builtIn(list.expression) === 'Object.keys';
  const listed = ts.isForInStatement(loop) ? list : isKeys ? list.arguments[0] : undefined;
  return !!listed && program.declarationOf(listed) === table;
}

/** For a list that a loop runs over: the guards of each call of an element, and each filter on the way there. */
function amongElements(analysis: Analysis, list: ts.Node): Options {
  const { parent } = rewrap(list);
  const call = isAccess(parent) ? callOf(parent) : undefined;
  const callback = call?.arguments[0] && unwrap(call.arguments[0]);
  if (callback && accessedName(parent) === 'filter') {
    const [filter] = only(callback, `the filter ${excerpt(callback)}`);
    return amongElements(analysis, call).map(guards => [...filter!, ...guards]);
  }
  const head = ts.isForOfStatement(parent) ? parent.initializer : undefined;
  const element =
    head && ts.isVariableDeclarationList(head)
      ? head.declarations[0]
      : callback && isIterating(parent) && isFunction(callback)
        ? runtimeParameters(callback)[0]
        : undefined;
  const uses = element ? variablesOf(element).flatMap(variable => analysis.references.to(variable)) : [];
  const calls = uses.flatMap(use => callOf(readThrough(use).node) ?? []);
  const isInLoop = (inner: ts.Node): boolean => enclosingFunction(inner) === enclosingFunction(element!);
  if (calls.length === 0 || !calls.every(isInLoop)) return UNGUARDED;
  const options = calls.map(each => guardsOf(each, head && parent));
  // A call within a test, such as `name.startsWith('admin')`, only decides about the others.
  return options.filter(
    (_, index) => !options.flat().some(({ test }) => ts.isExpression(test) && contains(test, calls[index]!)),
  );
}

function only(test: ts.Node, text: string): Options {
  return [[{ test, wanted: true, text }]];
}
