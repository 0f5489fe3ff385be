// What the receiver of a method is, as far as its declaration shows.
import { adaptersOf } from '../../adapters/index.js';
import { classesOf, isLibraryClass, lineageOf } from '../../program/classes.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { accessedName, baseOf, contains, isFunction, keyText, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isKnownLibrary } from '../../project/packages.js';
import { isBundledServer } from './bundled.js';

/** The library's export that a call, a `new` or a `super(…)` hands its arguments to as they are. */
export function exportCalledBy(
  program: Program,
  call: ts.CallExpression | ts.NewExpression,
): PackageMeaning | undefined {
  const isSuper = call.expression.kind === ts.SyntaxKind.SuperKeyword;
  if (ts.isCallExpression(call) && !isSuper) return program.packageOf(call.expression);
  const owner = isSuper ? ts.findAncestor(call, ts.isClassLike) : undefined;
  const first = lineageOf(program, owner ? baseOf(owner) : call.expression).find(
    kind => isLibraryClass(kind) || kind.members.some(ts.isConstructorDeclaration),
  );
  return first && isLibraryClass(first) ? first : undefined;
}

/** The library's class or type that the receiver is of. */
export function libraryOf(program: Program, receiver: ts.Expression): PackageMeaning | undefined {
  return classesOf(program, receiver).find(isLibraryClass);
}

/** Whether the receiver is plainly not a server: a module, a global, or a class of the project with no base. */
export function isForeignReceiver(program: Program, receiver: ts.Expression, method: string): boolean {
  const meaning = program.meaning(receiver);
  if (meaning?.kind === 'package')
    return !isKnownLibrary(meaning.specifier) && adaptersOf(meaning.specifier).length === 0;
  if (meaning?.kind === 'global') return !isNamedLikeServer(receiver);
  if (meaning?.kind === 'module') return true;
  const [owner] = classesOf(program, receiver);
  if (!owner || isLibraryClass(owner) || baseOf(owner)) return false;
  if (isBundledServer(owner)) return contains(owner, receiver);
  return owner.members.some(member => isFunction(member) && keyText(member.name) === method);
}

/** Plain JavaScript often has nothing but a parameter's name to say what it is. */
export function isNamedLikeServer(receiver: ts.Expression): boolean {
  const node = unwrap(receiver);
  if (ts.isCallExpression(node)) return isNamedLikeServer(node.expression);
  return /server|mcp/i.test((ts.isIdentifier(node) ? node.text : accessedName(node)) ?? '');
}
