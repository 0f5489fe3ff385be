// Which code a call can run: the project's own functions, a library that takes schemas, or something unknown.
import type { Analysis } from './analysis.js';
import { cached, cachedRecursively } from './cached.js';
import {
  accessedName,
  baseOf,
  callOf,
  contains,
  findProperty,
  type FunctionNode,
  hasNode,
  isAccess,
  isFunction,
  isWritten,
  keyText,
  returnedExpressions,
  rewrap,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';
import { functionNamedBy } from './writes.js';

export interface Callees {
  functions: FunctionNode[];
  /** Whether a library's method may get the arguments, and keep the schemas among them. */
  registers: boolean;
  /** Set where the call may run code that cannot be followed. */
  unknown?: ts.Node;
}

const NONE: Callees = { functions: [], registers: false };

function all(parts: Callees[]): Callees {
  return {
    functions: [...new Set(parts.flatMap(({ functions }) => functions))],
    registers: parts.some(({ registers }) => registers),
    unknown: parts.find(({ unknown }) => unknown)?.unknown,
  };
}

export class CallResolver {
  private readonly analysis: Analysis;
  private readonly byNode = new Map<ts.Node, Callees>();
  private readonly overrides = new Map<string, Callees>();
  private readonly definitions = new Map<string, Callees>();
  private readonly computedWrites = new Map<ts.Node, ts.Node[]>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  ofCall(call: ts.CallExpression): Callees {
    const consumer = this.analysis.consumerOf(call);
    if (!consumer) return this.of(call.expression);
    return consumer.method === undefined ? NONE : this.ofLibraryMethod(consumer.method);
  }

  /** What runs when the value is called. */
  of(callee: ts.Node): Callees {
    return cachedRecursively(this.byNode, callee, NONE, () =>
      all(this.analysis.sources.of(callee).map(source => this.ofSource(source))),
    );
  }

  /** The one function of the project that a call may run, as far as a class of known instance or a name shows. */
  soleOf(callee: ts.Expression): FunctionNode | undefined {
    const { program, references } = this.analysis;
    const named = functionNamedBy(program, callee);
    if (named && references.reassignment(program.declarationOf(callee)!)) return undefined;
    const access = unwrap(callee);
    if (named || !isAccess(access)) return named ?? (isFunction(access) ? access : undefined);
    const [receiver, ...others] = this.analysis.sources.of(access.expression);
    if (!receiver || others.length > 0) return undefined;
    const owner = ts.isNewExpression(receiver)
      ? this.analysis.sources.of(receiver.expression)[0]
      : receiver.kind === ts.SyntaxKind.ThisKeyword
        ? ts.findAncestor(receiver, ts.isClassLike)
        : isAccess(receiver) && receiver.expression.kind === ts.SyntaxKind.ThisKeyword
          ? this.classOfField(receiver)
          : receiver;
    return owner && this.methodOf(owner, accessedName(access));
  }

  /** The same, or else each method of that name, unless the receiver or the method is a library's. */
  likelyOf(callee: ts.Expression): FunctionNode[] {
    const { members, libraries, program } = this.analysis;
    const sole = this.soleOf(callee);
    const name = accessedName(unwrap(callee));
    if (sole || name === undefined) return sole ? [sole] : [];
    const receiver = program.declarationOf((unwrap(callee) as ts.AccessExpression).expression);
    const isTaken = libraries.methods.has(name) || name in Array.prototype || name in Promise.prototype;
    return receiver && !isTaken ? members.found(name).definitions.filter(ts.isMethodDeclaration) : [];
  }

  private classOfField(field: ts.AccessExpression): ts.Node | undefined {
    const { members, sources } = this.analysis;
    const owner = ts.findAncestor(field, ts.isClassLike);
    const given = members.found(accessedName(field) ?? '').definitions.filter(node => owner && contains(owner, node));
    const [value, ...others] = given.flatMap(node => sources.of(node));
    return value && others.length === 0 && ts.isNewExpression(value) ? sources.of(value.expression)[0] : undefined;
  }

  private methodOf(owner: ts.Node, name: string | undefined, depth = 0): FunctionNode | undefined {
    const all = ts.isClassLike(owner) ? owner.members : ts.isObjectLiteralExpression(owner) ? owner.properties : [];
    for (const member of all) {
      const value = (member as ts.PropertyAssignment).initializer ?? member;
      if (name !== undefined && member.name?.getText() === name && isFunction(value)) return value;
    }
    const base = ts.isClassLike(owner) && depth < 20 ? baseOf(owner) : undefined;
    return base && this.methodOf(this.analysis.sources.of(base)[0] ?? base, name, depth + 1);
  }

  /** Everything that the project stores under a name, in any object or class. */
  ofMember(name: string): Callees {
    return cachedRecursively(this.definitions, name, NONE, () =>
      all(this.analysis.members.named(name).definitions.map(definition => this.of(definition))),
    );
  }

  /**
   * A library's method, and whatever the project may have put in its place: an override, a patch, a wrapper object or
   * a Proxy. The receiver is seldom known, so all of them count.
   */
  ofLibraryMethod(name: string): Callees {
    const library = { functions: [], registers: true };
    return cachedRecursively(this.overrides, name, library, () => {
      const { definitions, strings, reads } = this.analysis.members.named(name);
      const files = new Set(strings.map(node => node.getSourceFile()));
      const computed = [...files].flatMap(source => this.writtenByComputedKey(source));
      const replacements = [...definitions, ...computed, ...this.givenByProxies()];
      const passedOn = new Set(reads);
      return all([library, ...replacements.map(node => this.ofReplacement(node, passedOn))]);
    });
  }

  private ofSource(source: ts.Node): Callees {
    if (isFunction(source)) return { functions: [source], registers: false };
    const bound = boundBy(source);
    if (bound) return this.of(bound);
    const name = accessedName(source);
    if (name === undefined || !isAccess(source)) return { ...NONE, unknown: source };
    if (this.analysis.libraries.methods.has(name)) return this.ofLibraryMethod(name);
    const isOwn = this.isOwnObject(source.expression) && this.analysis.members.named(name).definitions.length > 0;
    return isOwn ? this.ofMember(name) : { ...NONE, unknown: source };
  }

  private isOwnObject(receiver: ts.Expression): boolean {
    const { sources } = this.analysis;
    const isOwnClass = (node: ts.Node): boolean => sources.of(node).every(ts.isClassLike);
    return sources
      .of(receiver)
      .every(
        source =>
          source.kind === ts.SyntaxKind.ThisKeyword ||
          source.kind === ts.SyntaxKind.SuperKeyword ||
          ts.isObjectLiteralExpression(source) ||
          ts.isClassLike(source) ||
          (ts.isNewExpression(source) && isOwnClass(source.expression)),
      );
  }

  /**
   * Most properties called `tool` or `prompt` hold data. So a value that cannot be traced counts as a replacement only
   * if it comes from a package, or from a call that is given a function or the method itself.
   */
  private ofReplacement(value: ts.Node, reads: Set<ts.Node>): Callees {
    const { sources, program } = this.analysis;
    const isCallable = (argument: ts.Node): boolean =>
      sources.of(argument).some(source => isFunction(source) || reads.has(source) || boundBy(source));
    const parts = sources.of(value).map((source): Callees => {
      if (isFunction(source)) return this.ofSource(source);
      const bound = boundBy(source);
      if (bound) return this.ofReplacement(bound, reads);
      const isInvocation = ts.isCallExpression(source) || ts.isNewExpression(source);
      const wraps = isInvocation && !sources.isSchema(source) && source.arguments?.some(isCallable);
      const isImported = ts.isExpression(source) && program.packageOf(source);
      return wraps || isImported ? { ...NONE, unknown: source } : NONE;
    });
    return all(parts);
  }

  /** The values that a file stores under keys that are not written out, as in `server[name] = wrapper`. */
  private writtenByComputedKey(source: ts.SourceFile): ts.Node[] {
    return cached(this.computedWrites, source, () => {
      const values: ts.Node[] = [];
      walkValues(source, node => {
        const isComputed = ts.isElementAccessExpression(node) && accessedName(node) === undefined;
        if (isComputed && isWritten(node) && ts.isBinaryExpression(node.parent)) values.push(node.parent.right);
        if (!ts.isCallExpression(node)) return;
        const builtIn = this.analysis.sources.builtIn(node.expression);
        const [, , given] = node.arguments;
        if (given && builtIn === 'Reflect.set') values.push(given);
        if (given && (builtIn === 'Object.defineProperty' || builtIn === 'Reflect.defineProperty'))
          values.push(...this.membersOf(given, 'value'), ...this.returnedBy(this.membersOf(given, 'get')));
      });
      return values;
    });
  }

  /** What the `get` trap returns, of any Proxy in the project that could stand for a server. */
  private givenByProxies(): ts.Node[] {
    const proxies = this.analysis.members.named('Proxy').constructions.filter(proxy => !this.isOnlyAsked(proxy));
    const handlers = proxies.flatMap(proxy => proxy.arguments?.[1] ?? []);
    return this.returnedBy(handlers.flatMap(handler => this.membersOf(handler, 'get')));
  }

  /** Whether all that code does with a Proxy is to read other names than a library's methods, as with a logger. */
  private isOnlyAsked(proxy: ts.NewExpression): boolean {
    const { references, libraries, members } = this.analysis;
    const holder = rewrap(proxy).parent;
    if (!ts.isVariableDeclaration(holder) || !ts.isIdentifier(holder.name) || references.unseenUse(holder))
      return false;
    return references.to(holder).every(use => {
      const { parent } = rewrap(use);
      const name = isAccess(parent) && parent.expression === rewrap(use) ? accessedName(parent) : undefined;
      if (name === undefined || libraries.methods.has(name)) return false;
      // A method gets the Proxy as `this`, and could register through it or hand it back.
      const call = callOf(parent);
      return (
        !members
          .named(name)
          .definitions.flatMap(node => this.analysis.sources.of(node))
          .some(isMethodWithThis) &&
        (!call || isDiscarded(call))
      );
    });
  }

  private membersOf(object: ts.Node, key: string): ts.Node[] {
    return this.analysis.sources
      .of(object)
      .filter(ts.isObjectLiteralExpression)
      .flatMap(
        literal => findProperty(literal, key) ?? literal.properties.find(({ name }) => keyText(name) === key) ?? [],
      );
  }

  private returnedBy(functions: ts.Node[]): ts.Node[] {
    return functions.flatMap(node => this.analysis.sources.of(node).filter(isFunction).flatMap(returnedExpressions));
  }
}

/** The function in `f.bind(receiver)`. With more arguments the positions would shift. */
function boundBy(node: ts.Node): ts.Expression | undefined {
  const callee = ts.isCallExpression(node) && node.arguments.length <= 1 ? unwrap(node.expression) : undefined;
  return callee && isAccess(callee) && accessedName(callee) === 'bind' ? callee.expression : undefined;
}

function isDiscarded(call: ts.CallExpression): boolean {
  return ts.isExpressionStatement(rewrap(call).parent);
}

function isMethodWithThis(node: ts.Node): boolean {
  return (
    isFunction(node) && !ts.isArrowFunction(node) && hasNode(node, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword)
  );
}
