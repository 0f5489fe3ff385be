// Follows a value backwards, to all the expressions that it can come from. Unlike origins.ts, it leaves none out.
import { isZodSpecifier } from '../adapters/index.js';
import type { Analysis } from './analysis.js';
import { cachedRecursively } from './cached.js';
import type { Builder } from './libraries.js';
import { initializerOf } from './program.js';
import { isVar } from './scopes.js';
import {
  accessedName,
  alternativesOf,
  type FunctionNode,
  isAccess,
  isFunction,
  isPlainFunction,
  keyText,
  parameterIndex,
  propertyValue,
  returnedExpressions,
  unwrap,
} from './syntax.js';
import { ts } from './typescript.js';
import { zodFunction, zodMethod } from './zod-api.js';

/** A server may be passed down a chain of functions that is longer than the call stack. */
const LONGEST_TRAIL = 200;

export class Sources {
  private readonly analysis: Analysis;
  private readonly sources = new Map<ts.Node, ts.Node[]>();
  private readonly schemas = new Map<ts.Node, boolean>();
  private depth = 0;

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  /**
   * The literals, functions and other expressions that may give the value, through constants, parameters, conditions
   * and the project's functions. Where the trail ends, as at a variable that is assigned, that node is the source.
   */
  of(start: ts.Node): ts.Node[] {
    const node = ts.isExpression(start) ? unwrap(start) : start;
    return this.answer(this.sources, node, [node], () => {
      const earlier = this.stepBack(node);
      return earlier ? [...new Set(earlier.flatMap(other => this.of(other)))] : [node];
    });
  }

  /** Whether the value is sure to be a zod schema, unless it is missing altogether. */
  isSchema(start: ts.Node): boolean {
    const node = ts.isExpression(start) ? unwrap(start) : start;
    return this.answer(this.schemas, node, false, () => {
      const earlier = this.stepBack(node);
      if (earlier) return earlier.length > 0 && earlier.every(other => this.isSchema(other));
      if (ts.isCallExpression(node)) return (this.signatureOf(node)?.gives ?? 'data') !== 'data';
      const owner = isAccess(node) ? unwrap(node.expression) : undefined;
      return !!owner && isAccess(owner) && accessedName(owner) === 'shape' && this.isSchema(owner.expression);
    });
  }

  /** What the call does, if it is sure to be one of zod's functions, a method of a schema, or a library's builder. */
  signatureOf(call: ts.CallExpression): Builder | undefined {
    const { program, libraries } = this.analysis;
    const callee = unwrap(call.expression);
    const library = program.packageOf(callee);
    if (library) {
      const { specifier, path } = library;
      return isZodSpecifier(specifier) ? zodFunction(path) : libraries.builderOf(specifier, path);
    }
    const method = zodMethod(accessedName(callee) ?? '');
    return method && isAccess(callee) && this.isSchema(callee.expression) ? method : undefined;
  }

  /** The arguments of the direct calls of a parameter's function. */
  givenTo(parameter: ts.ParameterDeclaration): ts.Expression[] {
    const owner = parameter.parent as FunctionNode;
    const index = parameterIndex(parameter);
    return this.analysis.callers.direct(owner).calls.flatMap(call => call.arguments[index] ?? []);
  }

  /** The name of a global or of a member of one, such as `Object.keys`. */
  builtIn(callee: ts.Expression): string | undefined {
    const node = unwrap(callee);
    const meaning = this.analysis.program.meaning(isAccess(node) ? node.expression : node);
    if (meaning?.kind !== 'global') return undefined;
    return isAccess(node) ? `${meaning.name}.${accessedName(node)}` : meaning.name;
  }

  /** `unknown` is the answer where the trail leads back to itself, or is too long. */
  private answer<Answer>(cache: Map<ts.Node, Answer>, node: ts.Node, unknown: Answer, compute: () => Answer): Answer {
    if (this.depth >= LONGEST_TRAIL) return cache.get(node) ?? unknown;
    this.depth++;
    try {
      return cachedRecursively(cache, node, unknown, compute);
    } finally {
      this.depth--;
    }
  }

  private stepBack(node: ts.Node): ts.Node[] | undefined {
    if (!ts.isExpression(node)) return this.ofDeclaration(node);
    const { program, references } = this.analysis;
    const declaration = program.declarationOf(node);
    if (declaration) {
      const mayBeAnother =
        references.isConditional(declaration) && declaration.getSourceFile() !== node.getSourceFile();
      return mayBeAnother || references.reassignment(declaration) ? undefined : [declaration];
    }
    if (ts.isPropertyAccessExpression(node)) return this.ofMember(node.expression, node.name.text);
    if (!ts.isCallExpression(node)) return initializerOfExport(node) ?? alternativesOf(node);
    const callees = this.of(node.expression);
    return callees.every(isPlainFunction) ? callees.flatMap(returnedExpressions) : undefined;
  }

  private ofDeclaration(declaration: ts.Node): ts.Node[] | undefined {
    if (isFunction(declaration)) return undefined;
    if (ts.isParameter(declaration)) return this.ofParameter(declaration);
    const initializer = initializerOf(declaration);
    return initializer && !isVar(declaration.parent) ? [initializer] : undefined;
  }

  private ofParameter(parameter: ts.ParameterDeclaration): ts.Node[] | undefined {
    const owner = parameter.parent as FunctionNode;
    const { calls, isClosed } = this.analysis.callers.direct(owner);
    const isSpread = calls.some(call => call.arguments.some(ts.isSpreadElement));
    if (!isClosed || calls.length === 0 || isSpread || parameter.dotDotDotToken) return undefined;
    return [...this.givenTo(parameter), ...(parameter.initializer ? [parameter.initializer] : [])];
  }

  /** A property of an object literal, unless the project assigns a property of that name anywhere. */
  private ofMember(owner: ts.Expression, name: string): ts.Node[] | undefined {
    const literals = this.of(owner);
    if (!literals.every(ts.isObjectLiteralExpression) || literals.length === 0) return undefined;
    const values = literals.map(({ properties }) => {
      const property = properties.findLast(other => (keyText(other.name) ?? name) === name);
      if (!property || keyText(property.name) !== name) return undefined;
      return ts.isMethodDeclaration(property) ? property : propertyValue(property);
    });
    return values.every(value => value !== undefined) && !this.analysis.members.isAssigned(name) ? values : undefined;
  }
}

/** `exports.name = value` is the declaration of that export. */
function initializerOfExport(node: ts.Expression): ts.Node[] | undefined {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken
    ? [node.right]
    : undefined;
}
