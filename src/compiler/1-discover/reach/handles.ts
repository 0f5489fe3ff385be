// Follows what a registration returns, to the places that remove it, disable it or enable it again.
import type { Analysis } from '../../../program/analysis.js';
import { functionNamedBy, initializerOf } from '../../../program/program.js';
import {
  accessedName,
  alternativesOf,
  callOf,
  enclosingFunction,
  findProperty,
  isAccess,
  isOperator,
  isWritten,
  iteratedBy,
  keyText,
  propertyValue,
  rewrap,
  runtimeParameters,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';

export interface Switch {
  node: ts.Node;
  /** Whether clients get the tool afterwards. */
  enables: boolean | ts.Expression;
}

export interface HandleUses {
  switches: Switch[];
  /** The calls that give it another name or definition. */
  updates: ts.CallExpression[];
  /** Whether the function around the registration returns it. */
  isReturned: boolean;
  /** Whether it goes where it cannot be followed, such as into a Map. */
  isLost: boolean;
  /** Whether it is kept where another handle may be, so that a switch may mean that one. */
  isShared: boolean;
}

export function handleUsesOf({ program, references, members }: Analysis, registration: ts.Node): HandleUses {
  const found: HandleUses = { switches: [], updates: [], isReturned: false, isLost: false, isShared: false };
  const mentions = new Set([registration]);
  const follow = (nodes: ts.Node[], isShared: boolean): void => {
    found.isShared ||= isShared;
    for (const node of nodes) mentions.add(node);
  };
  for (const mention of mentions) {
    const node = rewrap(mention) as ts.Expression;
    const { parent } = node;
    const target = isOperator(parent, ts.SyntaxKind.EqualsToken) && parent.right === node ? parent.left : undefined;
    const callee = ts.isCallExpression(parent) ? functionNamedBy(program, parent.expression) : undefined;
    const variable = callee
      ? runtimeParameters(callee)[(parent as ts.CallExpression).arguments.indexOf(node)]
      : ts.isVariableDeclaration(parent)
        ? parent
        : target && program.declarationOf(target);
    const key = target ? accessedName(target) : keyText((parent as ts.NamedDeclaration).name);
    if (isAccess(parent)) {
      found.switches.push(...switchAt(parent));
      found.updates.push(...updateAt(parent));
    } else if (variable)
      follow(
        references.to(variable),
        references.to(variable).filter(isWritten).length > (target && !initializerOf(variable) ? 1 : 0),
      );
    else if (alternativesOf(parent)?.includes(node)) follow([parent], true);
    else if (key !== undefined) follow(members.found(key).reads, members.found(key).definitions.length > 1);
    else if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) {
      const owner = enclosingFunction(node)!;
      const call = rewrap(owner).parent;
      if (iteratedBy(owner)) found.isLost ||= !ts.isExpressionStatement(call.parent);
      else if (owner === enclosingFunction(registration)) found.isReturned = true;
      else found.isLost = true;
    } else found.isLost ||= !!target || ts.isCallExpression(parent) || ts.isArrayLiteralExpression(parent);
  }
  return found;
}

/** What the use of one member of a handle does to it, as the SDKs define them. */
export function switchAt(access: ts.Node): Switch[] {
  const name = accessedName(access);
  const call = callOf(access);
  const { parent } = access;
  if (name === 'enabled' && isOperator(parent, ts.SyntaxKind.EqualsToken) && parent.left === access)
    return [{ node: parent, enables: valueOf(parent.right) }];
  if (call?.arguments.length === 0 && (name === 'enable' || name === 'disable' || name === 'remove'))
    return [{ node: call, enables: name === 'enable' }];
  const updates = name === 'update' && call?.arguments[0] && unwrap(call.arguments[0]);
  if (!updates || !ts.isObjectLiteralExpression(updates)) return [];
  if (findProperty(updates, 'name')?.kind === ts.SyntaxKind.NullKeyword) return [{ node: call, enables: false }];
  const enabled = findProperty(updates, 'enabled');
  return enabled ? [{ node: call, enables: valueOf(enabled) }] : [];
}

function updateAt(access: ts.Node): ts.CallExpression[] {
  const call = accessedName(access) === 'update' ? callOf(access) : undefined;
  const updates = call?.arguments[0] && unwrap(call.arguments[0]);
  const isUnlisted = (member: ts.ObjectLiteralElementLike): boolean =>
    /^(enabled|callback)$/.test(keyText(member.name) ?? '') ||
    propertyValue(member)?.kind === ts.SyntaxKind.NullKeyword;
  return !updates || (ts.isObjectLiteralExpression(updates) && updates.properties.every(isUnlisted)) ? [] : [call];
}

function valueOf(node: ts.Expression): Switch['enables'] {
  const { kind } = unwrap(node);
  return kind === ts.SyntaxKind.TrueKeyword || (kind !== ts.SyntaxKind.FalseKeyword && node);
}
