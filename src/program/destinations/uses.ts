// The accepted uses of a value, outside calls. Whatever is not listed here is an escape.
import type { Analysis } from '../analysis.js';
import { initializerOf } from '../program.js';
import type { Variable } from '../scopes.js';
import {
  accessedName,
  alternativesOf,
  callOf,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isAssignment,
  isOperator,
  isWritten,
  keyText,
  rewrap,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { PRIMITIVE_PROPERTIES } from '../zod-api.js';
import { afterArgument, afterSpreadArgument, storedIn } from './arguments.js';
import { storedInField } from './instances.js';
import { afterCallbackResult, afterMethodCall } from './methods.js';
import {
  ANY,
  at,
  copiesOf,
  edited,
  escapes,
  held,
  inLazy,
  inVariable,
  itemsOf,
  membersOf,
  type Step,
  stored,
  type Tracked,
  withDepth,
} from './tracked.js';

/** An array literal up to this long may be a tuple, whose positions are worth telling apart. */
const LONGEST_TUPLE = 4;

/** Looks at what the code around an expression does with its value. */
export function afterExpression(analysis: Analysis, expression: ts.Node, tracked: Tracked): Step[] {
  const node = rewrap(expression);
  const { parent } = node;
  if (isAccess(parent)) return parent.expression === node ? afterAccess(analysis, parent, tracked) : [];
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const index = parent.arguments?.indexOf(node as ts.Expression) ?? -1;
    return index === -1 ? [] : afterArgument(analysis, parent, index, tracked);
  }
  if (ts.isSpreadAssignment(parent)) return copiesOf(tracked).map(copy => at(parent.parent, copy));
  if (ts.isSpreadElement(parent)) return afterSpread(analysis, parent, tracked);
  if (ts.isArrayLiteralExpression(parent)) return [at(parent, held(tracked, indexIn(parent, node)))];
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
    const key = keyText(parent.name) ?? ANY;
    return key === '__proto__' ? escapes(parent, tracked) : [at(parent.parent, held(tracked, key))];
  }
  if (alternativesOf(parent)?.includes(node as ts.Expression) || ts.isAwaitExpression(parent))
    return [at(parent, tracked)];
  if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer)) {
    const [variable] = parent.initializer.declarations;
    return itemsOf(tracked).map(item => inVariable(variable!, item));
  }
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
    return [{ kind: 'result', node: enclosingFunction(node)!, tracked }];
  if (isAssignment(parent)) return parent.left === node ? [] : afterAssignment(analysis, parent, tracked);
  if (ts.isPropertyDeclaration(parent)) return storedInField(parent, tracked);
  const isDefault = (ts.isParameter(parent) || ts.isBindingElement(parent)) && parent.initializer === node;
  if (isDefault || (initializerOf(parent) === node && !ts.isBinaryExpression(parent)))
    return [inVariable(parent, tracked)];
  return onlyReads(parent) ? [] : escapes(node, tracked);
}

export function afterVariable({ references }: Analysis, declaration: ts.Node, tracked: Tracked): Step[] {
  const pattern = (declaration as Partial<Variable>).name;
  if (pattern && (ts.isObjectBindingPattern(pattern) || ts.isArrayBindingPattern(pattern))) {
    return [...pattern.elements].flatMap((element, index) =>
      ts.isBindingElement(element) ? boundTo(element, index, tracked).map(part => inVariable(element, part)) : [],
    );
  }
  const isProperty = ts.isParameter(declaration) && ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  const escape = references.unseenUse(declaration);
  return [
    ...(escape ? escapes(escape, tracked) : []),
    ...(isProperty ? storedInField(declaration, tracked) : []),
    ...references.to(declaration).map(use => at(use, tracked)),
  ];
}

export function afterResult(analysis: Analysis, owner: FunctionNode, tracked: Tracked): Step[] {
  const returned = withDepth(tracked, -1);
  if (ts.isGetAccessor(owner) && ts.isObjectLiteralExpression(owner.parent))
    return [...inLazy(owner, tracked), at(owner.parent, held(tracked, keyText(owner.name) ?? ANY))];
  const asCallback = afterCallbackResult(analysis, owner, tracked);
  if (asCallback) return asCallback;
  const { calls, isClosed } = analysis.calls.directCallersOf(owner);
  // What an async function returns can be had without `await`, but only through `then`, which is no accepted use.
  const steps = calls.map(call => at(call, returned));
  return isClosed && !owner.asteriskToken ? steps : [...escapes(owner, tracked), ...steps];
}

