// The names that the grammar may read, and the callbacks that it may keep.
import { isZodSpecifier } from '../../adapters/index.js';
import type { Refusal } from '../../model/refusals.js';
import { cachedRecursively } from '../cached.js';
import type { Destination } from '../destinations/index.js';
import type { Container, Tracked } from '../destinations/tracked.js';
import { initializerOf, type Meaning } from '../program.js';
import { capturesOf, isModuleLevel, isVar, patternOwner, type Variable } from '../scopes.js';
import { excerpt, type FunctionNode, isFunction, keyText } from '../syntax.js';
import { ts } from '../typescript.js';
import { zodMemberName } from '../zod-api.js';
import type { Grammar } from './index.js';
import { readMember } from './literals.js';
import {
  attempt,
  BailOut,
  bailOut,
  either,
  firstOther,
  type FunctionValue,
  OTHER,
  SCHEMA,
  type Scope,
  sharedOf,
  UNDEFINED,
  UNKNOWN,
  unsupported,
  type Value,
} from './value.js';

/** They may be passed to zod, as in `transform(Number)` or `z.instanceof(URL)`. */
const GLOBAL_FUNCTIONS = new Set(
  'ArrayBuffer BigInt Blob Boolean Buffer Date Error File Number String URL Uint8Array parseFloat parseInt'.split(' '),
);
const PROPERTIES_OF_A_FUNCTION: Container = { members: new Map(), others: [] };

export class Bindings {
  private readonly grammar: Grammar;
  private readonly constants = new Map<ts.Node, Value | BailOut>();

  constructor(grammar: Grammar) {
    this.grammar = grammar;
  }

  read(mention: ts.Expression, meaning: Meaning, scope: Scope): Value {
    switch (meaning.kind) {
      case 'declared':
        return scope.bindings.get(meaning.node) ?? this.ofDeclaration(meaning.node, mention);
      case 'batch-limit':
        return OTHER;
      case 'global':
        return globalValue(meaning.name, mention);
      case 'package':
        if (isZodSpecifier(meaning.specifier) && zodMemberName(meaning.path).startsWith('regexes.'))
          return { kind: 'regex' };
        return bailOut({ code: 'package', text: excerpt(mention), specifier: meaning.specifier });
      default:
        return unsupported(mention);
    }
  }

  ofDeclaration(declaration: ts.Node, mention: ts.Node): Value {
    const name = excerpt(mention);
    this.requireConstant(declaration, mention);
    // A constant can reach itself only through `z.lazy` or a getter, and so as a schema.
    const value = cachedRecursively(this.constants, declaration, SCHEMA, () =>
      attempt(() => this.compute(declaration)),
    );
    if (value instanceof BailOut) return bailOut({ code: 'through', name, cause: value.refusal });
    return value.kind === 'opaque' ? { kind: 'opaque', why: { code: 'through', name, cause: value.why } } : value;
  }

  /** A function may be kept if all that it captures is constant, and none of that can be edited. */
  closure(node: FunctionNode, scope: Scope): FunctionValue {
    for (const { mention, declaration } of capturesOf(node)) {
      const bound = declaration && scope.bindings.get(declaration);
      if (!declaration) unsupported(mention);
      else if (!bound) this.ofDeclaration(declaration, mention);
      else if (this.mayChange(declaration, bound)) bailOut({ code: 'captures', name: excerpt(mention) });
    }
    // Through its own name a function can keep state on itself, and through `eval` reach any variable.
    const isNamed = ts.isFunctionExpression(node) && this.grammar.analysis.references.to(node).length > 0;
    if (isNamed || this.grammar.analysis.callsEval(node.getSourceFile())) unsupported(node);
    return { kind: 'function', node, scope };
  }

  /** Gives each name of a variable or a parameter its part of the value. */
  bind(variable: Variable, given: Value, bindings: Map<ts.Node, Value>, scope: Scope): void {
    const { name } = variable;
    const hasDefault = !ts.isVariableDeclaration(variable) && variable.initializer;
    const mayBeMissing = given === UNDEFINED || given === UNKNOWN || given.kind === 'opaque';
    const fallback = hasDefault && mayBeMissing ? this.grammar.valueOf(variable.initializer!, scope) : given;
    const value = given === UNDEFINED ? fallback : either(variable, [given, fallback]);
    if (ts.isIdentifier(name)) return void bindings.set(variable, value);
    name.elements.forEach((element, index) => {
      if (!ts.isBindingElement(element)) return;
      const key = ts.isObjectBindingPattern(name) ? keyText(element.propertyName ?? element.name) : String(index);
      if (key === undefined || element.dotDotDotToken) unsupported(name);
      this.bind(element, readMember(name, value, key), bindings, scope);
    });
  }

