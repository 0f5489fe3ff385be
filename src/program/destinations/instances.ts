// A value in a field of one of the project's classes is followed through every instance of that class.
import type { Analysis } from '../analysis.js';
import { baseOf, hasModifier, isFunction, isOperator, keyText, rewrap, walkValues } from '../syntax.js';
import { ts } from '../typescript.js';
import { ANY, at, escapes, held, type Step, stored, type Tracked } from './tracked.js';

/** `member` is a property or a constructor's parameter that declares one. */
export function storedInField(member: ts.NamedDeclaration, tracked: Tracked): Step[] {
  const key = member.name && ts.isPrivateIdentifier(member.name) ? member.name.text : keyText(member.name);
  return storedInInstance(member, held(tracked, key ?? ANY));
}

/** `inside` is a member of a class, or a `this` in one. */
export function storedInInstance(inside: ts.Node, tracked: Tracked): Step[] {
  const member = ts.findAncestor(
    inside,
    node => !ts.isArrowFunction(node) && (isFunction(node) || ts.isClassElement(node)),
  );
  const isOfInstance = member && ts.isClassDeclaration(member.parent) && !isStatic(member);
  return isOfInstance
    ? [{ kind: 'instance', node: member.parent, tracked: stored(tracked) }]
    : escapes(inside, tracked);
}

export function afterInstance(analysis: Analysis, owner: ts.ClassDeclaration, tracked: Tracked): Step[] {
  return instancesOf(analysis, owner)?.map(holder => at(holder, tracked)) ?? escapes(owner, tracked);
}

function isStatic(member: ts.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
}

/** Each `new` of the class or of a relative, and each `this` in them. Undefined if other code may get an instance. */
function instancesOf({ references, program }: Analysis, start: ts.ClassDeclaration): ts.Node[] | undefined {
  const family = new Set([start]);
  const instances: ts.Node[] = [];
  for (const owner of family) {
    if (references.unseenUse(owner) || isDecorated(owner)) return undefined;
    const base = baseOf(owner);
    const declaration = base && program.declarationOf(base);
    if (declaration && ts.isClassDeclaration(declaration)) family.add(declaration);
    else if (base) return undefined;
    walkValues(owner, node => {
      if (node.kind === ts.SyntaxKind.ThisKeyword) instances.push(node);
    });
    for (const use of references.to(owner).map(rewrap)) {
      const { parent } = use;
      const heir = ts.isExpressionWithTypeArguments(parent) ? parent.parent.parent : undefined;
      if (heir && ts.isClassDeclaration(heir)) family.add(heir);
      else if (ts.isNewExpression(parent) && parent.expression === use) instances.push(parent);
      else if (!isOperator(parent, ts.SyntaxKind.InstanceOfKeyword)) return undefined;
    }
  }
  return instances;
}

function isDecorated(owner: ts.ClassDeclaration): boolean {
  return [owner, ...owner.members].some(node => ts.canHaveDecorators(node) && ts.getDecorators(node)?.length);
}

/** The constructor that `new` runs, if the class is the project's and has one of its own. */
export function constructorOf(
  { sources }: Analysis,
  construction: ts.NewExpression,
): ts.ConstructorDeclaration | undefined {
  const [owner, ...others] = sources.of(construction.expression);
  if (!owner || others.length > 0 || !ts.isClassDeclaration(owner) || isDecorated(owner)) return undefined;
  return owner.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);
}