function boundTo(element: ts.BindingElement, index: number, tracked: Tracked): Tracked[] {
  if (ts.isObjectBindingPattern(element.parent))
    return element.dotDotDotToken
      ? copiesOf(tracked)
      : readMember(tracked, keyText(element.propertyName ?? element.name));
  if (element.dotDotDotToken) return itemsOf(tracked).map(item => held(item, ANY));
  return tracked.path[0] === undefined || tracked.path[0].startsWith(ANY)
    ? itemsOf(tracked)
    : membersOf(tracked, String(index));
}

function readMember(tracked: Tracked, key: string | undefined): Tracked[] {
  const isSchema = tracked.shared === 'schema' && tracked.path.length === 0;
  if (!isSchema) return membersOf(tracked, key);
  if (key === 'shape') return [{ ...tracked, shared: SHAPE }];
  return PRIMITIVE_PROPERTIES.has(key ?? '') ? [] : [tracked];
}

const SHAPE = { members: new Map<string, never>(), others: ['schema' as const] };

function afterAccess(analysis: Analysis, access: ts.AccessExpression, tracked: Tracked): Step[] {
  const key = ts.isElementAccessExpression(access)
    ? keyText(unwrapLiteral(access.argumentExpression))
    : accessedName(access);
  if (isWritten(access)) {
    if (tracked.path.length === 0) return edited(access);
    // `holder.key ??= other` also gives what was there.
    const { parent } = rewrap(access);
    const alsoReads = isAssignment(parent) && parent.operatorToken.kind !== ts.SyntaxKind.EqualsToken;
    return alsoReads ? membersOf(tracked, key).map(member => at(parent, member)) : [];
  }
  const call = callOf(access);
  if (call) return afterMethodCall(analysis, call, key, tracked);
  return readMember(tracked, key).map(member => at(access, member));
}

function unwrapLiteral(node: ts.Expression): ts.Node | undefined {
  return ts.isLiteralExpression(unwrap(node)) ? unwrap(node) : undefined;
}

function afterSpread(analysis: Analysis, spread: ts.SpreadElement, tracked: Tracked): Step[] {
  const { parent } = spread;
  if (ts.isArrayLiteralExpression(parent)) return itemsOf(tracked).map(item => at(parent, held(item, ANY)));
  return afterSpreadArgument(analysis, parent, parent.arguments!.indexOf(spread), tracked);
}

function indexIn({ elements }: ts.ArrayLiteralExpression, element: ts.Node): string {
  const isTuple = elements.length <= LONGEST_TUPLE && !elements.some(ts.isSpreadElement);
  return isTuple ? String(elements.indexOf(element as ts.Expression)) : ANY;
}

function afterAssignment(analysis: Analysis, assignment: ts.BinaryExpression, tracked: Tracked): Step[] {
  const target = unwrap(assignment.left);
  const declaration = analysis.program.declarationOf(target);
  const steps = declaration
    ? [inVariable(declaration, stored(tracked))]
    : isAccess(target)
      ? storedIn(analysis, target.expression, held(tracked, accessedName(target) ?? ANY))
      : escapes(assignment, tracked);
  return [...steps, at(assignment, tracked)];
}

function onlyReads(parent: ts.Node): boolean {
  if (ts.isBinaryExpression(parent)) return !isOperator(parent, ts.SyntaxKind.CommaToken);
  if (ts.isTemplateSpan(parent)) return !ts.isTaggedTemplateExpression(parent.parent.parent);
  return (
    ts.isExpressionStatement(parent) ||
    ts.isIfStatement(parent) ||
    ts.isForInStatement(parent) ||
    ts.isSwitchStatement(parent) ||
    ts.isConditionalExpression(parent) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isVoidExpression(parent)
  );
}
