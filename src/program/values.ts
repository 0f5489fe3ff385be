// A rough type for an expression: enough to tell what code could change by holding it.
import { isZodSpecifier } from '../adapters/index.js';
import { initializerOf, type Program } from './program.js';
import type { References } from './references.js';
import {
  accessedName,
  alternativesOf,
  isAccess,
  isAssignment,
  isFunction,
  keyText,
  propertyValue,
  returnedExpressions,
  unwrap,
} from './syntax.js';
import { ts } from './typescript.js';

/** `fixed` is a primitive or a function. */
export type Value = 'fixed' | 'schema' | 'unknown' | Container;

export interface Container {
  known: Map<string, Value>;
  /** Any member at all. */
  any: Value;
  /** Set on a new object that holds the value being followed: changing the holder leaves that value alone. */
  isHolder?: boolean;
  /** The one key under which a holder has that value. */
  only?: string;
}

const PARSING_METHOD = /^((safe)?(parse|encode|decode)(Async)?|spa|toJSONSchema)$/i;
const FIXED_METHOD =
  /^(join|includes|has|indexOf|some|every|test|toString|toFixed|trim\w*|to(Upper|Lower)Case|replace(All)?|repeat|(starts|ends)With|pad(Start|End)|isOptional|isNullable)$/;
const FIXED_CALL =
  /^(String|Number|Boolean|BigInt|parseInt|parseFloat|JSON\.stringify|Array\.isArray|(Math|Number)\.\w+)$/;
const SAME_MEMBERS_METHOD = /^(slice|filter|toSorted|toReversed)$/;

export function containerOf(any: Value, known = new Map<string, Value>()): Container {
  return { any, known };
}

/** A value that may be any of these. */
function either(values: Value[]): Value {
  const changeable = values.filter(value => value !== 'fixed');
  if (changeable.length <= 1) return changeable[0] ?? 'fixed';
  if (changeable.every(value => value === 'schema')) return 'schema';
  const containers = changeable.filter(value => typeof value === 'object');
  if (containers.length < changeable.length) return 'unknown';
  const keys = new Set(containers.flatMap(container => [...container.known.keys()]));
  const merged = [...keys].map((key): [string, Value] => [
    key,
    either(containers.map(container => container.known.get(key) ?? container.any)),
  ]);
  return containerOf(either(containers.map(container => container.any)), new Map(merged));
}

export function memberOf(value: Value, name?: string): Value {
  if (typeof value === 'object' && value.only !== undefined && name !== undefined && name !== value.only)
    return 'fixed';
  if (value === 'fixed' || name === 'length' || name === 'size')
    return typeof value === 'object' ? (value.known.get(name!) ?? 'fixed') : 'fixed';
  if (typeof value === 'object') return (name === undefined ? undefined : value.known.get(name)) ?? value.any;
  if (value !== 'schema') return 'unknown';
  if (name === 'shape') return containerOf('schema');
  return name === 'description' ? 'fixed' : 'unknown';
}

export function methodResult(receiver: Value, method: string): Value {
  if (FIXED_METHOD.test(method) && (receiver !== 'schema' || /^is|^toString/.test(method))) return 'fixed';
  if (receiver === 'schema') return PARSING_METHOD.test(method) ? 'unknown' : 'schema';
  return typeof receiver === 'object' && SAME_MEMBERS_METHOD.test(method) ? containerOf(receiver.any) : 'unknown';
}

/** A schema, or a raw shape with at least one field. */
export function isSchemaLike(value: Value): boolean {
  return value === 'schema' || (typeof value === 'object' && value.any === 'schema');
}

export class Values {
  private readonly program: Program;
  private readonly references: References;
  private readonly cache = new WeakMap<ts.Node, Value>();

  constructor(program: Program, references: References) {
    this.program = program;
    this.references = references;
  }

  of(expression: ts.Expression): Value {
    const node = unwrap(expression);
    const known = this.cache.get(node);
    if (known) return known;
    this.cache.set(node, 'unknown');
    const value = this.compute(node);
    this.cache.set(node, value);
    return value;
  }

  ofDeclaration(declaration: ts.Node): Value {
    if (isFunction(declaration)) return 'fixed';
    if (ts.isEnumDeclaration(declaration)) return containerOf('fixed');
    if (ts.isBindingElement(declaration) && !declaration.dotDotDotToken && !declaration.initializer) {
      const key = ts.isObjectBindingPattern(declaration.parent)
        ? (declaration.propertyName ?? declaration.name)
        : undefined;
      return memberOf(this.ofDeclaration(declaration.parent.parent), keyText(key));
    }
    const initializer = initializerOf(declaration);
    return initializer ? this.of(initializer) : 'unknown';
  }

