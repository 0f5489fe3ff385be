// Follows an object through the code, to find whatever may change it.
import type { Analysis } from './analysis.js';
import { initializerOf } from './program.js';
import { isModuleLevel, type Variable } from './scopes.js';
import {
  accessedName,
  alternativesOf,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isAssignment,
  isFunction,
  isFunctionValue,
  isOperator,
  isWritten,
  keyText,
  rewrap,
} from './syntax.js';
import { ts } from './typescript.js';
import { containerOf, memberOf, methodResult, type Value } from './values.js';

export interface Hazard {
  node: ts.Node;
  /** `escapes`: handed to code that cannot be followed. `returned`: leaves its function, and was followed further. */
  kind: 'mutated' | 'escapes' | 'returned';
}

const MUTATING_METHOD = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|set|add|delete|clear)$/;
const MUTATING_CALL = /^(Object|Reflect)\.(assign|set|definePropert(y|ies)|deleteProperty|setPrototypeOf)$/;
const READING_CALL =
  /^(Object\.(keys|hasOwn)|JSON\.stringify|Array\.isArray|String|Boolean|structuredClone|console\.\w+)$/;
const COPYING_CALL = /^(Object\.(values|assign)|Array\.from|Set)$/;
const ITERATING_METHOD = /^(forEach|map|flatMap|filter|find|some|every)$/;
const READING_METHOD = /^(includes|has|indexOf|join|keys|toString)$/;

export function hazardsOf(analysis: Analysis, start: ts.Node, value: Value): Hazard[] {
  const flow = new Flow(analysis);
  if (ts.isExpression(start) && !isAssignment(start)) flow.follow(start, value);
  else flow.followVariable(start, value);
  return flow.hazards;
}

class Flow {
  readonly hazards: Hazard[] = [];
  private readonly analysis: Analysis;
  private readonly visited = new Map<ts.Node, Set<string>>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  followVariable(declaration: ts.Node, value: Value): void {
    if (value === 'fixed' || !this.isNew(declaration, value)) return;
    const pattern = (declaration as Partial<Variable>).name;
    if (pattern && (ts.isObjectBindingPattern(pattern) || ts.isArrayBindingPattern(pattern))) {
      for (const element of [...pattern.elements].filter(ts.isBindingElement)) {
        const key = ts.isObjectBindingPattern(pattern) ? keyText(element.propertyName ?? element.name) : undefined;
        if (element.dotDotDotToken) this.followVariable(element, copyOf(value));
        else this.followVariable(element, memberOf(value, key));
      }
      return;
    }
    const { references } = this.analysis;
    const escape = isModuleLevel(declaration) && references.escapeThroughModule(declaration);
    if (escape) this.report(escape, 'escapes');
    for (const reference of references.to(declaration)) this.follow(reference, value);
  }

