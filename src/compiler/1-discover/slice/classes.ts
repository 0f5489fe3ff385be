// Copies a class so that building an instance runs next to nothing: each member is evaluated when it is read.
import {
  contains,
  hasModifier,
  isAccess,
  accessedName,
  isOperator,
  keyText,
  isReference,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { setsListener, writeAt, writesToThis } from '../../../program/writes.js';
import { type Copier, memberKey } from './fragment.js';

const quote = JSON.stringify;

export function copyField(copier: Copier, field: ts.PropertyDeclaration): string | undefined {
  const key = ts.isPrivateIdentifier(field.name) ? memberKey(field.name.text) : keyText(field.name);
  if (key === undefined) return undefined;
  if (!field.initializer) return '';
  const modifier = hasModifier(field, ts.SyntaxKind.StaticKeyword) ? 'static ' : '';
  return `${modifier}#__field${field.parent.members.indexOf(field)} = __s.put(this, ${quote(key)}, ${copier.later(field.initializer)});`;
}

export function copyConstructor(copier: Copier, constructor: ts.ConstructorDeclaration): string {
  const { parameters, body } = constructor;
  const fields = parameters
    .filter(parameter => ts.isParameterPropertyDeclaration(parameter, constructor))
    .map(({ name }) => `__s.put(this, ${quote(name.getText())}, ${name.getText()});`);
  const kept = body!.statements.filter(statement => buildsInstance(statement, constructor));
  const statements = kept.map(statement => copyAssignment(copier, statement) ?? copier.print(statement));
  statements.splice(kept.findIndex(isSuperCall) + 1, 0, ...fields);
  return `constructor(${parameters.map(copier.print).join(', ')}) {\n${statements.join(';\n')}\n}`;
}

/** Whether the copy of the constructor around the node keeps it. */
export function isRunByConstructor(node: ts.Node): boolean {
  const statement = ts.findAncestor(
    node,
    above => !!above.parent?.parent && ts.isConstructorDeclaration(above.parent.parent),
  );
  return !!statement && buildsInstance(statement as ts.Statement, statement.parent.parent as ts.ConstructorDeclaration);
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
