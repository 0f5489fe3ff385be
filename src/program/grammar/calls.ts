// The grammar's calls: of the project's helpers and of some built-ins. Those of zod are in zod-calls.ts.
import { isZodSpecifier } from '../../adapters/index.js';
import { isVar } from '../scopes.js';
import {
  accessedName,
  excerpt,
  isAccess,
  isFunctionValue,
  isPlainFunction,
  literalText,
  runtimeParameters,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';
import type { Grammar } from './index.js';
import { primitiveFrom, readMember, regexValue } from './literals.js';
import {
  attempt,
  BailOut,
  bailOut,
  computedFrom,
  either,
  firstOther,
  type FunctionValue,
  isContainer,
  isPrimitive,
  isText,
  listOf,
  type ListValue,
  membersOf,
  OTHER,
  type Scope,
  STRING,
  UNDEFINED,
  unsupported,
  type Value,
} from './value.js';
import { libraryCallValue, methodCallValue } from './zod-calls.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const NUMBER_FUNCTIONS = words(
  `Boolean Math.abs Math.ceil Math.floor Math.max Math.min Math.pow Math.round Math.trunc Number Number.parseFloat
   Number.parseInt parseFloat parseInt`,
);
const TEXT_METHODS = words(
  'charAt concat padEnd padStart replace slice substring toLowerCase toUpperCase trim trimEnd trimStart',
);

export function callValue(grammar: Grammar, call: ts.CallExpression, scope: Scope): Value {
  const { program, sources, libraries } = grammar.analysis;
  const callee = unwrap(call.expression);
  const library = program.packageOf(callee);
  if (library && (isZodSpecifier(library.specifier) || libraries.builderOf(library.specifier, library.path)))
    return libraryCallValue(grammar, call, library, scope);
  const builtIn = sources.builtIn(callee);
  if (builtIn) return builtInValue(grammar, call, builtIn, scope);
  if (!isAccess(callee) || program.meaning(callee))
    return helperValue(grammar, call, grammar.valueOf(callee, scope), scope);
  const receiver = grammar.valueOf(callee.expression, scope);
  const name = accessedName(callee) ?? unsupported(callee);
  if (receiver.kind === 'schema') return methodCallValue(grammar, call, receiver, name, scope);
  if (receiver.kind === 'list' && !receiver.isSet) return listMethodValue(grammar, call, receiver, name, scope);
  if (receiver.kind === 'record') return helperValue(grammar, call, readMember(callee, receiver, name), scope);
  if (!isText(receiver) || !TEXT_METHODS.has(name)) return unsupported(call, receiver);
  return primitiveFrom(call, argumentsOf(grammar, call, scope), STRING, scope);
}

export function constructedValue(grammar: Grammar, node: ts.NewExpression, scope: Scope): Value {
  const name = grammar.analysis.sources.builtIn(node.expression);
  if (name !== 'Set' && name !== 'RegExp') return unsupported(node);
  const [first] = argumentsOf(grammar, node, scope);
  if (name === 'Set' && (!first || first.kind === 'list')) return { ...listOf(first?.items ?? []), isSet: true };
  const flags = node.arguments?.[1] ? literalText(node.arguments[1]) : '';
  return name === 'RegExp' && isText(first) && flags !== undefined ? regexValue(node, flags) : unsupported(node);
}

function argumentsOf(grammar: Grammar, call: ts.CallExpression | ts.NewExpression, scope: Scope): Value[] {
  // A spread has no value of its own, and no lenience may take it for one argument.
  return (call.arguments ?? []).map(node =>
    ts.isSpreadElement(node) ? unsupported(node) : grammar.valueOf(node, scope),
  );
}

