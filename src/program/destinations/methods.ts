// The accepted methods of a value: those of zod's schemas, and those of arrays, Sets and Maps.
import type { Analysis } from '../analysis.js';
import { cached } from '../cached.js';
import type { Callees } from '../flow/calls.js';
import { accessedName, type FunctionNode, implicitBindings, rewrap, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { argumentUse, zodMethod } from '../zod-api.js';
import { afterParameter } from './arguments.js';
import {
  ANY,
  at,
  derivedFrom,
  edited,
  escapes,
  held,
  inLazy,
  itemsOf,
  LISTED,
  MAP_VALUE,
  membersOf,
  type Step,
  type Tracked,
  withDepth,
} from './tracked.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));

const READING = words('has hasOwnProperty includes indexOf join keys lastIndexOf toString');
const ADDING = words('add clear delete push set');
const REORDERING = words('copyWithin fill pop reverse shift sort splice unshift');
const GIVING_ONE = words('at find findLast get pop shift');
const GIVING_SOME = words('concat copyWithin fill filter reverse slice sort splice toReversed toSorted values');
/** Their callbacks get an item, its index, and the collection itself. */
const ITERATING = words('every filter find findIndex findLast findLastIndex flatMap forEach map some');
const COMPARING = words('sort toSorted');

const selves = new WeakMap<Callees, ts.Node[]>();

export function afterMethodCall(
  analysis: Analysis,
  call: ts.CallExpression,
  name: string | undefined,
  tracked: Tracked,
): Step[] {
  if (name === undefined) return escapes(call, tracked);
  const isHolder = tracked.path.length > 0;
  const signature = !isHolder && tracked.shared === 'schema' ? zodMethod(name) : undefined;
  if (signature) {
    if (signature.editsReceiver) return edited(call);
    if (signature.gives === 'data') return analysis.consumerOf(call) ? [LISTED] : [];
    return [at(call, signature.gives === 'new' ? derivedFrom(tracked) : tracked)];
  }
  if (!isHolder && (ADDING.has(name) || REORDERING.has(name))) return edited(call);
  const steps = afterCollectionMethod(analysis, call, name, tracked);
  if (steps) return steps;
  if (!isHolder && tracked.shared === 'schema') return escapes(call, tracked);
  // An object's own method, such as the handler beside a schema, reaches it through `this`.
  const isKeyed = !isHolder || !(name in Array.prototype || name in Promise.prototype);
  const own = analysis.calls.calleesOfMember(name);
  if (!isKeyed || (!isHolder && own.functions.length === 0)) return escapes(call, tracked);
  const uses = cached(selves, own, () => own.functions.flatMap(method => implicitBindings(method).selves));
  return uses.map(self => at(self, tracked));
}

function afterCollectionMethod(
  analysis: Analysis,
  call: ts.CallExpression,
  name: string,
  tracked: Tracked,
): Step[] | undefined {
  const [key] = tracked.path;
  const isPosition = key !== undefined && Number.isInteger(Number(key));
  if (READING.has(name)) return [];
  if (key !== undefined && !isPosition && !key.startsWith(ANY)) return undefined;
  if (ADDING.has(name)) return name === 'add' || name === 'set' ? [at(call, tracked)] : [];
  // The value would no longer lie where its path says.
  if (isPosition && REORDERING.has(name) && name !== 'pop') return escapes(call, tracked);
  const items = membersOf(tracked);
  if (name === 'entries') {
    const entries = key === MAP_VALUE ? itemsOf(tracked) : items.map(item => held(item, '1'));
    return entries.map(entry => at(call, held(entry, ANY)));
  }
  const results = GIVING_ONE.has(name) ? items : GIVING_SOME.has(name) ? items.map(item => held(item, ANY)) : undefined;
  const hasCallback = ITERATING.has(name) || COMPARING.has(name);
  if (!results && !hasCallback) return undefined;
  const [callback] = call.arguments;
  return [
    ...(results ?? []).map(result => at(call, result)),
    ...(hasCallback && callback ? afterCallback(analysis, callback, name, tracked) : []),
  ];
}

function afterCallback(analysis: Analysis, callback: ts.Expression, method: string, collection: Tracked): Step[] {
  if (['Boolean', 'Number', 'String'].includes(analysis.program.builtIn(callback) ?? '')) return [];
  const { functions, registers, unknown } = analysis.calls.calleesOf(callback);
  if (unknown || registers) return escapes(callback, collection);
  const items = membersOf(collection).map(item => withDepth(item, 1));
  return functions.flatMap(owner => [
    ...items.flatMap(item => afterParameter(owner, COMPARING.has(method) ? undefined : 0, item)),
    ...afterParameter(owner, 2, collection),
  ]);
}

/** Where the result of a callback goes. Undefined if the function is not one whose caller is known. */
export function afterCallbackResult({ schemas }: Analysis, owner: FunctionNode, tracked: Tracked): Step[] | undefined {
  const whole = rewrap(owner);
  const { parent: call } = whole;
  if (!ts.isCallExpression(call)) return undefined;
  const returned = withDepth(tracked, -1);
  if (call.expression === whole) return [at(call, returned)];
  const position = call.arguments.indexOf(whole as ts.Expression);
  const signature = schemas.signatureOf(call);
  if (signature)
    return argumentUse(signature, position) === 'calls-once'
      ? [...inLazy(owner, tracked), at(call, derivedFrom(tracked))]
      : undefined;
  const method = accessedName(unwrap(call.expression)) ?? '';
  if (position !== 0 || !ITERATING.has(method)) return undefined;
  if (method !== 'map' && method !== 'flatMap') return [];
  const results = method === 'map' ? [returned] : [returned, ...itemsOf(returned)];
  return results.map(result => at(call, held(result, ANY)));
}
