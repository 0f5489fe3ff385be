// What a class inherits from, what derives from it, and which class a receiver is of.
import { type PackageMeaning, type Program, valueNamedBy } from './program.js';
import type { References } from './references.js';
import { accessedName, baseOf, type FunctionNode, isAccess, isFunction, keyText, rewrap, unwrap } from './syntax.js';
import { ts } from './typescript.js';

/** A class of the project, or a library's. */
export type AnyClass = ts.ClassLikeDeclaration | PackageMeaning;

const { SuperKeyword, ThisKeyword } = ts.SyntaxKind;
const MOST_ALIASES = 8;

export const isLibraryClass = (kind: AnyClass): kind is PackageMeaning => kind.kind === 'package';

/** A class, or the one that an expression names, and those above it as far as they can be followed. */
export function lineageOf(program: Program, start: ts.ClassLikeDeclaration | ts.Expression | undefined): AnyClass[] {
  const classes = new Set<AnyClass>();
  for (let next = start; next;) {
    const value = ts.isClassLike(next) ? next : valueNamedBy(program, next);
    const own = value && ts.isClassLike(value) ? value : undefined;
    const found = own ?? program.packageOf(next as ts.Expression);
    if (!found || classes.has(found)) break;
    classes.add(found);
    next = own && baseOf(own);
  }
  return [...classes];
}

/** The same, without a library's class at its end. */
export function ownLineageOf(...args: Parameters<typeof lineageOf>): ts.ClassLikeDeclaration[] {
  return lineageOf(...args).flatMap(kind => (isLibraryClass(kind) ? [] : [kind]));
}

/** The lineage of a receiver's class, as far as its declaration shows. */
export function classesOf(program: Program, receiver: ts.Expression, depth = 0): AnyClass[] {
  const node = unwrap(receiver);
  if (ts.isNewExpression(node)) return lineageOf(program, node.expression);
  if (node.kind === ThisKeyword || node.kind === SuperKeyword)
    return lineageOf(program, ts.findAncestor(node, ts.isClassLike));
  const holder = (program.declarationOf(node) ?? fieldBehind(node)) as Partial<ts.VariableDeclaration> | undefined;
  const { type, initializer } = holder ?? {};
  const built = initializer && depth < MOST_ALIASES ? classesOf(program, initializer, depth + 1) : [];
  if (built.length > 0 || !type || !ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName)) return built;
  // A value of one of the project's own types may be of any subclass.
  return lineageOf(program, type.typeName).filter(isLibraryClass);
}

/** The first method of that name among these classes, also where a field holds it. */
export function methodAmong(classes: ts.ClassLikeDeclaration[], name: string | undefined): FunctionNode | undefined {
  return classes
    .flatMap(({ members }) => members)
    .filter(member => name !== undefined && member.name?.getText() === name)
    .map<ts.Node>(member => (member as ts.PropertyDeclaration).initializer ?? member)
    .find(isFunction);
}

/** The first constructor among these classes. */
export function constructorAmong(classes: ts.ClassLikeDeclaration[]): ts.ConstructorDeclaration | undefined {
  return classes.flatMap(({ members }) => members.filter(ts.isConstructorDeclaration)).find(({ body }) => body);
}

export function subclassesOf(references: References, base: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] {
  return references.to(holderOf(base)).flatMap(reference => {
    const { parent } = rewrap(reference);
    const isBase = ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent);
    return isBase && ts.isClassLike(parent.parent.parent) ? [parent.parent.parent] : [];
  });
}

/** The class and all that derive from it. */
export function familyOf(references: References, base: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] {
  const family = new Set([base]);
  for (const member of family) for (const subclass of subclassesOf(references, member)) family.add(subclass);
  return [...family];
}

/** The declaration by which other code names a class. */
export function holderOf(node: ts.ClassLikeDeclaration): ts.Node {
  return ts.isClassExpression(node) ? rewrap(node).parent : node;
}

/** The field or parameter property behind `this.name`. */
function fieldBehind(node: ts.Expression): ts.Node | undefined {
  if (!isAccess(node) || node.expression.kind !== ThisKeyword) return undefined;
  const members = ts.findAncestor(node, ts.isClassLike)?.members ?? [];
  return members
    .flatMap<ts.NamedDeclaration>(member => (ts.isConstructorDeclaration(member) ? member.parameters : member))
    .find(({ name }) => keyText(name) === accessedName(node));
}