function builtInValue(grammar: Grammar, call: ts.CallExpression, name: string, scope: Scope): Value {
  const values = argumentsOf(grammar, call, scope);
  const [first = UNDEFINED] = values;
  if (NUMBER_FUNCTIONS.has(name)) return primitiveFrom(call, values, OTHER, scope);
  if (name === 'String') return primitiveFrom(call, values, STRING, scope);
  if (name === 'JSON.stringify' && !firstOther(listOf(values), ['primitive'])) return OTHER;
  if (!isContainer(first) || values.length > 1 || (first.kind === 'record' && first.hasGetter))
    return unsupported(call, ...values);
  if (name === 'Object.freeze') return first;
  if (name === 'Object.keys') return listOf([STRING]);
  if (name === 'Object.values' || (name === 'Array.from' && first.kind === 'list')) return listOf(membersOf(first));
  if (name === 'Object.entries') return listOf([listOf([STRING, ...membersOf(first)])]);
  return unsupported(call);
}

function listMethodValue(
  grammar: Grammar,
  call: ts.CallExpression,
  list: ListValue,
  name: string,
  scope: Scope,
): Value {
  const [argument] = call.arguments;
  if ((name === 'map' || name === 'filter') && argument && call.arguments.length === 1) {
    // One that is written in place ends with the call, and so can keep nothing.
    const node = unwrap(argument);
    const callback: Value = isFunctionValue(node) ? { kind: 'function', node, scope } : grammar.valueOf(node, scope);
    if (callback.kind !== 'function') return unsupported(call, callback);
    const results = (list.items.length > 0 ? list.items : [STRING]).map(item =>
      resultOf(grammar, callback, [item, OTHER, list], scope.isSettled),
    );
    return name === 'map' ? listOf(results) : listOf(list.items);
  }
  const values = argumentsOf(grammar, call, scope);
  if (name === 'concat' && values.every(value => isPrimitive(value) || (value.kind === 'list' && !value.isSet)))
    return listOf([...list.items, ...values.flatMap(value => (isPrimitive(value) ? [value] : membersOf(value)))]);
  if (!values.every(isPrimitive)) return unsupported(call, ...values);
  if (name === 'slice') return listOf(list.items);
  if (name === 'includes') return OTHER;
  if (name === 'join' && list.items.every(isPrimitive)) return computedFrom([...list.items, ...values], STRING);
  return unsupported(call, ...list.items);
}

function helperValue(grammar: Grammar, call: ts.CallExpression, callee: Value, scope: Scope): Value {
  if (callee.kind !== 'function') return unsupported(call, callee);
  const values = argumentsOf(grammar, call, scope);
  const result = attempt(() => resultOf(grammar, callee, values, scope.isSettled));
  return result instanceof BailOut
    ? bailOut({ code: 'through', name: excerpt(call.expression), cause: result.refusal })
    : result;
}

/** What a function returns, if its body has nothing but constants, conditions and returns. */
export function resultOf(
  grammar: Grammar,
  { node, scope: outer }: FunctionValue,
  values: Value[],
  isSettled = false,
): Value {
  if (!isPlainFunction(node)) unsupported(node);
  const bindings = new Map(outer.bindings);
  const scope: Scope = { bindings, isSettled };
  runtimeParameters(node).forEach((parameter, index) => {
    const value = parameter.dotDotDotToken ? listOf(values.slice(index)) : (values[index] ?? UNDEFINED);
    grammar.bindings.bind(parameter, value, bindings, scope);
  });
  const body = node.body!;
  if (!ts.isBlock(body)) return grammar.valueOf(body, scope);

  const results: Value[] = [];
  /** Whether the statement is sure to return. */
  const run = (statement: ts.Statement | undefined): boolean => {
    if (!statement) return false;
    if (ts.isBlock(statement)) return statement.statements.some(run);
    if (ts.isReturnStatement(statement))
      return results.push(statement.expression ? grammar.valueOf(statement.expression, scope) : UNDEFINED) > 0;
    if (ts.isIfStatement(statement)) {
      grammar.valueOf(statement.expression, scope);
      return [run(statement.thenStatement), run(statement.elseStatement)].every(Boolean);
    }
    if (!ts.isVariableStatement(statement) || isVar(statement.declarationList)) return unsupported(statement);
    for (const variable of statement.declarationList.declarations) {
      const value = variable.initializer ? grammar.valueOf(variable.initializer, scope) : UNDEFINED;
      grammar.bindings.bind(variable, value, bindings, scope);
    }
    return false;
  };
  return either(node, run(body) ? results : [...results, UNDEFINED]);
}
