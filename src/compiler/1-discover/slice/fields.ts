// The instance that `this` stands for, with the fields that its methods have filled by the time one is read.
import type { Analysis } from '../../../program/analysis.js';
import { ownLineageOf } from '../../../program/classes.js';
import { accessedName, contains, excerpt, type FunctionNode, isFunction, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Changes } from './changes.js';
import { isRunByConstructor } from './classes.js';
import { versionOf } from './history.js';
import { thisOwner } from './laziness.js';
import { Replay } from './replay.js';
import type { Slicer } from './slicer.js';

interface Instance {
  node: ts.Node;
  /** Its class and those that derive from it. */
  family: ts.ClassLikeDeclaration[];
  /** Builds it, as its constructor leaves it. */
  code: string;
}

export function readInstance(
  slicer: Slicer,
  analysis: Analysis,
  changes: Changes,
  { node, family, code }: Instance,
): string {
  const classes = new Set(family.flatMap(kind => ownLineageOf(analysis.program, kind)));
  const methods = [...classes].flatMap(methodsOf);
  const keys = keysReadWith(accessedName(node.parent), methods);
  // A method that is called to give the value makes its own changes then.
  const writes = methods
    .filter(({ name, method }) => !keys.has(name) || contains(method, node))
    .flatMap(({ method }) => changes.by(method))
    .filter(({ path, inner }) => keys.has(path[0]) && inner?.value.kind !== ts.SyntaxKind.ThisKeyword);
  if (writes.length === 0) return code;

  const made = family.flatMap(kind => analysis.calls.callersOf(kind).calls);
  const declaration = made.length === 1 ? made[0]!.node : family[0]!;
  const isDone = (call: ts.Node): boolean =>
    classes.has(thisOwner(call).parent as never) && isRunByConstructor(slicer, call);
  const history = slicer.histories.of(declaration, writes, node, isDone);
  // Calls are matched by name, which does not tell one instance from another.
  if (made.length > 1 || family.length > 1) {
    history.elsewhere.push(...(history.earlier.some(({ called }) => called) ? writes : []));
    history.earlier = history.earlier.filter(({ called }) => !called);
  }
  if (history.earlier.length + history.elsewhere.length === 0) return code;
  const is = (self: ts.Node): boolean =>
    self.kind === ts.SyntaxKind.ThisKeyword && classes.has(thisOwner(self).parent as never);
  const replay = new Replay(slicer, { is, name: excerpt(node.parent), declaration, mention: node });
  return slicer.cell(`${code} ${[...keys].join()} ${versionOf(history, node)}`, () => replay.after(code, history), {
    isLocal: true,
  });
}

interface Method {
  name: string | undefined;
  method: FunctionNode;
}

function methodsOf({ members }: ts.ClassLikeDeclaration): Method[] {
  return members.flatMap(member => {
    const method = (member as ts.PropertyDeclaration).initializer ?? member;
    return isFunction(method) && !ts.isConstructorDeclaration(method) ? [{ name: member.name?.getText(), method }] : [];
  });
}

/** The member itself, and for a method those that it reads in turn. */
function keysReadWith(key: string | undefined, methods: Method[]): Set<string | undefined> {
  const keys = new Set(key === undefined ? [] : [key]);
  for (const read of keys)
    for (const { method } of methods.filter(({ name }) => name === read))
      walkValues(method, node => {
        const name = node.kind === ts.SyntaxKind.ThisKeyword ? accessedName(node.parent) : undefined;
        if (name !== undefined) keys.add(name);
      });
  return keys;
}
