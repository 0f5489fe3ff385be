// Finds the code that changes a variable or what it holds, also through aliases, loops and the functions that get it.
import { adaptersOf } from '../../../adapters/index.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached, cachedRecursively } from '../../../program/cached.js';
import { initializerOf } from '../../../program/program.js';
import { loopOf, type Variable, variablesOf } from '../../../program/scopes.js';
import {
  accessedName,
  callOf,
  enclosingFunction,
  type FunctionNode,
  hasModifier,
  hasNode,
  implicitBindings,
  isAccess,
  isFunction,
  isFunctionValue,
  iteratedBy,
  keyText,
  returnedExpressions,
  rewrap,
  runtimeParameters,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isMutator, readThrough, setsListener, type Write, writeAt } from '../../../program/writes.js';
import { isLogging } from './conditions.js';

type Path = Write['path'];

export interface Change extends Write {
  /** Set where `node` calls a function that makes the change and does more. Only its own changes are repeated. */
  inner?: { callee: FunctionNode; alias: ts.Node; value: ts.Expression; changes: Change[] };
}

const DEFINING_KEY = /schema|shape|param|input|name|propert|required|description/i;

/** A change further inside a value counts as one to what holds it. */
const LONGEST_PATH = 4;

export class Changes {
  /** Every node that has been found to change something. */
  readonly followed = new Set<ts.Node>();
  private readonly analysis: Analysis;
  private readonly known = new Map<ts.Node, Change[]>();
  private readonly toThis = new Map<ts.Node, Change[]>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  to(declaration: ts.Node): Change[] {
    // A function that passes its parameter to itself then adds nothing.
    return cachedRecursively(this.known, declaration, [], () =>
      this.among(this.analysis.references.to(declaration)).filter(({ node }) => node !== declaration),
    );
  }

  /** Those that a method makes to its instance. */
  by(method: FunctionNode): Change[] {
    return cachedRecursively(this.toThis, method, [], () => {
      const owner = ts.isArrowFunction(method) ? method.body : undefined;
      const selves = owner ? [] : implicitBindings(method).selves;
      if (owner) walkValues(owner, node => node.kind !== ts.SyntaxKind.ThisKeyword || !selves.push(node));
      return this.among(selves);
    });
  }

  private among(mentions: ts.Node[]): Change[] {
    const changes = mentions.flatMap(mention =>
      distinct(this.through(mention).filter(change => !setsListener(change))),
    );
    for (const { node } of changes)
      for (let part = node; ts.isCallExpression(part) || isAccess(part); part = unwrap(part.expression))
        this.followed.add(part);
    return changes;
  }

  private through(mention: ts.Node): Change[] {
    const direct = writeAt(mention);
    if (direct) return [direct];
    const { node, path } = readThrough(mention);
    const { parent } = node;
    if (ts.isCallExpression(parent) && parent.expression === node) return this.byMethod(parent, path);
    if (ts.isCallExpression(parent)) return this.byArgument(parent, node as ts.Expression, path, mention);
    if (ts.isNewExpression(parent) && parent.expression !== node) return this.byLikely(parent, node, path, mention);
    if (ts.isVariableDeclaration(parent)) return this.byAlias(parent, path);
    if (ts.isForOfStatement(parent)) return this.byLoop(parent, path);
    return this.byHolder(node, path);
  }

  private byAlias(alias: Variable, path: Path): Change[] {
    return variablesOf(alias).flatMap(variable => {
      const own = ts.isBindingElement(variable) ? [keyText(variable.propertyName ?? variable.name)] : [];
      const isCopy = ts.isBindingElement(variable) && variable.dotDotDotToken;
      return isCopy ? [] : indirect(this.toContent(variable), [...path, ...own]);
    });
  }