  /** Whether the call is one of zod's functions, or a method of a schema. */
  isZodCall(call: ts.CallExpression): boolean {
    const library = this.program.packageOf(call.expression);
    if (library) return isZodSpecifier(library.specifier);
    const callee = unwrap(call.expression);
    return isAccess(callee) && this.of(callee.expression) === 'schema';
  }

  /** The name of a built-in function, such as `Object.keys`. */
  builtIn(callee: ts.Expression): string | undefined {
    const node = unwrap(callee);
    const meaning = this.program.meaning(isAccess(node) ? node.expression : node);
    if (meaning?.kind !== 'global') return undefined;
    return isAccess(node) ? `${meaning.name}.${accessedName(node)}` : meaning.name;
  }

  private compute(node: ts.Expression): Value {
    const meaning = this.program.meaning(node);
    if (meaning?.kind === 'declared') return this.ofDeclaration(meaning.node);
    if (meaning)
      return meaning.kind === 'batch-limit' || /^(undefined|NaN|Infinity)$/.test(node.getText()) ? 'fixed' : 'unknown';
    // These flags make a regular expression remember where it last matched.
    if (ts.isRegularExpressionLiteral(node))
      return /[gy][a-z]*$/.test(node.text.slice(node.text.lastIndexOf('/'))) ? 'unknown' : 'fixed';
    if (isAccess(node))
      return /^(Number|Math)\./.test(this.builtIn(node) ?? '')
        ? 'fixed'
        : memberOf(this.of(node.expression), accessedName(node));
    if (ts.isCallExpression(node)) return this.ofCall(node);
    if (ts.isObjectLiteralExpression(node)) return this.ofObject(node);
    if (ts.isArrayLiteralExpression(node)) return containerOf(either(node.elements.map(element => this.of(element))));
    if (ts.isSpreadElement(node)) return memberOf(this.of(node.expression));
    const alternatives = alternativesOf(node);
    if (alternatives) return either(alternatives.map(alternative => this.of(alternative)));
    if (ts.isNewExpression(node) && this.builtIn(node.expression) === 'Set') {
      return containerOf(node.arguments?.[0] ? memberOf(this.of(node.arguments[0])) : 'unknown');
    }
    const { TrueKeyword, FalseKeyword, NullKeyword, CommaToken } = ts.SyntaxKind;
    const isFixed =
      ts.isLiteralExpression(node) ||
      ts.isTemplateExpression(node) ||
      ts.isPrefixUnaryExpression(node) ||
      isFunction(node) ||
      [TrueKeyword, FalseKeyword, NullKeyword].includes(node.kind) ||
      (ts.isBinaryExpression(node) &&
        !isAssignment(node) &&
        (node as ts.BinaryExpression).operatorToken.kind !== CommaToken);
    return isFixed ? 'fixed' : 'unknown';
  }

  private ofObject(literal: ts.ObjectLiteralExpression): Value {
    const known = new Map<string, Value>();
    const all: Value[] = [];
    for (const property of literal.properties) {
      const expression = ts.isSpreadAssignment(property) ? property.expression : propertyValue(property);
      const own = expression ? this.of(expression) : ts.isMethodDeclaration(property) ? 'fixed' : 'unknown';
      const key = keyText(property.name);
      all.push(ts.isSpreadAssignment(property) ? memberOf(own) : own);
      // A spread or a computed key may replace any member before it.
      if (key === undefined) known.clear();
      else known.set(key, own);
    }
    return containerOf(either(all), known);
  }

  private ofCall(call: ts.CallExpression): Value {
    const callee = unwrap(call.expression);
    const library = this.program.packageOf(callee);
    const name = library?.path.at(-1) ?? '';
    if (library)
      return (isZodSpecifier(library.specifier) && !PARSING_METHOD.test(name)) || name === 'completable'
        ? 'schema'
        : 'unknown';
    const builtIn = this.builtIn(callee);
    const argument = (): Value => (call.arguments[0] ? this.of(call.arguments[0]) : 'unknown');
    if (builtIn === 'Object.freeze') return argument();
    if (builtIn === 'Object.keys') return containerOf('fixed');
    if (builtIn === 'Object.values') return containerOf(memberOf(argument()));
    if (builtIn) return FIXED_CALL.test(builtIn) ? 'fixed' : 'unknown';
    const target = this.references.callee(call);
    if (target) return either(returnedExpressions(target).map(returned => this.of(returned)));
    if (!isAccess(callee)) return 'unknown';
    const method = accessedName(callee) ?? '';
    const receiver = this.of(callee.expression);
    const [callback] = call.arguments;
    if (method === 'map' && typeof receiver === 'object' && callback && isFunction(callback)) {
      return containerOf(either(returnedExpressions(callback).map(returned => this.of(returned))));
    }
    return method === 'split' && receiver === 'fixed' ? containerOf('fixed') : methodResult(receiver, method);
  }
}
