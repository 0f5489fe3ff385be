// A registry may be filled by code to which it is handed. Such a call cannot be replayed, but it must not go unnoticed.
import type { Analysis } from '../../../program/analysis.js';
import { initializerOf } from '../../../program/program.js';
import { accessedName, isAccess, isFunction, rewrap, runtimeParameters, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Changes } from './changes.js';

/** The calls that may add to the instance in a variable, and that are not among its changes. */
export function unseenFills(analysis: Analysis, changes: Changes, variable: ts.Node): ts.Node[] {
  const { program, references, members, calls } = analysis;
  const built = constructionOf(variable);
  const kind = built && program.declarationOf(built.expression);
  if (!kind || !ts.isClassLike(kind)) return [];
  const isHandedOn = references.to(variable).some(mention => !isAccess(rewrap(mention).parent));
  const mayBeOnIt = ({ expression }: ts.CallExpression | ts.NewExpression): boolean => {
    const callee = unwrap(expression);
    const root = rootOf(callee);
    const holder = program.declarationOf(root);
    if (holder === variable) return true;
    if (!isHandedOn || (holder && constructionOf(holder))) return false;
    if (root.kind !== ts.SyntaxKind.ThisKeyword) return true;
    // `this.add(…)` is followed from the call that leads there.
    const field = isAccess(callee) ? accessedName(unwrap(callee.expression)) : undefined;
    return (
      field !== undefined &&
      !members
        .found(field)
        .definitions.some(value => value.getSourceFile() === root.getSourceFile() && isMadeThere(value))
    );
  };
  const adding = kind.members.filter(
    (member): member is ts.MethodDeclaration =>
      ts.isMethodDeclaration(member) &&
      isFunction(member) &&
      runtimeParameters(member).length > 0 &&
      changes.by(member).some(({ node, path }) => ts.isCallExpression(node) || path.at(-1) === undefined),
  );
  return adding
    .flatMap(method => calls.callersOf(method).calls.map(({ node }) => node))
    .filter(call => !changes.followed.has(call) && mayBeOnIt(call));
}

function constructionOf(declaration: ts.Node): ts.NewExpression | undefined {
  const initializer = initializerOf(declaration);
  const value = initializer && unwrap(initializer);
  return value && ts.isNewExpression(value) ? value : undefined;
}

function rootOf(start: ts.Expression): ts.Expression {
  let node = start;
  while (isAccess(node) || ts.isCallExpression(node)) node = unwrap(node.expression);
  return node;
}

function isMadeThere(value: ts.Node): boolean {
  return ts.isNewExpression(value) || ts.isArrayLiteralExpression(value);
}