  /** Looks at what the code around an expression does with its value. */
  follow(expression: ts.Node, value: Value): void {
    if (value === 'fixed') return;
    const node = rewrap(expression);
    const { parent } = node;
    if (isAccess(parent)) return parent.expression === node ? this.followAccess(parent, value) : undefined;
    if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return this.followArgument(parent, node, value);
    if (ts.isSpreadAssignment(parent)) return this.follow(parent.parent, copyOf(value));
    if (ts.isSpreadElement(parent)) return this.follow(parent, memberOf(value));
    if (ts.isArrayLiteralExpression(parent)) return this.follow(parent, holderOf(value));
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
      return this.follow(parent.parent, holderOf(value, keyText(parent.name)));
    }
    if (alternativesOf(parent)?.includes(node as ts.Expression) || ts.isAwaitExpression(parent))
      return this.follow(parent, value);
    if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer)) {
      return this.followVariable(parent.initializer.declarations[0]!, memberOf(value));
    }
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return this.followReturn(node, value);
    if (isAssignment(parent)) return parent.left === node ? undefined : this.report(parent, 'escapes');
    if (initializerOf(parent) === node && !ts.isBinaryExpression(parent)) return this.followVariable(parent, value);
    if (!onlyReads(parent)) this.report(node, 'escapes');
  }

  private followAccess(access: ts.AccessExpression, value: Value): void {
    const name = accessedName(access);
    if (isWritten(access)) return this.reportChange(access, value);
    const { parent: call } = rewrap(access);
    if (!ts.isCallExpression(call) || call.expression !== rewrap(access))
      return this.follow(access, memberOf(value, name));
    if (name === undefined) return this.report(call, 'escapes');
    const isOwnMethod = typeof value === 'object' && value.known.has(name);
    const isMutating = value === 'schema' ? name === 'register' : MUTATING_METHOD.test(name) && !isOwnMethod;
    if (isMutating) return this.reportChange(call, value);
    if (value === 'schema' || READING_METHOD.test(name)) return;
    const element = memberOf(value);
    if (name === 'get' && typeof value === 'object' && value.isHolder) return this.follow(call, element);
    const [callback] = call.arguments;
    if (typeof value === 'object' && ITERATING_METHOD.test(name) && callback) {
      if (isFunctionValue(callback) && callback.parameters.length < 3) this.followParameter(callback, 0, element);
      else if (element !== 'fixed' || isFunctionValue(callback)) this.report(call, 'escapes');
      return this.follow(call, name === 'find' ? element : name === 'filter' ? copyOf(value) : 'fixed');
    }
    // Any other method of an object may use `this`; those of an array only hand out its members.
    const isArrayMethod =
      (name in Array.prototype || name in Set.prototype) &&
      !isOwnMethod &&
      !name.startsWith('reduce') &&
      (element === 'fixed' || !callback || name === 'slice');
    if (typeof value === 'object' && isArrayMethod)
      return this.follow(call, element === 'fixed' ? element : methodResult(value, name));
    if (typeof value !== 'object' || !value.isHolder) this.report(call, 'escapes');
  }

  private followArgument(call: ts.CallExpression | ts.NewExpression, node: ts.Node, value: Value): void {
    const { program, references, values } = this.analysis;
    const index = call.arguments?.indexOf(node as ts.Expression) ?? -1;
    if (index === -1) return;
    const builtIn = values.builtIn(call.expression) ?? '';
    if (MUTATING_CALL.test(builtIn) && index === 0) return this.reportChange(call, value);
    if (READING_CALL.test(builtIn)) return;
    if (builtIn === 'Object.freeze') return this.follow(call, value);
    if (COPYING_CALL.test(builtIn)) return this.follow(call, copyOf(value));
    if (builtIn === 'Object.entries')
      return this.follow(call, memberOf(value) === 'fixed' ? 'fixed' : holderOf(copyOf(value)));
    if (ts.isNewExpression(call)) return this.report(call, 'escapes');

    const site = this.analysis.consumerOf(call);
    if (site?.method !== undefined) {
      for (const override of this.analysis.overridesOf(site.method)) this.followParameter(override, index, value);
      // The registered tool exposes its schemas, but keeping it to call `disable` or `update` later is harmless.
      const kept = this.isNew(call, 'schema') ? hazardsOf(this.analysis, call, holderOf('schema')) : [];
      this.hazards.push(...kept.filter(hazard => hazard.kind === 'mutated'));
      return;
    }
    const isRegistering = program.packageOf(call.expression)?.path.join('.').endsWith('globalRegistry.add');
    if (isRegistering && index === 0) return this.report(call, 'mutated');
    if (site || values.isZodCall(call)) return;
    const collection = this.collectionAddedTo(call);
    if (collection) return this.followVariable(collection, holderOf(value));
    const callee = references.callee(call);
    const isSpread = call.arguments.slice(0, index + 1).some(ts.isSpreadElement);
    if (callee && !isSpread) this.followParameter(callee, index, value);
    else this.report(call, 'escapes');
  }

  /** The constant array or map that a `push` or `set` adds to. */
  private collectionAddedTo({ expression: callee }: ts.CallExpression): ts.Node | undefined {
    if (!isAccess(callee) || !/^(push|set)$/.test(accessedName(callee) ?? '')) return undefined;
    const declaration = this.analysis.program.declarationOf(callee.expression);
    const initializer = declaration && initializerOf(declaration);
    return initializer && /^(\[|new Map\b)/.test(initializer.getText()) ? declaration : undefined;
  }

  private followParameter(owner: FunctionNode, index: number, value: Value): void {
    const parameters = owner.parameters.filter(parameter => parameter.name.getText() !== 'this');
    const rest = parameters.slice(0, index + 1).find(parameter => parameter.dotDotDotToken);
    const parameter = rest ?? parameters[index];
    if (/\barguments\s*[[,).]/.test(owner.getText()) && !ts.isArrowFunction(owner)) this.report(owner, 'escapes');
    if (parameter) this.followVariable(parameter, rest ? holderOf(value) : value);
  }

  private followReturn(node: ts.Node, value: Value): void {
    const owner = enclosingFunction(node)!;
    if (!this.isNew(owner, value)) return;
    this.report(node, 'returned');
    const { parent } = rewrap(owner);
    // `z.lazy(() => schema)`, or a getter in a shape.
    const isReadByZod =
      ts.isGetAccessor(owner) || (ts.isCallExpression(parent) && this.analysis.values.isZodCall(parent));
    if (value === 'schema' && isReadByZod) return;
    const { calls, isComplete } = this.analysis.references.callers(owner);
    if (!isComplete) this.report(node, 'escapes');
    for (const call of calls) this.follow(call, value);
  }

  private isNew(node: ts.Node, value: Value): boolean {
    const seen = this.visited.get(node) ?? new Set<string>();
    const key = outlineOf(value);
    if (seen.has(key)) return false;
    this.visited.set(node, seen.add(key));
    return true;
  }

  private reportChange(node: ts.Node, value: Value): void {
    if (typeof value !== 'object' || !value.isHolder) this.report(node, 'mutated');
    // `pop` and its like hand out what the holder has.
    else if (ts.isCallExpression(node))
      this.follow(node, /\.(pop|shift)$/.test(node.expression.getText()) ? value.any : value);
  }

  private report(node: ts.Node, kind: Hazard['kind']): void {
    this.hazards.push({ node, kind });
  }
}

function holderOf(value: Value, only?: string): Value {
  return { ...containerOf(value), isHolder: true, only };
}

/** A shallow copy matters only for what it still shares with the original. */
function copyOf(value: Value): Value {
  if (memberOf(value) === 'fixed') return 'fixed';
  return typeof value === 'object' ? { ...value, isHolder: true } : holderOf(memberOf(value));
}

/** Cut off at a depth, so that a value nested anew on each round of a recursion is met again. */
function outlineOf(value: Value, depth = 0): string {
  if (typeof value === 'string') return value;
  return depth > 4 ? '…' : `{${value.only ?? ''}${value.isHolder ? '=' : ''}:${outlineOf(value.any, depth + 1)}}`;
}

function onlyReads(parent: ts.Node): boolean {
  if (ts.isBinaryExpression(parent)) return !isOperator(parent, ts.SyntaxKind.CommaToken);
  if (ts.isTemplateSpan(parent)) return !ts.isTaggedTemplateExpression(parent.parent.parent);
  return (
    (ts.isStatement(parent) && !ts.isThrowStatement(parent) && !ts.isForOfStatement(parent) && !isFunction(parent)) ||
    ts.isConditionalExpression(parent) ||
    ts.isPrefixUnaryExpression(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.isVoidExpression(parent)
  );
}
