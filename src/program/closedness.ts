// Proves that building a schema, and running its callbacks, reads only literals, constants and zod.
import { isZodSpecifier } from '../adapters/index.js';
import { installedPackage, isKnownLibrary, isVersionAtLeast } from '../project/packages.js';
import type { Analysis } from './analysis.js';
import { hazardsOf } from './flow.js';
import { initializerOf, type Meaning, type PackageMeaning } from './program.js';
import { isVar, isVariable, patternOwner } from './scopes.js';
import {
  accessedName,
  contains,
  enclosingFunction,
  excerpt,
  isAccess,
  isFunction,
  isReference,
  rewrap,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';
import { memberOf } from './values.js';
import { ZOD_METHODS } from './zod-methods.js';

export interface Proof {
  /** Completes "it …", for the first thing found that is not closed. */
  obstacle?: string;
  /** Each declaration read, directly or not, after those that it reads itself. */
  reads: Set<ts.Node>;
  zod: PackageMeaning[];
}

const STEADY_GLOBALS = new Set(
  `undefined NaN Infinity Math Number String Boolean BigInt Array Object JSON RegExp Set Map Promise URL Date
   Error TypeError RangeError parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent`.split(/\s+/),
);
/** Members of zod that keep state, or that use a schema rather than build one. */
const STATEFUL_ZOD = /^(config|globalRegistry|registry|setErrorMap|getErrorMap|register)$/;

/** A global that gives the same results on every run, however it is used. */
export function isSteadyGlobal(name: string): boolean {
  return STEADY_GLOBALS.has(name) && name !== 'Date' && name !== 'Math';
}

export function prove(analysis: Analysis, root: ts.Node): Proof {
  const prover = new Prover(analysis);
  return { obstacle: prover.check(root), reads: prover.reads, zod: prover.zod };
}

class Prover {
  readonly reads = new Set<ts.Node>();
  readonly zod: PackageMeaning[] = [];
  private readonly entered = new Set<ts.Node>();
  private readonly analysis: Analysis;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  check(root: ts.Node): string | undefined {
    let obstacle: string | undefined;
    walkValues(root, node => {
      if (obstacle) return false;
      const meaning = isReference(node) || isAccess(node) ? this.analysis.program.meaning(node) : undefined;
      obstacle = meaning ? this.checkReference(node, meaning, root) : this.checkSyntax(node, root);
      return !meaning;
    });
    return obstacle;
  }

  private checkSyntax(node: ts.Node, root: ts.Node): string | undefined {
    const { ThisKeyword, SuperKeyword, ImportKeyword } = ts.SyntaxKind;
    if (node.kind === ThisKeyword || node.kind === SuperKeyword) return `reads ${excerpt(node)}`;
    if (node.kind === ImportKeyword || ts.isMetaProperty(node) || ts.isJsxOpeningLikeElement(node))
      return `uses ${excerpt(node)}`;
    if (ts.isAwaitExpression(node) || ts.isYieldExpression(node)) {
      const owner = enclosingFunction(node);
      if (!owner || !contains(root, owner)) return `uses \`${ts.isAwaitExpression(node) ? 'await' : 'yield'}\``;
    }
    if (ts.isAccessor(node) && !ts.isCallExpression(rewrap(node.parent).parent))
      return `has the getter ${excerpt(node.name)}`;
    if (isFunction(node) && node.asteriskToken) return 'uses a generator';
    return ts.isCallExpression(node) ? this.checkCall(node) : undefined;
  }

  private checkCall(call: ts.CallExpression): string | undefined {
    const { values } = this.analysis;
    const callee = unwrap(call.expression);
    if (!isAccess(callee)) return undefined;
    const method = accessedName(callee) ?? '';
    if (method && !ZOD_METHODS.has(method) && values.of(callee.expression) === 'schema')
      return `calls \`${method}\`, which is not one of zod's methods`;
    if (this.keepsIterator(call, method)) return `keeps the iterator ${excerpt(call)}, which runs only once`;
    if (/^(toLocale\w+|localeCompare)$/.test(method)) return `depends on the locale, through \`${method}\``;
    if (method === 'register') return 'adds to a registry';
    return /^_?(default|prefault|catch)$/.test(method) ? this.checkFallback(call, method) : undefined;
  }

  private keepsIterator(call: ts.CallExpression, method: string): boolean {
    const { values } = this.analysis;
    if (!/^(keys|values|entries|matchAll)$/.test(method) || values.builtIn(call.expression)) return false;
    const { parent } = rewrap(call);
    const isCollected =
      (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && values.builtIn(parent.expression);
    return !isCollected && !ts.isSpreadElement(parent) && !ts.isForOfStatement(parent);
  }

  /** A default object goes to the handler, which may change it. Built once, it would carry that to the next request. */
  private checkFallback(call: ts.CallExpression, method: string): string | undefined {
    const fallback = call.arguments.at(-1);
    const value = fallback ? this.analysis.values.of(fallback) : 'fixed';
    if (!fallback || value === 'fixed') return undefined;
    const isFlat = typeof value === 'object' && memberOf(value) === 'fixed';
    const isCopied = method !== 'catch' && isFlat && this.copiesDefaults(call);
    return isCopied
      ? undefined
      : `has the default ${excerpt(fallback)}, which may be an object that requests would then share`;
  }

  /** zod 3 parses a default into a new object unless the schema takes anything; zod 4 copies it since 4.1.12. */
  private copiesDefaults(call: ts.CallExpression): boolean {
    const { program } = this.analysis;
    const takesAnything = /^\w+\s*\.\s*(any|unknown|custom)\b/.test(call.getText());
    const version = installedPackage('zod', program.fileOf(call))?.version ?? '';
    const isZod4 = version.startsWith('4') || /['"]zod\/v4/.test(call.getSourceFile().text);
    return !takesAnything && (!isZod4 || isVersionAtLeast(version, '4.1.12'));
  }

  private checkReference(node: ts.Node, meaning: Meaning, root: ts.Node): string | undefined {
    switch (meaning.kind) {
      case 'global':
        return checkGlobal(node, meaning.name, root);
      case 'package':
        return this.checkPackage(node, meaning);
      case 'declared':
        return contains(root, meaning.node)
          ? this.checkCaptured(node, meaning.node)
          : this.checkDeclaration(meaning.node, excerpt(node));
      case 'batch-limit':
        return undefined;
      default:
        return `reads the whole module ${excerpt(node)}`;
    }
  }

  /** A helper's own variable is harmless, unless a callback keeps it and it changes: that is state. */
  private checkCaptured(mention: ts.Node, declaration: ts.Node): string | undefined {
    if (!isVariable(declaration) || enclosingFunction(mention) === enclosingFunction(declaration)) return undefined;
    const { analysis } = this;
    const hazards = analysis.hazardsOfDeclaration(declaration);
    const isOwnObject = !ts.isParameter(patternOwner(declaration));
    const changes =
      analysis.references.reassignment(declaration) ??
      hazards.find(hazard => isMutation(hazard) || (isOwnObject && hazard.kind === 'escapes'));
    return changes && `keeps state in ${excerpt(mention)}`;
  }

  private checkPackage(node: ts.Node, meaning: PackageMeaning): string | undefined {
    if (isZodSpecifier(meaning.specifier) && !meaning.path.some(name => STATEFUL_ZOD.test(name))) {
      this.zod.push(meaning);
      return undefined;
    }
    // `completable` marks its argument, which is harmless on a schema built in place.
    const { parent } = rewrap(node);
    const marked = ts.isCallExpression(parent) ? parent.arguments[0] : undefined;
    const isCompletable = isKnownLibrary(meaning.specifier) && meaning.path.at(-1) === 'completable';
    return isCompletable && marked && ts.isCallExpression(marked)
      ? undefined
      : `uses ${excerpt(node)} from ${meaning.specifier}`;
  }

  private checkDeclaration(declaration: ts.Node, name: string): string | undefined {
    if (this.entered.has(declaration)) return undefined;
    this.entered.add(declaration);
    const { program, references, values } = this.analysis;
    const owner = patternOwner(declaration);
    if (ts.isParameter(owner)) return `reads the parameter ${name}`;
    const reassignment = references.reassignment(declaration);
    if (reassignment) return `reads ${name}, which is assigned at ${program.where(reassignment)}`;
    if (this.analysis.callsEval(declaration.getSourceFile())) return `reads ${name}, which \`eval\` could change`;
    const isDefinition = isFunction(owner) || ts.isEnumDeclaration(owner);
    if (!isDefinition && (!initializerOf(owner) || isVar(owner.parent)))
      return `reads ${name}, which is not a constant`;

    const hazard = this.analysis.hazardsOfDeclaration(declaration).find(({ kind }) => kind !== 'returned');
    if (hazard) return `reads ${name}, which may be changed at ${program.where(hazard.node)}`;
    if (
      values.ofDeclaration(declaration) === 'fixed' &&
      hazardsOf(this.analysis, declaration, 'unknown').some(isMutation)
    ) {
      return `reads ${name}, whose properties are assigned`;
    }
    const inner = this.check(isDefinition || ts.isVariableDeclaration(owner) ? owner : initializerOf(owner)!);
    this.reads.add(declaration);
    return inner && `reads ${name}, which ${inner}`;
  }
}

function isMutation({ kind }: { kind: string }): boolean {
  return kind === 'mutated';
}

function checkGlobal(node: ts.Node, name: string, root: ts.Node): string | undefined {
  const { parent } = rewrap(node);
  const member = accessedName(parent);
  if (name === 'process' || member === 'env') return 'reads the environment';
  if (name === 'Math' && (member ?? 'random') === 'random') return 'reads a random number';
  if (name !== 'Date') return STEADY_GLOBALS.has(name) ? undefined : `reads the global \`${name}\``;
  // Outside a callback, even a fixed date depends on the time zone.
  const callback = enclosingFunction(node);
  const argument = ts.isNewExpression(parent) || member === 'parse' ? firstArgument(parent) : undefined;
  const parsesInput =
    argument && ts.isIdentifier(argument) && callback && contains(root, callback) && callback.parameters.length > 0;
  return parsesInput || ts.isBinaryExpression(parent) ? undefined : 'reads the clock';
}

function firstArgument(callee: ts.Node): ts.Node | undefined {
  const call = ts.isNewExpression(callee) ? callee : callee.parent;
  return ts.isNewExpression(call) || ts.isCallExpression(call) ? call.arguments?.[0] : undefined;
}
