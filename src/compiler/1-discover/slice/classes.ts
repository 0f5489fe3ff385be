// Copies a class so that building an instance runs next to nothing: each member is evaluated when it is read.
import { methodAmong, ownLineageOf } from '../../../program/classes.js';
import {
  accessedName,
  callOf,
  contains,
  hasModifier,
  isAccess,
  isFunction,
  isOperator,
  isReference,
  iteratedBy,
  keyText,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { setsListener, writeAt, writesToThis } from '../../../program/writes.js';
import type { Copier } from './fragment.js';
import { type Linker, memberKey } from './linker.js';
import { failure } from './operands.js';

const quote = JSON.stringify;

export function copyField(copier: Copier, field: ts.PropertyDeclaration): string | undefined {
  const key = ts.isPrivateIdentifier(field.name) ? memberKey(field.name.text) : keyText(field.name);
  if (key === undefined) return undefined;
  if (!field.initializer) return '';
  const modifier = hasModifier(field, ts.SyntaxKind.StaticKeyword) ? 'static ' : '';
  return `${modifier}#__field${field.parent.members.indexOf(field)} = __s.put(this, ${quote(key)}, ${copier.later(field.initializer)});`;
}

export function copyConstructor(copier: Copier, linker: Linker, constructor: ts.ConstructorDeclaration): string {
  const { parameters, body } = constructor;
  const fields = parameters
    .filter(parameter => ts.isParameterPropertyDeclaration(parameter, constructor))
    .map(({ name }) => `__s.put(this, ${quote(name.getText())}, ${name.getText()});`);
  const kept = body!.statements.filter(statement => isKept(linker, statement, constructor));
  const statements = kept.map(statement => {
    if (buildsInstance(statement, constructor)) return copyAssignment(copier, statement) ?? copier.print(statement);
    const lost = failure({ kind: 'changed', code: '`this`', at: linker.program.where(statement) });
    const keys = [...keysFilledBy(linker, statement, constructor.parent)].map(memberKey);
    return `__s.change(() => this, ${quote(keys)}, () => ${lost}, () => { ${copier.print(statement)} })`;
  });
  statements.splice(kept.findIndex(isSuperCall) + 1, 0, ...fields);
  return `constructor(${parameters.map(copier.print).join(', ')}) {\n${statements.join(';\n')}\n}`;
}

/** Whether the copy of the constructor around the node keeps it. */
export function isRunByConstructor(linker: Linker, node: ts.Node): boolean {
  const statement = ts.findAncestor(
    node,
    above => !!above.parent?.parent && ts.isConstructorDeclaration(above.parent.parent),
  );
  return !!statement && isKept(linker, statement as ts.Statement, statement.parent.parent as ts.ConstructorDeclaration);
}

function isKept(linker: Linker, statement: ts.Statement, constructor: ts.ConstructorDeclaration): boolean {
  return buildsInstance(statement, constructor) || keysFilledBy(linker, statement, constructor.parent).size > 0;
}

/** The fields that a statement fills through methods that call others, as a registry's `this.addAll()` does. */
function keysFilledBy(linker: Linker, statement: ts.Statement, owner: ts.ClassLikeDeclaration): Set<string> {
  const keys = new Set<string>();
  // Those methods would register too. The fields of such a class are filled where they are read.
  if (linker.holdsSite(owner)) return keys;
  const reached = new Set<ts.Node>([statement]);
  for (const code of reached)
    walkValues(code, node => {
      if (node.kind !== ts.SyntaxKind.ThisKeyword) return node === code || !isFunction(node) || !!iteratedBy(node);
      const write = writeAt(node);
      if (write?.path[0] !== undefined && !setsListener(write)) keys.add(write.path[0]);
      const method = callOf(node.parent) && methodAmong(ownLineageOf(linker.program, owner), accessedName(node.parent));
      if (method) reached.add(method);
      return false;
    });
  return keys;
}

function isSuperCall(statement: ts.Statement): boolean {
  const call = ts.isExpressionStatement(statement) && statement.expression;
  return !!call && ts.isCallExpression(call) && call.expression.kind === ts.SyntaxKind.SuperKeyword;
}

/** Whatever else a constructor does, such as connecting or registering, is left out. */
function buildsInstance(statement: ts.Statement, constructor: ts.ConstructorDeclaration): boolean {
  if (isSuperCall(statement) || ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement)) return true;
  const changesThis = (code: ts.Node): boolean => writesToThis(code).some(write => !setsListener(write));
  let builds = changesThis(statement);
  walkValues(statement, node => {
    const name =
      isAccess(node) &&
      node.expression.kind === ts.SyntaxKind.ThisKeyword &&
      ts.isCallExpression(node.parent) &&
      accessedName(node);
    const method = name && constructor.parent.members.find(member => keyText(member.name) === name);
    if (method && !contains(method, node)) builds ||= changesThis(method);
    builds ||= isReference(node) && writeAt(node) !== undefined;
    return !ts.isFunctionLike(node);
  });
  return builds;
}

function copyAssignment(copier: Copier, statement: ts.Statement): string | undefined {
  const node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  if (!node || !isOperator(node, ts.SyntaxKind.EqualsToken) || !isAccess(node.left)) return undefined;
  const key = node.left.expression.kind === ts.SyntaxKind.ThisKeyword ? accessedName(node.left) : undefined;
  return key === undefined ? undefined : `__s.put(this, ${quote(memberKey(key))}, ${copier.later(node.right)})`;
}
