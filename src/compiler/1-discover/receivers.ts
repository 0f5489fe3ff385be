// What the receiver of a method is, as far as its declaration shows.
import { adaptersOf } from '../../adapters/index.js';
import { initializerOf, type PackageMeaning, type Program } from '../../program/program.js';
import { accessedName, baseOf, contains, isAccess, isFunction, keyText, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isKnownLibrary } from '../../project/packages.js';
import { isBundledServer } from './bundled.js';

/** A library's class, or a class of the project that extends nothing that can be followed. */
type RootClass = PackageMeaning | ts.ClassLikeDeclaration;

const { SuperKeyword, ThisKeyword } = ts.SyntaxKind;

function declaredClass(program: Program, name: ts.Expression): ts.ClassLikeDeclaration | undefined {
  const declaration = program.declarationOf(name);
  const value = declaration && (initializerOf(declaration) ?? declaration);
  return value && ts.isClassLike(value) ? value : undefined;
}

/** A class and those above it, nearest first. */
function lineage(program: Program, start: ts.ClassLikeDeclaration | ts.Expression | undefined): RootClass[] {
  const classes = new Set<RootClass>();
  for (let next = start; next;) {
    const own = ts.isClassLike(next) ? next : declaredClass(program, next);
    const found = own ?? program.packageOf(next as ts.Expression);
    if (!found || classes.has(found)) break;
    classes.add(found);
    next = own && baseOf(own);
  }
  return [...classes];
}

const isLibrary = (kind: RootClass): kind is PackageMeaning => kind.kind === 'package';

/** The library's export that a call, a `new` or a `super(…)` hands its arguments to as they are. */
export function exportCalledBy(
  program: Program,
  call: ts.CallExpression | ts.NewExpression,
): PackageMeaning | undefined {
  const isSuper = call.expression.kind === SuperKeyword;
  if (ts.isCallExpression(call) && !isSuper) return program.packageOf(call.expression);
  const owner = isSuper ? ts.findAncestor(call, ts.isClassLike) : undefined;
  const first = lineage(program, owner ? baseOf(owner) : call.expression).find(
    kind => isLibrary(kind) || kind.members.some(ts.isConstructorDeclaration),
  );
  return first && isLibrary(first) ? first : undefined;
}

/** The field or parameter property behind `this.name`. */
function fieldBehind(node: ts.Expression): ts.Node | undefined {
  if (!isAccess(node) || node.expression.kind !== ThisKeyword) return undefined;
  const members = ts.findAncestor(node, ts.isClassLike)?.members ?? [];
  return members
    .flatMap<ts.NamedDeclaration>(member => (ts.isConstructorDeclaration(member) ? member.parameters : member))
    .find(({ name }) => keyText(name) === accessedName(node));
}

function classesOf(program: Program, receiver: ts.Expression, depth = 0): RootClass[] {
  const node = unwrap(receiver);
  if (ts.isNewExpression(node)) return lineage(program, node.expression);
  if (node.kind === ThisKeyword || node.kind === SuperKeyword)
    return lineage(program, ts.findAncestor(node, ts.isClassLike));
  const holder = (program.declarationOf(node) ?? fieldBehind(node)) as Partial<ts.VariableDeclaration> | undefined;
  const { type, initializer } = holder ?? {};
  const built = initializer && depth < 8 ? classesOf(program, initializer, depth + 1) : [];
  if (built.length > 0 || !type || !ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName)) return built;
  // A value of one of the project's own types may be of any subclass.
  return lineage(program, type.typeName).filter(isLibrary);
}

/** The library's class or type that the receiver is of. */
export function libraryOf(program: Program, receiver: ts.Expression): PackageMeaning | undefined {
  return classesOf(program, receiver).find(isLibrary);
}

/** Whether the receiver is plainly not a server: a module, a global, or a class of the project with no base. */
export function isForeignReceiver(program: Program, receiver: ts.Expression, method: string): boolean {
  const meaning = program.meaning(receiver);
  if (meaning?.kind === 'package')
    return !isKnownLibrary(meaning.specifier) && adaptersOf(meaning.specifier).length === 0;
  if (meaning?.kind === 'global') return !isNamedLikeServer(receiver);
  if (meaning?.kind === 'module') return true;
  const [owner] = classesOf(program, receiver);
  if (!owner || isLibrary(owner) || baseOf(owner)) return false;
  if (isBundledServer(owner)) return contains(owner, receiver);
  return owner.members.some(member => isFunction(member) && keyText(member.name) === method);
}

/** Plain JavaScript often has nothing but a parameter's name to say what it is. */
export function isNamedLikeServer(receiver: ts.Expression): boolean {
  const node = unwrap(receiver);
  if (ts.isCallExpression(node)) return isNamedLikeServer(node.expression);
  return /server|mcp/i.test((ts.isIdentifier(node) ? node.text : accessedName(node)) ?? '');
}
