// Finds what the project may have put in place of a library's method: an override, a patch, a wrapper or a Proxy.
import type { Analysis } from '../analysis.js';
import { cached, cachedRecursively } from '../cached.js';
import {
  accessedName,
  callOf,
  findProperty,
  hasNode,
  isAccess,
  isFunction,
  isWritten,
  keyText,
  returnedExpressions,
  rewrap,
  walkValues,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { all, boundBy, type Callees, NONE } from './calls.js';

export class Overrides {
  private readonly analysis: Analysis;
  private readonly known = new Map<string, Callees>();
  private readonly computedWrites = new Map<ts.Node, ts.Node[]>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /** The library's method and all its replacements. The receiver is seldom known, so each of them counts. */
  of(name: string): Callees {
    const library = { functions: [], registers: true };
    return cachedRecursively(this.known, name, library, () => {
      const { definitions, strings, reads } = this.analysis.members.named(name);
      const files = new Set(strings.map(node => node.getSourceFile()));
      const computed = [...files].flatMap(source => this.writtenByComputedKey(source));
      const replacements = [...definitions, ...computed, ...this.givenByProxies()];
      const passedOn = new Set(reads);
      return all([library, ...replacements.map(node => this.ofReplacement(node, passedOn))]);
    });
  }

  /**
   * Most properties called `tool` or `prompt` hold data. So a value that cannot be traced counts as a replacement only
   * if it comes from a package, or from a call that is given a function or the method itself.
   */
  private ofReplacement(value: ts.Node, reads: Set<ts.Node>): Callees {
    const { sources, schemas, program } = this.analysis;
    const isCallable = (argument: ts.Node): boolean =>
      sources.of(argument).some(source => isFunction(source) || reads.has(source) || boundBy(source));
    const parts = sources.of(value).map((source): Callees => {
      if (isFunction(source)) return { ...NONE, functions: [source] };
      const bound = boundBy(source);
      if (bound) return this.ofReplacement(bound, reads);
      const isInvocation = ts.isCallExpression(source) || ts.isNewExpression(source);
      const wraps = isInvocation && !schemas.isSchema(source) && source.arguments?.some(isCallable);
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
        const builtIn = this.analysis.program.builtIn(node.expression);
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

function isDiscarded(call: ts.CallExpression): boolean {
  return ts.isExpressionStatement(rewrap(call).parent);
}

function isMethodWithThis(node: ts.Node): boolean {
  return (
    isFunction(node) && !ts.isArrowFunction(node) && hasNode(node, ({ kind }) => kind === ts.SyntaxKind.ThisKeyword)
  );
}
