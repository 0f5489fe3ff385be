// The accepted uses of a value as an argument: of zod, of the libraries, of some built-ins, and of the project's functions.
import { isZodSpecifier } from '../../adapters/index.js';
import type { Analysis } from '../analysis.js';
import { cached } from '../cached.js';
import type { Callees } from '../flow/calls.js';
import {
  accessedName,
  type FunctionNode,
  implicitBindings,
  isAccess,
  isFunction,
  runtimeParameters,
  unwrap,
} from '../syntax.js';
import { ts } from '../typescript.js';
import { argumentUse, type Signature, zodMethod } from '../zod-api.js';
import { constructorOf, storedInInstance } from './instances.js';
import {
  ANY,
  at,
  copiesOf,
  derivedFrom,
  edited,
  escapes,
  FIELD,
  held,
  inVariable,
  itemsOf,
  LISTED,
  MAP_VALUE,
  membersOf,
  type Step,
  stored,
  type Tracked,
  withDepth,
} from './tracked.js';

type Invocation = ts.CallExpression | ts.NewExpression;

const READING = new Set(
  `Array.isArray Boolean JSON.stringify Number Object.getOwnPropertyNames Object.hasOwn Object.isFrozen Object.keys
   Reflect.has Reflect.ownKeys String console.debug console.error console.info console.log console.warn
   structuredClone`.split(/\s+/),
);
const EDITING = new Set(
  `Object.assign Object.defineProperties Object.defineProperty Object.setPrototypeOf Reflect.defineProperty
   Reflect.deleteProperty Reflect.set Reflect.setPrototypeOf`.split(/\s+/),
);
/** The methods that put an argument into their receiver, and the key under which it then lies. A Map's key is none. */
const STORING = new Map([
  ['push', ANY],
  ['unshift', ANY],
  ['set', MAP_VALUE],
]);

const argumentLists = new WeakMap<ts.Node, ts.Node[]>();

export function afterArgument(analysis: Analysis, call: Invocation, index: number, tracked: Tracked): Step[] {
  const isShifted = call.arguments!.slice(0, index).some(ts.isSpreadElement);
  return afterArgumentAt(analysis, call, isShifted ? undefined : index, tracked);
}

export function afterSpreadArgument(analysis: Analysis, call: Invocation, index: number, list: Tracked): Step[] {
  const isShifted = call.arguments!.slice(0, index).some(ts.isSpreadElement);
  const position = isShifted ? undefined : positionIn(list, index);
  return itemsOf(list).flatMap(item => afterArgumentAt(analysis, call, position, item));
}

function positionIn({ path }: Tracked, start: number): number | undefined {
  return Number.isInteger(Number(path[0])) ? start + Number(path[0]) : undefined;
}

/** Without a position, it may be any argument. */
function afterArgumentAt(analysis: Analysis, call: Invocation, position: number | undefined, tracked: Tracked): Step[] {
  const { program, schemas, calls } = analysis;
  const builtIn = program.builtIn(call.expression);
  if (builtIn) return afterBuiltIn(analysis, call, builtIn, position, tracked);
  if (ts.isNewExpression(call)) {
    const owner = constructorOf(analysis, call);
    return owner ? afterParameter(owner, position, withDepth(tracked, 1)) : escapes(call, tracked);
  }
  const signature = schemas.signatureOf(call) ?? signatureByOrigins(analysis, call);
  if (signature?.gives === 'data') return analysis.consumerOf(call) ? [LISTED] : [];
  if (signature) return afterZodArgument(call, signature, position, tracked);
  const callee = unwrap(call.expression);
  const method = accessedName(callee) ?? '';
  if (isAccess(callee)) {
    // What `get` gives is the metadata that the schema was built with.
    if (isRegistry(analysis, callee.expression))
      return method === 'get' ? [at(call, tracked)] : method === 'has' ? [] : edited(call);
    if (method === 'call' || method === 'apply') return afterIndirectCall(analysis, call, callee, position, tracked);
    const key = STORING.get(method);
    if (key && (key !== MAP_VALUE || position === 1) && isFreshCollection(analysis, callee.expression))
      return storedIn(analysis, callee.expression, held(tracked, key));
  }
  return afterCall(analysis, call, calls.calleesOfCall(call), position, tracked);
}

/** For `tool.schema.extend(extra)`: all that the receiver is traced to is zod's, and the project has no such method. */
function signatureByOrigins(analysis: Analysis, call: ts.CallExpression): Signature | undefined {
  const callee = unwrap(call.expression);
  const signature = ts.isPropertyAccessExpression(callee) ? zodMethod(callee.name.text) : undefined;
  if (!signature || !isAccess(callee) || analysis.members.named(accessedName(callee)!).definitions.length > 0)
    return undefined;
  const origins = analysis.sources.seen(callee.expression);
  return origins.length > 0 && origins.every(origin => analysis.schemas.isSchema(origin)) ? signature : undefined;
}

function afterZodArgument(call: ts.Node, signature: Signature, position: number | undefined, tracked: Tracked): Step[] {
  const uses = position === undefined ? signature.uses : [argumentUse(signature, position)];
  if (uses.includes('edits') && tracked.path.length === 0) return edited(call);
  if (uses.includes('defaults') || uses.includes('catches')) return escapes(call, tracked);
  const isWholeShape = tracked.path.length === 1 && tracked.path[0] === FIELD;
  if (hasLeft(tracked) && !isWholeShape) return [{ kind: 'repeats', node: call }];
  return [at(call, derivedFrom(tracked))];
}

/** Once it has left the function that built it, it may meet the value of another call, which it would be no more. */
function hasLeft({ depth, shared }: Tracked): boolean {
  return shared === 'schema' && depth !== undefined && depth < 0;
}