  /** For a value in a literal, as in `const config = { shape }; config.shape.extra = …`. */
  private byHolder(node: ts.Node, path: Path): Change[] {
    const { parent } = node;
    const isMember = ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent);
    const literal = isMember ? parent.parent : ts.isArrayLiteralExpression(parent) ? parent : undefined;
    if (!literal) return [];
    const key = isMember ? keyText(parent.name) : undefined;
    const user = rewrap(literal).parent;
    const isKept = ts.isVariableDeclaration(user) || ts.isForOfStatement(user) || isAccess(user);
    return (isKept ? this.through(literal) : []).flatMap(({ node: change, path: [first, ...rest] }) =>
      rest.length > 0 && (key === undefined || (first ?? key) === key)
        ? [{ node: change, path: [...path, ...rest], isIndirect: true }]
        : [],
    );
  }

  /** A loop that edits the elements is run whole, unless it does more. */
  private byLoop(loop: ts.ForOfStatement | ts.CallExpression, path: Path): Change[] {
    const callback = ts.isCallExpression(loop) ? loop.arguments[0] && unwrap(loop.arguments[0]) : undefined;
    const head = ts.isForOfStatement(loop) ? loop.initializer : undefined;
    const element = head
      ? ts.isVariableDeclarationList(head) && loopOf(head.declarations[0]!) && head.declarations[0]
      : callback && isFunction(callback) && iteratedBy(callback) && callback.parameters[0];
    const changes = element ? variablesOf(element).flatMap(variable => this.toContent(variable)) : [];
    const isStatement = !!head || ts.isExpressionStatement(loop.parent);
    if (changes.length > 0 && isStatement && !doesMore(callback ?? loop, changes))
      return [{ node: loop, path: [...path, undefined, undefined] }];
    const defining = changes.filter(change => DEFINING_KEY.test(change.path.join()));
    return indirect(defining, [...path, undefined]);
  }

  private byMethod(call: ts.CallExpression, path: Path): Change[] {
    const callee = unwrap(call.expression);
    if (!isAccess(callee)) return [];
    if (accessedName(callee) === 'forEach') return this.byLoop(call, path.slice(0, -1));
    const chain = endOfChain(call);
    const method = isDiscarded(chain) ? this.analysis.calls.soleCalleeOf(callee) : undefined;
    if (!method || !ts.isClassLike(ts.findAncestor(method.parent, node => !ts.isClassElement(node))!)) return [];
    // What `builder.add(a).add(b)` returns on the way is not followed, so it is run whole.
    if (chain !== call) {
      const isFluent = returnedExpressions(method).some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
      return isFluent && this.by(method).length > 0 ? [{ node: chain, path: path.slice(0, -1) }] : [];
    }
    const inner = { callee: method, alias: method, value: callee.expression, changes: this.by(method) };
    return inner.changes.map(change => ({ node: call, path: [...path.slice(0, -1), ...change.path], inner }));
  }

  private byArgument(call: ts.CallExpression, value: ts.Expression, path: Path, mention: ts.Node): Change[] {
    const { program, calls } = this.analysis;
    const index = call.arguments.indexOf(value);
    if (/^Object\.(values|entries)$/.test(program.builtIn(call.expression) ?? '')) {
      // Of what is done to the new array, only a loop over it reaches the value's own members.
      const { parent } = rewrap(call);
      const changes = ts.isForOfStatement(parent) || accessedName(parent) === 'forEach' ? this.through(call) : [];
      return changes.map(change => ({ ...change, path: [...path, ...change.path] }));
    }
    const declaration = ts.isExpression(mention) ? program.declarationOf(mention) : undefined;
    // A call elsewhere whose result is used is run where that is read.
    if (!isDiscarded(call) && (!declaration || enclosingFunction(declaration) !== enclosingFunction(call))) return [];
    const callee = calls.soleCalleeOf(call.expression) ?? this.unpacked(call.expression);
    const alias = callee && runtimeParameters(callee)[index];
    if (!callee)
      return [...this.byLikely(call, value, path, mention), ...this.byUnknown(call, index, path, declaration)];
    const changes = alias ? this.toContent(alias) : [];
    if (changes.length === 0) return alias && !ts.isIdentifier(alias.name) ? this.byPattern(alias, call, path) : [];
    if (!doesMore(callee, changes)) return [{ node: call, path }];
    const inner = { callee, alias: alias!, value, changes };
    return changes.map(change => ({ node: call, path: [...path, ...change.path], inner }));
  }

  /** The function behind a name that a pattern declares, as in `const [add] = createAdder(server)`. */
  private unpacked(callee: ts.Expression): FunctionNode | undefined {
    const declaration = this.analysis.program.declarationOf(callee);
    const origins = declaration && ts.isBindingElement(declaration) ? this.analysis.sources.seen(callee) : [];
    const [only, ...others] = origins.filter(isFunctionValue);
    return others.length === 0 ? only : undefined;
  }

  private byPattern(parameter: ts.ParameterDeclaration, call: ts.CallExpression, path: Path): Change[] {
    return this.byAlias(parameter, path).map(change => ({ ...change, node: call }));
  }

  /** A literal that goes to a constructor, or to one of several functions, which changes it. */
  private byLikely(call: ts.CallExpression | ts.NewExpression, value: ts.Node, path: Path, mention: ts.Node): Change[] {
    const { program, calls, sources } = this.analysis;
    if (!ts.isExpression(mention) || !holdsLiteral(program.declarationOf(mention))) return [];
    const kind = program.declarationOf(call.expression);
    const candidates =
      kind && ts.isClassLike(kind)
        ? kind.members.filter(ts.isConstructorDeclaration)
        : [...calls.likelyCalleesOf(call.expression), ...sources.seen(call.expression).filter(isFunctionValue)];
    const index = call.arguments!.indexOf(value as ts.Expression);
    const changes = candidates
      .flatMap(callee => runtimeParameters(callee)[index] ?? [])
      .flatMap(alias => this.toContent(alias));
    return indirect(changes, path).map(change => ({ ...change, node: call }));
  }

  /** A statement that hands a literal to code out of sight may well be there to fill it. */
  private byUnknown(call: ts.CallExpression, index: number, path: Path, declaration?: ts.Node): Change[] {
    const { program } = this.analysis;
    const callee = unwrap(call.expression);
    const isApplied = isAccess(callee) && accessedName(callee) === 'call';
    const name = this.builtInName(isApplied ? callee.expression : callee);
    if (name !== undefined) return isMutator(name) && index === Number(isApplied) ? [{ node: call, path }] : [];
    if (!holdsLiteral(declaration) || index !== 0 || path.length > 0 || !isDiscarded(call) || isLogging(call))
      return [];
    if (this.analysis.consumerOf(call)) return [];
    const library = program.packageOf(callee);
    const mayFill = library
      ? adaptersOf(library.specifier).length === 0 && !library.isWired && call.arguments.length > 1
      : !isAccess(callee) || accessedName(callee) === undefined;
    return mayFill ? [{ node: call, path, isIndirect: true }] : [];
  }

  /** Such as `Object.assign`, under whatever name. */
  private builtInName(node: ts.Expression, depth = 0): string | undefined {
    const value = unwrap(node);
    const meaning = this.analysis.program.meaning(value);
    if (meaning?.kind === 'global') return meaning.name in globalThis ? meaning.name : undefined;
    const declaration = meaning?.kind === 'declared' && depth < 10 ? meaning.node : undefined;
    const isElement = !!declaration && ts.isBindingElement(declaration);
    const earlier = declaration
      ? initializerOf(isElement ? declaration.parent.parent : declaration)
      : isAccess(value) && value.expression;
    const owner = earlier ? this.builtInName(earlier, depth + 1) : undefined;
    const key = isElement ? keyText(declaration.propertyName ?? declaration.name) : accessedName(value);
    return owner && (declaration && !isElement ? owner : `${owner}.${key}`);
  }

  private toContent(variable: ts.Node): Change[] {
    return this.to(variable).filter(({ isAssignment }) => !isAssignment);
  }
}

