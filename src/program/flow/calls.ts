// The call graph, built as it is asked for: what a call may run, and which calls may run a function.
import type { Analysis } from '../analysis.js';
import { cached, cachedRecursively } from '../cached.js';
import { constructorAmong, familyOf, methodAmong, ownLineageOf, subclassesOf } from '../classes.js';
import { functionNamedBy, initializerOf, valueNamedBy } from '../program.js';
import {
  accessedName,
  callOf,
  contains,
  dottedName,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  rewrap,
  unwrap,
  walkValues,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { type Callers, CallSearch } from './forward.js';

export interface Callees {
  functions: FunctionNode[];
  /** Whether a library's method may get the arguments, and keep the schemas among them. */
  registers: boolean;
  /** Set where the call may run code that cannot be followed. */
  unknown?: ts.Node;
}

export interface DirectCallers {
  calls: ts.CallExpression[];
  /** Whether it is sure to be used in no other way, also by an import that cannot be followed. */
  isClosed: boolean;
}

export const NONE: Callees = { functions: [], registers: false };
const { SuperKeyword, ThisKeyword } = ts.SyntaxKind;

export class CallGraph {
  private readonly analysis: Analysis;
  /** By a callee, or by the name of a member. */
  private readonly callees = new Map<ts.Node | string, Callees>();
  private readonly callers = new Map<ts.Node, Callers>();
  private readonly directCallers = new Map<ts.Node, DirectCallers>();
  /** How deep the searches for callers are, which start one another. */
  private readonly nesting = { depth: 0 };

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** All that may run when the value is called. */
  calleesOf(callee: ts.Node): Callees {
    return cachedRecursively(this.callees, callee, NONE, () =>
      all(this.analysis.sources.of(callee).map(source => this.calleesOfSource(source))),
    );
  }

  calleesOfCall(call: ts.CallExpression): Callees {
    const consumer = this.analysis.consumerOf(call);
    if (!consumer) return this.calleesOf(call.expression);
    return consumer.method === undefined ? NONE : this.analysis.overrides.of(consumer.method);
  }

  /** Everything that the project stores under a name, in any object or class. */
  calleesOfMember(name: string): Callees {
    return cachedRecursively(this.callees, name, NONE, () =>
      all(this.analysis.members.named(name).definitions.map(definition => this.calleesOf(definition))),
    );
  }

  /** The one function of the project that a call runs, as far as a name or the receiver's source shows. */
  soleCalleeOf(callee: ts.Expression): FunctionNode | undefined {
    const { program, references } = this.analysis;
    const named = functionNamedBy(program, callee);
    if (named) return references.reassignment(program.declarationOf(callee)!) ? undefined : named;
    const access = unwrap(callee);
    if (!isAccess(access)) return isFunction(access) ? access : undefined;
    const [owner, name] = [this.ownerOf(access.expression), accessedName(access)];
    if (owner && ts.isClassLike(owner)) return methodAmong(ownLineageOf(program, owner), name);
    const instruction = owner && this.analysis.instructionOf(owner);
    const value = instruction?.op === 'build' && instruction.parts.findLast(({ key }) => name && key === name)?.value;
    return value && isFunction(value) ? value : undefined;
  }

  /** The same, or else each method of that name, unless the receiver or the method is a library's. */
  likelyCalleesOf(callee: ts.Expression): FunctionNode[] {
    const { members, libraries, program } = this.analysis;
    const sole = this.soleCalleeOf(callee);
    const name = accessedName(unwrap(callee));
    if (sole || name === undefined) return sole ? [sole] : [];
    const receiver = program.declarationOf((unwrap(callee) as ts.AccessExpression).expression);
    const isTaken = libraries.methods.has(name) || name in Array.prototype || name in Promise.prototype;
    return receiver && !isTaken ? members.found(name).definitions.filter(ts.isMethodDeclaration) : [];
  }

  /** The calls that may run a function, or the `new` expressions that name a class. A method is matched by its name. */
  callersOf(target: FunctionNode | ts.ClassLikeDeclaration): Callers {
    const known = this.callers.get(target);
    if (known) return known;
    const result: Callers = { calls: [], isComplete: true };
    this.callers.set(target, result);
    if (ts.isConstructorDeclaration(target)) this.addConstructions(target.parent, result);
    else new CallSearch(this.analysis, target, result, this.nesting).run();
    return result;
  }

  /** The calls that name a function, or that call a method through `this`. */
  directCallersOf(callee: FunctionNode): DirectCallers {
    const { program, references, members } = this.analysis;
    return cached(this.directCallers, callee, () => {
      const holder = rewrap(callee).parent;
      // Of all operators, only the assignment of a CommonJS export declares a name whose uses are known.
      const isDeclaring = ts.isBinaryExpression(holder)
        ? references.exportedBy(program.fileOf(holder)).has(holder)
        : !ts.isPropertyAssignment(holder);
      const isHeld = isDeclaring && initializerOf(holder) === rewrap(callee);
      const declaration = ts.isFunctionDeclaration(callee) ? callee : isHeld ? holder : undefined;
      const isOwnRead = (read: ts.Node): boolean => isFieldOfThis(read) && contains(holder, read);
      const name = ts.isMethodDeclaration(callee) && ts.isClassLike(holder) ? callee.name.getText() : undefined;
      const uses = declaration ? references.to(declaration) : name ? members.found(name).reads.filter(isOwnRead) : [];
      const calls = uses.flatMap(use => callOf(use) ?? []);
      const isOpen = !declaration || references.escapeThroughModule(declaration) || references.unseenUse(declaration);
      return { calls, isClosed: !isOpen && calls.length === uses.length };
    });
  }

  /** False where a member of the right name is plainly not `target`. */
  mayRead(access: ts.AccessExpression, target: ts.Node): boolean {
    const { program, references } = this.analysis;
    const receiver = unwrap(access.expression);
    const meaning = program.meaning(receiver);
    if (meaning && meaning.kind !== 'declared')
      return meaning.kind === 'module' && program.fileOf(target) === meaning.file;
    const value = valueNamedBy(program, receiver) ?? receiver;
    if (ts.isArrayLiteralExpression(value)) return false;
    if (ts.isNewExpression(value) && /^(Weak)?(Map|Set)$/.test(dottedName(value.expression) ?? '')) return false;
    const owner = ts.isClassElement(target) ? target.parent : rewrap(target).parent.parent;
    if (!ts.isClassLike(owner)) return true;
    const built = ts.isNewExpression(value) ? valueNamedBy(program, value.expression) : undefined;
    const other = receiver.kind === ThisKeyword ? ts.findAncestor(receiver, ts.isClassLike) : built;
    if (!other || !ts.isClassLike(other)) return true;
    return familyOf(references, owner).includes(other) || (!built && familyOf(references, other).includes(owner));
  }

  private calleesOfSource(source: ts.Node): Callees {
    const { libraries, members, overrides } = this.analysis;
    if (isFunction(source)) return { ...NONE, functions: [source] };
    const bound = boundBy(source);
    if (bound) return this.calleesOf(bound);
    const name = accessedName(source);
    if (name === undefined || !isAccess(source)) return { ...NONE, unknown: source };
    if (libraries.methods.has(name)) return overrides.of(name);
    const isOwn = this.isOwnObject(source.expression) && members.named(name).definitions.length > 0;
    return isOwn ? this.calleesOfMember(name) : { ...NONE, unknown: source };
  }

  private isOwnObject(receiver: ts.Expression): boolean {
    const { sources } = this.analysis;
    const isOwn = (source: ts.Node): boolean =>
      source.kind === ThisKeyword ||
      source.kind === SuperKeyword ||
      ts.isObjectLiteralExpression(source) ||
      ts.isClassLike(source) ||
      (ts.isNewExpression(source) && sources.of(source.expression).every(ts.isClassLike));
    return sources.of(receiver).every(isOwn);
  }

  /** The class or the literal that declares the members of a receiver, if that has one source. */
  private ownerOf(receiver: ts.Expression): ts.Node | undefined {
    const { members, sources } = this.analysis;
    const [source, ...others] = sources.of(receiver);
    if (!source || others.length > 0) return undefined;
    if (ts.isNewExpression(source)) return sources.of(source.expression)[0];
    const around = ts.findAncestor(source, ts.isClassLike);
    if (source.kind === ThisKeyword) return around;
    if (!isFieldOfThis(source)) return source;
    const given = members
      .found(accessedName(source) ?? '')
      .definitions.filter(node => around && contains(around, node));
    const [value, ...more] = given.flatMap(node => sources.of(node));
    return value && more.length === 0 && ts.isNewExpression(value) ? this.ownerOf(value) : undefined;
  }

  private addConstructions(owner: ts.ClassLikeDeclaration, result: Callers): void {
    const { calls, isComplete } = this.callersOf(owner);
    result.calls.push(...calls);
    result.isComplete &&= isComplete || hasModifier(owner, ts.SyntaxKind.AbstractKeyword);
    for (const subclass of subclassesOf(this.analysis.references, owner)) {
      const constructor = constructorAmong([subclass]);
      if (!constructor) this.addConstructions(subclass, result);
      else
        walkValues(constructor, node => {
          if (ts.isCallExpression(node) && node.expression.kind === SuperKeyword)
            result.calls.push({ node, args: node.arguments, via: [] });
        });
    }
  }
}

export function all(parts: Callees[]): Callees {
  return {
    functions: [...new Set(parts.flatMap(({ functions }) => functions))],
    registers: parts.some(({ registers }) => registers),
    unknown: parts.find(({ unknown }) => unknown)?.unknown,
  };
}

/** The function in `f.bind(receiver)`. With more arguments the positions would shift. */
export function boundBy(node: ts.Node): ts.Expression | undefined {
  const callee = ts.isCallExpression(node) && node.arguments.length <= 1 ? unwrap(node.expression) : undefined;
  return callee && isAccess(callee) && accessedName(callee) === 'bind' ? callee.expression : undefined;
}

function isFieldOfThis(node: ts.Node): boolean {
  return isAccess(node) && node.expression.kind === ThisKeyword;
}