function afterIndirectCall(
  analysis: Analysis,
  call: ts.CallExpression,
  callee: ts.AccessExpression,
  position: number | undefined,
  tracked: Tracked,
): Step[] {
  const callees = analysis.calls.calleesOf(callee.expression);
  if (!position) return escapes(call, tracked);
  if (accessedName(callee) === 'call') return afterCall(analysis, call, callees, position - 1, tracked);
  return itemsOf(tracked).flatMap(item => afterCall(analysis, call, callees, positionIn(tracked, 0), item));
}

function afterCall(
  analysis: Analysis,
  call: ts.CallExpression,
  { functions, registers, unknown }: Callees,
  position: number | undefined,
  tracked: Tracked,
): Step[] {
  return [
    ...(unknown ? escapes(functions.length > 0 || registers ? unknown : call, tracked) : []),
    ...functions.flatMap(callee => afterParameter(callee, position, withDepth(tracked, 1))),
    ...(registers || analysis.consumerOf(call) ? [LISTED] : []),
    ...(registers ? afterRegistration(analysis, call, tracked) : []),
  ];
}

/** The library builds a root of its own around a raw shape, and shows the root in what it returns and stores. */
function afterRegistration({ libraries, members }: Analysis, call: ts.CallExpression, tracked: Tracked): Step[] {
  const last = tracked.path.at(-1);
  const isField = last !== undefined && last !== FIELD && !libraries.schemaKeys.has(last);
  if (hasLeft(tracked) && isField) return [{ kind: 'repeats', node: call }];
  const kept: Tracked = { shared: 'schema', path: [], escapes: tracked.escapes === 'none' ? 'none' : 'registered' };
  const stores = [...libraries.stores].flatMap(name => members.named(name).reads);
  return [...libraries.schemaKeys].flatMap(key => [
    at(call, held(kept, key)),
    ...stores.map(read => (ts.isBindingElement(read) ? inVariable : at)(read, held(kept, ANY, key))),
  ]);
}

export function afterParameter(owner: FunctionNode, position: number | undefined, tracked: Tracked): Step[] {
  const steps: Step[] = runtimeParameters(owner).flatMap((parameter, index) => {
    if (!parameter.dotDotDotToken) return (position ?? index) === index ? [inVariable(parameter, tracked)] : [];
    if (position === undefined) return [inVariable(parameter, held(tracked, ANY))];
    return position >= index ? [inVariable(parameter, held(tracked, String(position - index)))] : [];
  });
  const lists = cached(argumentLists, owner, () => implicitBindings(owner).argumentLists);
  return [...steps, ...lists.map(list => at(list, held(tracked, String(position ?? ANY))))];
}

function afterBuiltIn(
  analysis: Analysis,
  call: Invocation,
  name: string,
  position: number | undefined,
  tracked: Tracked,
): Step[] {
  const giving = (results: Tracked[]): Step[] => results.map(result => at(call, result));
  if (READING.has(name)) return [];
  if (EDITING.has(name) && !position) return tracked.path.length === 0 ? edited(call) : giving([tracked]);
  if (name === 'Object.assign') return copiesOf(tracked).flatMap(copy => storedIn(analysis, call.arguments![0]!, copy));
  if (position !== 0 || call.arguments!.length > 1) return escapes(call, tracked);
  switch (name) {
    case 'Object.freeze':
      return giving([tracked]);
    case 'Object.values':
      return giving(membersOf(tracked).map(member => held(member, ANY)));
    case 'Object.entries':
      return giving(membersOf(tracked).map(member => held(member, ANY, '1')));
    case 'Array.from':
    case 'Set':
      return giving(itemsOf(tracked).map(item => held(item, ANY)));
    case 'Object.fromEntries':
    case 'Map': {
      const values = itemsOf(tracked).flatMap(entry => membersOf(entry, '1'));
      return giving(values.map(value => held(value, name === 'Map' ? MAP_VALUE : ANY)));
    }
    default:
      return escapes(call, tracked);
  }
}

/** Putting a value into an object can be followed if that object is a literal of the project's, or an instance. */
export function storedIn(analysis: Analysis, holder: ts.Expression, tracked: Tracked): Step[] {
  if (unwrap(holder).kind === ts.SyntaxKind.ThisKeyword) return storedInInstance(holder, tracked);
  if (!isFreshCollection(analysis, holder)) return escapes(holder, tracked);
  // An object that is made in the same round of the same call lives no longer than the value.
  const roundOf = (node: ts.Node): ts.Node | undefined =>
    ts.findAncestor(node, above => isFunction(above) || ts.isIterationStatement(above, false));
  return analysis.sources
    .of(holder)
    .map(literal => at(literal, roundOf(literal) === roundOf(holder) ? tracked : stored(tracked)));
}

function isFreshCollection({ sources, program }: Analysis, node: ts.Expression): boolean {
  return sources
    .of(node)
    .every(
      source =>
        ts.isObjectLiteralExpression(source) ||
        ts.isArrayLiteralExpression(source) ||
        (ts.isNewExpression(source) && ['Map', 'Set'].includes(program.builtIn(source.expression) ?? '')),
    );
}

function isRegistry({ sources, program }: Analysis, node: ts.Expression): boolean {
  return sources.of(node).some(source => {
    const reference = ts.isCallExpression(source) ? source.expression : source;
    const library = ts.isExpression(reference) ? program.packageOf(reference) : undefined;
    const name = library && isZodSpecifier(library.specifier) ? library.path.at(-1) : undefined;
    return name === 'globalRegistry' || name === 'registry';
  });
}
