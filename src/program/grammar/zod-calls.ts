// The grammar's calls of zod: each argument must fit what the table says that zod does with it.
import { isZodSpecifier } from '../../adapters/index.js';
import type { Builder } from '../libraries.js';
import type { PackageMeaning } from '../program.js';
import { calleeName, excerpt, isFunctionValue, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { type ArgumentUse, argumentUse, zodFunction, zodMethod } from '../zod-api.js';
import { copiesDefault, zodVersionOf } from '../zod-version.js';
import { resultOf } from './calls.js';
import type { Grammar } from './index.js';
import {
  bailOut,
  firstOther,
  isContainer,
  isPrimitive,
  membersOf,
  SCHEMA,
  type SchemaValue,
  type Scope,
  UNDEFINED,
  UNKNOWN,
  unsupported,
  type Value,
} from './value.js';

interface ZodCall {
  grammar: Grammar;
  scope: Scope;
  signature: Builder;
  /** For a function, a schema of its version of zod. */
  receiver: SchemaValue;
}

export function libraryCallValue(
  grammar: Grammar,
  call: ts.CallExpression,
  library: PackageMeaning,
  scope: Scope,
): Value {
  const { program, libraries } = grammar.analysis;
  const { specifier, path } = library;
  const version = isZodSpecifier(specifier) ? zodVersionOf(program, library) : undefined;
  const signature = version ? zodFunction(path, version.major) : libraries.builderOf(specifier, path);
  return built(call, signature && { grammar, scope, signature, receiver: { kind: 'schema', version } });
}

export function methodCallValue(
  grammar: Grammar,
  call: ts.CallExpression,
  receiver: SchemaValue,
  name: string,
  scope: Scope,
): Value {
  const signature = zodMethod(name, receiver.version?.major);
  return built(call, signature && { grammar, scope, signature, receiver });
}

function built(call: ts.CallExpression, zod: ZodCall | undefined): Value {
  if (!zod || zod.signature.gives === 'data')
    return bailOut({ code: 'unknown-method', name: excerpt(calleeName(call)) });
  const { signature, receiver } = zod;
  if (signature.editsReceiver) bailOut({ code: 'registers' });
  // Without an argument, `meta` reads the registry.
  if (signature.uses[0] === 'registers' && call.arguments.length === 0) unsupported(call);
  call.arguments.forEach((node, index) => checkArgument(zod, node, argumentUse(signature, index)));
  const rebuilds = signature.rebuilds === 'always' || (signature.rebuilds === 'as-receiver' && receiver.rebuilds);
  return receiver.version ? { kind: 'schema', version: receiver.version, rebuilds } : SCHEMA;
}

function checkArgument(zod: ZodCall, argument: ts.Expression, use: ArgumentUse): void {
  const { grammar, scope } = zod;
  const node = unwrap(argument);
  if (ts.isSpreadElement(node)) unsupported(node);
  if (use === 'calls' && grammar.analysis.program.packageOf(node)?.path.length === 1) return;
  // The body of a lazy schema is followed in full, so what it captures needs no check of its own.
  const isLazy = use === 'calls-once' && isFunctionValue(node);
  const value: Value = isLazy ? { kind: 'function', node, scope } : grammar.valueOf(node, scope);
  switch (use) {
    case 'calls':
      return isContainer(value) ? unsupported(node) : undefined;
    case 'calls-once':
      return checkLazy(zod, node, value);
    case 'keeps':
      return isContainer(value) ? checkCopied(node, value) : checkKept(zod, node, value);
    case 'keeps-container':
      return checkContainer(zod, node, value);
    case 'copies':
      return checkCopied(node, value);
    case 'defaults':
    case 'catches':
      return checkFallback(zod, node, value, use);
    case 'registers':
      return checkMetadata(zod, node, value);
    case 'edits': {
      // Marking is harmless on a schema that is built in that very place.
      const isNew = ts.isCallExpression(node) && grammar.analysis.sources.signatureOf(node)?.gives === 'new';
      return isNew && value.kind === 'schema' ? undefined : unsupported(node.parent, value);
    }
  }
}

/** The original code may test a value before it gets here, and at the top of the file nothing would. */
function checkKept({ signature, scope }: ZodCall, node: ts.Node, value: Value): void {
  if (signature.takesAnything || scope.isSettled) return;
  if (value.kind === 'opaque') bailOut(value.why);
  if (value === UNKNOWN || value === UNDEFINED) bailOut({ code: 'may-be-missing', text: excerpt(node) });
}

function checkCopied(node: ts.Node, value: Value): void {
  const other = firstOther(value, ['primitive', 'regex', 'schema', 'function']);
  if (other) unsupported(node, other);
}

function checkContainer(zod: ZodCall, node: ts.Node, value: Value): void {
  const { grammar, signature } = zod;
  if (isPrimitive(value) && !signature.listsArgument) return checkKept(zod, node, value);
  if (!isContainer(value)) unsupported(node, value);
  if (!signature.listsArgument) return;
  const other = firstOther(value, ['primitive']);
  if (other) unsupported(node, other);
  const edit = grammar.analysis.destinations.editOfExposed();
  if (edit) bailOut({ code: 'list-edited', at: grammar.analysis.program.where(edit.node) });
}

function checkLazy({ grammar }: ZodCall, node: ts.Node, value: Value): void {
  const result = value.kind === 'function' ? resultOf(grammar, value, []) : value;
  if (value.kind !== 'function' || (result.kind !== 'schema' && result.kind !== 'opaque')) unsupported(node, result);
}

function checkFallback({ grammar, receiver, scope }: ZodCall, node: ts.Node, value: Value, use: ArgumentUse): void {
  const { version, rebuilds = false } = receiver;
  if (isPrimitive(value)) return;
  if (value.kind === 'function') {
    // The result is listed, so it must be steady. An early zod 4 may call the function just once, for a derived schema.
    const result = resultOf(grammar, value, []);
    const isCalledAnew = version?.major === 3 || version?.clonesDefaults;
    if (isPrimitive(result) || (isCalledAnew && !firstOther(result, ['primitive']))) return;
  } else if (scope.isSettled) {
    // Requests share it already.
    return;
  } else if (use === 'defaults' && isContainer(value) && !(value.kind === 'list' && value.isSet)) {
    if (membersOf(value).every(isPrimitive) && version && copiesDefault(version, rebuilds)) return;
  }
  bailOut({ code: 'shared-default', text: excerpt(node) });
}

function checkMetadata({ scope }: ZodCall, node: ts.Node, value: Value): void {
  const other = firstOther(value, ['primitive']);
  if (other || value.kind !== 'record') unsupported(node, other ?? value);
  // An `id` enters the global registry's own list, whose order and content anyone can read.
  if (!scope.isSettled && (value.fields.has('id') || value.others.length > 0)) bailOut({ code: 'registers' });
}