/** Without this, the changes double with each function that passes a value on twice. */
function distinct(changes: Change[]): Change[] {
  const seen = new Map<ts.Node, Set<string>>();
  return changes.flatMap(change => {
    const path = change.path.slice(0, LONGEST_PATH);
    const keys = cached(seen, change.node, () => new Set<string>());
    const key = JSON.stringify([path, change.isIndirect]);
    return keys.has(key) ? [] : (keys.add(key), { ...change, path });
  });
}

function holdsLiteral(declaration: ts.Node | undefined): boolean {
  const initializer = declaration && initializerOf(declaration);
  const value = initializer && unwrap(initializer);
  return !!value && (ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value));
}

function endOfChain(call: ts.CallExpression): ts.CallExpression {
  const { parent } = rewrap(call);
  const next = isAccess(parent) && parent.expression === rewrap(call) ? callOf(parent) : undefined;
  return next ? endOfChain(next) : call;
}

function indirect(changes: Change[], path: Path): Change[] {
  return changes.map(({ node, path: rest }) => ({ node, path: [...path, ...rest], isIndirect: true }));
}

function isDiscarded(call: ts.Node): boolean {
  const { parent } = rewrap(call);
  // As in `tools.forEach(tool => this.add(tool))`.
  if (ts.isArrowFunction(parent)) return !!iteratedBy(parent) && isDiscarded(rewrap(parent).parent);
  return ts.isExpressionStatement(ts.isAwaitExpression(parent) || ts.isVoidExpression(parent) ? parent.parent : parent);
}

/** Whether the code has a statement that is none of these changes. */
function doesMore(code: ts.Node, changes: Change[]): boolean {
  const isOther = (node: ts.Node): boolean =>
    ts.isExpressionStatement(node) &&
    !isLogging(node.expression) &&
    !changes.some(change => change.node === node.expression);
  return changes.some(({ inner }) => inner) || hasModifier(code, ts.SyntaxKind.AsyncKeyword) || hasNode(code, isOther);
}