  private requireConstant(declaration: ts.Node, mention: ts.Node): void {
    const { analysis } = this.grammar;
    const { references, program } = analysis;
    const name = excerpt(mention);
    const owner = patternOwner(declaration);
    if (ts.isParameter(owner)) bailOut({ code: 'parameter', name });
    const write = references.reassignment(declaration);
    if (write) bailOut({ code: 'assigned', name, at: program.where(write) });
    if (analysis.callsEval(declaration.getSourceFile())) bailOut({ code: 'eval', name });
    if (declaration.getSourceFile() !== mention.getSourceFile() && references.isConditional(declaration))
      bailOut({ code: 'conditional-import', name });
    const isDefinition = isFunction(owner) || ts.isClassDeclaration(owner) || ts.isEnumDeclaration(owner);
    if (!isDefinition && (!initializerOf(owner) || isVar(owner.parent))) bailOut({ code: 'not-constant', name });
    if (!isModuleLevel(declaration) && !ts.isVariableDeclaration(declaration)) bailOut({ code: 'local-binding', name });
  }

  private compute(declaration: ts.Node): Value {
    const isSettled = isModuleLevel(declaration);
    const scope = { bindings: new Map<ts.Node, Value>(), isSettled, isLenient: isSettled };
    if (isFunction(declaration)) return { kind: 'function', node: declaration, scope };
    const value = this.initialValue(declaration, scope);
    const stop = this.destinationOf(declaration, value);
    if (stop.kind === 'contained') return value;
    const why: Refusal = { code: stop.kind, at: this.grammar.analysis.program.where(stop.node) };
    return isSettled && stop.kind !== 'edited' ? { kind: 'opaque', why } : bailOut(why);
  }

  private initialValue(declaration: ts.Node, scope: Scope & { bindings: Map<ts.Node, Value> }): Value {
    if (ts.isEnumDeclaration(declaration)) return enumValue(declaration);
    const owner = patternOwner(declaration);
    const initializer = initializerOf(owner);
    if (!initializer) return { kind: 'opaque', why: { code: 'unsupported', text: excerpt(declaration) } };
    const value = this.grammar.valueOf(initializer, scope);
    if (owner === declaration) return value;
    this.bind(owner as Variable, value, scope.bindings, scope);
    return scope.bindings.get(declaration)!;
  }

  private mayChange(declaration: ts.Node, value: Value): boolean {
    const isAssigned = this.grammar.analysis.references.reassignment(declaration) !== undefined;
    return isAssigned || this.destinationOf(declaration, value).kind !== 'contained';
  }

  private destinationOf(declaration: ts.Node, value: Value): Destination {
    const isLocal = !isModuleLevel(declaration);
    const shared = value.kind === 'function' && isLocal ? PROPERTIES_OF_A_FUNCTION : sharedOf(value);
    if (!shared) return { kind: 'contained' };
    // A local schema becomes shared by the move, so unknown code must not even get one that is built from it.
    const holdsSchema = firstOther(value, ['primitive', 'regex', 'function', 'opaque']) !== undefined;
    const counted: Omit<Tracked, 'path' | 'shared'> =
      isLocal && holdsSchema ? { escapes: 'all', depth: 0 } : { escapes: 'own' };
    return this.grammar.analysis.destinations.ofVariable(declaration, { shared, ...counted });
  }
}

function globalValue(name: string, mention: ts.Node): Value {
  if (name === 'undefined') return UNDEFINED;
  if (name === 'NaN' || name === 'Infinity') return OTHER;
  const why: Refusal = { code: 'global', name: excerpt(mention) };
  return GLOBAL_FUNCTIONS.has(name) ? { kind: 'opaque', why } : bailOut(why);
}

/** A second declaration of the name would add members at a later moment. */
function enumValue(declaration: ts.EnumDeclaration): Value {
  const { statements } = declaration.parent as ts.SourceFile;
  const isPart = (other: ts.Node): boolean =>
    (ts.isEnumDeclaration(other) || ts.isModuleDeclaration(other)) && other.name.text === declaration.name.text;
  if (statements.filter(isPart).length > 1) unsupported(declaration.name);
  const keys = declaration.members.flatMap(({ name }) => keyText(name) ?? []);
  return { kind: 'record', fields: new Map(keys.map(key => [key, OTHER])), others: [OTHER] };
}
