// Code that stands between all registrations and the list: a replacement of the SDK's method, or an edit of its store.
import type { Analysis } from '../../../program/analysis.js';
import {
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isFunction,
  isReference,
  runtimeParameters,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isLogging } from '../slice/conditions.js';
import { switchAt } from './handles.js';

/** The calls by which a replacement of a method passes its arguments on. */
export function forwardingCalls({ program }: Analysis, override: FunctionNode): ts.CallExpression[] {
  const [first, ...others] = runtimeParameters(override);
  const rest = [first, ...others].find(parameter => parameter?.dotDotDotToken);
  const isAll = (argument: ts.Expression): boolean => {
    const node = unwrap(ts.isSpreadElement(argument) ? argument.expression : argument);
    if (ts.isArrayLiteralExpression(node)) return node.elements.some(isAll);
    return isReference(node) && (node.text === 'arguments' || (!!rest && program.declarationOf(node) === rest));
  };
  // As in `original(name, config, handler)` and `original.call(this, name, config, handler)`.
  const isEach = (args: readonly ts.Expression[]): boolean =>
    others.length > 0 &&
    args.length > others.length &&
    args.slice(0, 2).some(argument => program.declarationOf(argument) === first);
  const calls: ts.CallExpression[] = [];
  walkValues(override, node => {
    if (ts.isCallExpression(node) && !isLogging(node) && (node.arguments.some(isAll) || isEach(node.arguments)))
      calls.push(node);
    return node === override || !isFunction(node);
  });
  return calls;
}

/** What deletes or disables something, in the functions that read one of the SDK's private stores. */
export function removalsFrom({ members, sources }: Analysis, store: string): ts.Node[] {
  const { reads } = members.found(store);
  const isStore = (node: ts.Expression): boolean => sources.of(node).some(source => reads.includes(source));
  const removals: ts.Node[] = [];
  for (const scope of new Set(reads.map(read => enclosingFunction(read) ?? read.getSourceFile())))
    walkValues(scope, node => {
      const deleted = ts.isDeleteExpression(node) ? unwrap(node.expression) : undefined;
      if (deleted && isAccess(deleted) && isStore(deleted.expression)) removals.push(node);
      if (isAccess(node)) removals.push(...switchAt(node).flatMap(one => (one.enables === true ? [] : one.node)));
    });
  return removals;
}
