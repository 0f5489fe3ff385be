// Finds the calls that may run a function or build a class. It is generous: a method is matched by its name.
import type { Analysis } from './analysis.js';
import { cached } from './cached.js';
import { initializerOf } from './program.js';
import {
  accessedName,
  alternativesOf,
  callOf,
  contains,
  dottedName,
  enclosingFunction,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  isIterating,
  isOperator,
  keyText,
  rewrap,
  runtimeParameters,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';

export interface Call {
  node: ts.CallExpression | ts.NewExpression;
  args: readonly ts.Expression[];
  /** Set where `forEach` or `map` makes the call, for each element of this. */
  collection?: ts.Expression;
  /** The calls of other functions that handed this one in or out. Their parameters go with it. */
  via: { callee: FunctionNode; node: ts.Node }[];
}

export interface Calls {
  calls: Call[];
  /** False where the function also goes somewhere that cannot be followed. */
  isComplete: boolean;
}

export interface DirectCalls {
  calls: ts.CallExpression[];
  /** Whether it is sure to be used in no other way, also by an import that cannot be followed. */
  isClosed: boolean;
}

/** A function on its way to a call, with the arguments that `bind` gave it. */
interface Trail {
  bound: readonly ts.Expression[];
  via: Call['via'];
  /** Set while it travels in an array, as in `return [add, tools]`. */
  position?: number;
}

/** Matching by name can lead through most of a large project, which would overflow the stack. */
const MOST_STEPS = 200;
/** Each match by name adds calls that are none. A real wrapper goes by a few names, so a search ends after these. */
const MOST_NAMES = 8;

export class Callers {
  private readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Calls>();
  private readonly knownDirect = new Map<ts.Node, DirectCalls>();
  private depth = 0;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** For a class, the `new` expressions that name it. */
  of(target: FunctionNode | ts.ClassLikeDeclaration): Calls {
    const known = this.known.get(target);
    if (known) return known;
    const result: Calls = { calls: [], isComplete: true };
    this.known.set(target, result);
    if (ts.isConstructorDeclaration(target)) this.addConstructions(target.parent, result);
    else this.search(target, result);
    return result;
  }

  /** The calls that name a function, or that call a method through `this`. */
  direct(callee: FunctionNode): DirectCalls {
    const { program, references, members } = this.analysis;
    return cached(this.knownDirect, callee, () => {
      const holder = rewrap(callee).parent;
      // Of all operators, only the assignment of a CommonJS export declares a name whose uses are known.
      const isDeclaring = ts.isBinaryExpression(holder)
        ? references.exportedBy(program.fileOf(holder)).has(holder)
        : !ts.isPropertyAssignment(holder);
      const isHeld = isDeclaring && initializerOf(holder) === rewrap(callee);
      const declaration = ts.isFunctionDeclaration(callee) ? callee : isHeld ? holder : undefined;
      const isOwnRead = (read: ts.Node): boolean =>
        isAccess(read) && read.expression.kind === ts.SyntaxKind.ThisKeyword && contains(holder, read);
      const name = ts.isMethodDeclaration(callee) && ts.isClassLike(holder) ? callee.name.getText() : undefined;
      const uses = declaration ? references.to(declaration) : name ? members.found(name).reads.filter(isOwnRead) : [];
      const calls = uses.flatMap(use => callOf(use) ?? []);
      const isOpen = !declaration || references.escapeThroughModule(declaration) || references.unseenUse(declaration);
      return { calls, isClosed: !isOpen && calls.length === uses.length };
    });
  }

  subclassesOf(base: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] {
    return this.analysis.references.to(holderOf(base)).flatMap(reference => {
      const { parent } = rewrap(reference);
      return ts.isExpressionWithTypeArguments(parent) &&
        ts.isHeritageClause(parent.parent) &&
        ts.isClassLike(parent.parent.parent)
        ? [parent.parent.parent]
        : [];
    });
  }

  /** The class and all that derive from it. */
  familyOf(base: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] {
    const family = new Set([base]);
    for (const member of family) for (const subclass of this.subclassesOf(member)) family.add(subclass);
    return [...family];
  }

  private addConstructions(owner: ts.ClassLikeDeclaration, result: Calls): void {
    const { calls, isComplete } = this.of(owner);
    result.calls.push(...calls);
    result.isComplete &&= isComplete || hasModifier(owner, ts.SyntaxKind.AbstractKeyword);
    for (const subclass of this.subclassesOf(owner)) {
      const constructor = subclass.members.find(member => ts.isConstructorDeclaration(member) && member.body);
      if (!constructor) this.addConstructions(subclass, result);
      else
        walkValues(constructor, node => {
          if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword)
            result.calls.push({ node, args: node.arguments, via: [] });
        });
    }
  }

  private search(target: FunctionNode | ts.ClassLikeDeclaration, result: Calls): void {
    const { program, references } = this.analysis;
    const visited = new Set<ts.Node>();
    const names = new Set<string>();
    const mayMatch = (name: string): boolean => names.has(name) || (names.size < MOST_NAMES && !!names.add(name));
    const add = (
      node: Call['node'],
      args: readonly ts.Expression[],
      { bound, via }: Trail,
      collection?: ts.Expression,
    ): void => {
      if (ts.isClassLike(target) || !contains(target, node))
        result.calls.push({ node, args: [...bound, ...args], via, collection });
    };
    const followVariable = (declaration: ts.Node, trail: Trail): void => {
      if (references.escapeThroughModule(declaration)) result.isComplete = false;
      for (const reference of references.to(declaration)) follow(reference, trail);
    };
    const followMember = (name: string | undefined, trail: Trail): void => {
      if (name === undefined || !mayMatch(name)) result.isComplete = false;
      else
        for (const reader of this.analysis.members.found(name).reads) {
          if (ts.isBindingElement(reader)) followVariable(reader, trail);
          else if (this.mayCall(reader as ts.AccessExpression, target)) follow(reader, trail);
        }
    };
    const followArgument = (call: ts.CallExpression, node: ts.Expression, trail: Trail): void => {
      const method = unwrap(call.expression);
      if (isIterating(method)) return add(call, [], trail, method.expression);
      const likely = this.analysis.callees.likelyOf(method);
      const callees = likely.length <= 1 || mayMatch(accessedName(method)!) ? likely : [];
      result.isComplete &&= callees.length > 0;
      for (const callee of callees) {
        const parameter = runtimeParameters(callee)[call.arguments.indexOf(node)];
        if (parameter) followVariable(parameter, { ...trail, via: [...trail.via, { callee, node: call }] });
        else result.isComplete = false;
      }
    };
    const followAccess = (access: ts.AccessExpression, trail: Trail): void => {
      const { parent: call } = access;
      const args = ts.isCallExpression(call) && call.expression === access ? call.arguments.slice(1) : undefined;
      if (args && accessedName(access) === 'call') add(call as ts.CallExpression, args, trail);
      else if (args && accessedName(access) === 'bind') follow(call, { ...trail, bound: [...trail.bound, ...args] });
      else if (accessedName(access) === 'apply') result.isComplete = false;
    };

    const unpack = (holder: ts.Node, { position, ...trail }: Trail): void => {
      const pattern =
        ts.isVariableDeclaration(holder) && ts.isArrayBindingPattern(holder.name) ? holder.name : undefined;
      const element = pattern?.elements[position!];
      if (!pattern || pattern.elements.some(one => ts.isBindingElement(one) && one.dotDotDotToken))
        result.isComplete = false;
      else if (element) followVariable(element, trail);
    };

    const follow = (expression: ts.Node, trail: Trail): void => {
      const node = rewrap(expression) as ts.Expression;
      if (visited.has(node)) return;
      if (this.depth >= MOST_STEPS) {
        result.isComplete = false;
        return;
      }
      visited.add(node);
      this.depth++;
      step(node, trail);
      this.depth--;
    };
    const step = (node: ts.Expression, trail: Trail): void => {
      const { parent } = node;
      if (trail.position !== undefined && !ts.isReturnStatement(parent) && !ts.isArrowFunction(parent))
        unpack(parent, trail);
      else if (ts.isArrayLiteralExpression(parent) && !parent.elements.some(ts.isSpreadElement))
        follow(parent, { ...trail, position: parent.elements.indexOf(node) });
      else if ((ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === node)
        add(parent, parent.arguments ?? [], trail);
      else if (ts.isCallExpression(parent)) followArgument(parent, node, trail);
      else if (isAccess(parent)) followAccess(parent, trail);
      else if (
        ts.isPropertyAssignment(parent) ||
        ts.isShorthandPropertyAssignment(parent) ||
        ts.isPropertyDeclaration(parent)
      ) {
        followMember(keyText(parent.name), trail);
      } else if (isOperator(parent, ts.SyntaxKind.EqualsToken)) {
        if (parent.right !== node) return;
        const variable = program.declarationOf(parent.left);
        if (variable) followVariable(variable, trail);
        else followMember(accessedName(unwrap(parent.left)), trail);
      } else if (initializerOf(parent) === node && !ts.isBinaryExpression(parent)) followVariable(parent, trail);
      else if (alternativesOf(parent)?.includes(node)) follow(parent, trail);
      else if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) {
        const callee = enclosingFunction(node)!;
        const { calls, isComplete } = this.of(callee);
        result.isComplete &&= isComplete;
        for (const call of calls) follow(call.node, { ...trail, via: [...trail.via, { callee, node: call.node }] });
      } else if (ts.isArrayLiteralExpression(parent) || ts.isNewExpression(parent)) result.isComplete = false;
    };

    const start: Trail = { bound: [], via: [] };
    if (ts.isFunctionDeclaration(target) || ts.isClassDeclaration(target)) followVariable(target, start);
    else if (ts.isMethodDeclaration(target)) followMember(keyText(target.name) ?? target.name.getText(), start);
    else if (ts.isExpression(target)) follow(target, start);
  }

  /** False where a member of the right name is plainly another's, or is called with too many arguments. */
  private mayCall(access: ts.AccessExpression, target: ts.Node): boolean {
    const { parent: call } = rewrap(access);
    if (ts.isCallExpression(call) && call.expression === rewrap(access) && isFunction(target)) {
      const parameters = runtimeParameters(target);
      if (call.arguments.length > parameters.length && !parameters.at(-1)?.dotDotDotToken) return false;
    }
    return this.mayRead(access, target);
  }

  mayRead(access: ts.AccessExpression, target: ts.Node): boolean {
    const { program } = this.analysis;
    const receiver = unwrap(access.expression);
    const meaning = program.meaning(receiver);
    if (meaning && meaning.kind !== 'declared')
      return meaning.kind === 'module' && program.fileOf(target) === meaning.file;
    const initializer = meaning && initializerOf(meaning.node);
    const value = initializer ? unwrap(initializer) : receiver;
    if (ts.isArrayLiteralExpression(value)) return false;
    if (ts.isNewExpression(value) && /^(Weak)?(Map|Set)$/.test(dottedName(value.expression) ?? '')) return false;
    const owner = ts.isClassElement(target) ? target.parent : rewrap(target).parent.parent;
    if (!ts.isClassLike(owner)) return true;
    const built = ts.isNewExpression(value) ? program.declarationOf(value.expression) : undefined;
    const other = receiver.kind === ts.SyntaxKind.ThisKeyword ? ts.findAncestor(receiver, ts.isClassLike) : built;
    if (!other || !ts.isClassLike(other)) return true;
    return this.familyOf(owner).includes(other) || (!built && this.familyOf(other).includes(owner));
  }
}

/** The declaration by which other code names a class. */
export function holderOf(node: ts.ClassLikeDeclaration): ts.Node {
  return ts.isClassExpression(node) ? rewrap(node).parent : node;
}
