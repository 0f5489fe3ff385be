// What the grammar knows of a value, and how it bails out.
import type { Refusal } from '../../model/refusals.js';
import { cached } from '../cached.js';
import type { Shared } from '../destinations/tracked.js';
import { excerpt, type FunctionNode } from '../syntax.js';
import type { ts } from '../typescript.js';
import type { ZodVersion } from '../zod-version.js';

export type Value =
  /** `unknown` may be any primitive, such as a setting that is missing. The other types come from literals alone. */
  | { kind: 'primitive'; type: 'string' | 'other' | 'undefined' | 'unknown'; text?: string }
  | { kind: 'regex' }
  | SchemaValue
  | FunctionValue
  | ListValue
  | RecordValue
  /** Something that exists once, outside all requests. It may be passed on, but nothing inside it is known. */
  | { kind: 'opaque'; why: Refusal };

export interface SchemaValue {
  kind: 'schema';
  version?: ZodVersion;
  rebuilds?: boolean;
}

export interface FunctionValue {
  kind: 'function';
  node: FunctionNode;
  scope: Scope;
}

export interface ListValue {
  kind: 'list';
  /** What an item may be. */
  items: Value[];
  isSet?: boolean;
}

export interface RecordValue {
  kind: 'record';
  fields: Map<string, Value>;
  /** What may lie under any key, a known one included. */
  others: Value[];
  hasGetter?: boolean;
  /** Set for a schema's `shape`, of which no code asks a field that it lacks. */
  isShape?: boolean;
}

export interface Scope {
  /** The parameters and constants of the helpers that are being called. */
  bindings: ReadonlyMap<ts.Node, Value>;
  /** Set in the initializer of a module's constant, which runs once wherever the schema is built. */
  isSettled: boolean;
  /** Set there outside any helper: what is refused has no other name, and so can count as opaque. */
  isLenient?: boolean;
}

export const STRING: Value = { kind: 'primitive', type: 'string' };
export const OTHER: Value = { kind: 'primitive', type: 'other' };
export const UNDEFINED: Value = { kind: 'primitive', type: 'undefined' };
export const UNKNOWN: Value = { kind: 'primitive', type: 'unknown' };
export const SCHEMA: SchemaValue = { kind: 'schema' };

export class BailOut extends Error {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(refusal.code);
    this.refusal = refusal;
  }
}

export function bailOut(refusal: Refusal): never {
  throw new BailOut(refusal);
}

/** With the value that was in the way, the refusal says why nothing is known of it. */
export function unsupported(node: ts.Node, ...values: Value[]): never {
  const opaque = values.find(value => value.kind === 'opaque');
  return bailOut(opaque?.why ?? { code: 'unsupported', text: excerpt(node) });
}

export function attempt<Result>(work: () => Result): Result | BailOut {
  try {
    return work();
  } catch (error) {
    if (error instanceof BailOut) return error;
    throw error;
  }
}

export function listOf(items: Value[]): ListValue {
  return { kind: 'list', items: [...new Set(items)] };
}

export function membersOf(value: Value): Value[] {
  if (value.kind === 'list') return value.items;
  return value.kind === 'record' ? [...value.fields.values(), ...value.others] : [];
}

export function isContainer(value: Value): value is ListValue | RecordValue {
  return value.kind === 'list' || value.kind === 'record';
}

export function isText(value: Value | undefined): boolean {
  return value?.kind === 'primitive' && value.type === 'string';
}

export function isPrimitive({ kind }: Value): boolean {
  return kind === 'primitive';
}

/** The first value, at any depth of containers, that is none of the given kinds. */
export function firstOther(value: Value, kinds: Value['kind'][]): Value | undefined {
  if (!isContainer(value)) return kinds.includes(value.kind) ? undefined : value;
  for (const member of membersOf(value)) {
    const other = firstOther(member, kinds);
    if (other) return other;
  }
  return undefined;
}

/** The result of an operation on primitives. It is of a known type only if they all are. */
export function computedFrom(operands: Value[], result: Value): Value {
  return operands.every(operand => isText(operand) || operand === OTHER) ? result : UNKNOWN;
}

/** A value that may be any of these. */
export function either(node: ts.Node, candidates: Value[]): Value {
  const values = [...new Set(candidates)];
  const [first = UNDEFINED] = values;
  if (values.length <= 1) return first;
  if (values.every(isPrimitive)) return computedFrom(values, values.every(isText) ? STRING : OTHER);
  if (values.every(value => value.kind === 'schema')) {
    const isOneVersion = values.every(({ version }) => version?.major === values[0]!.version?.major);
    const version = isOneVersion ? values[0]!.version : undefined;
    return { kind: 'schema', version, rebuilds: values.every(({ rebuilds }) => rebuilds) };
  }
  if (values.every(value => value.kind === 'list' && !value.isSet)) return listOf(values.flatMap(membersOf));
  if (values.every(value => value.kind === 'record') && !values.some(({ hasGetter }) => hasGetter))
    return eitherRecord(node, values);
  if (values.some(value => isContainer(value) || value.kind === 'function')) return unsupported(node, ...values);
  return (
    values.find(({ kind }) => kind === 'opaque') ?? {
      kind: 'opaque',
      why: { code: 'may-be-missing', text: excerpt(node) },
    }
  );
}

function eitherRecord(node: ts.Node, records: RecordValue[]): RecordValue {
  const fields = new Map<string, Value>();
  const others = records.flatMap(record => record.others);
  for (const key of new Set(records.flatMap(record => [...record.fields.keys()]))) {
    const present = records.flatMap(record => record.fields.get(key) ?? []);
    if (present.length === records.length) fields.set(key, either(node, present));
    else others.push(...present);
  }
  return { kind: 'record', fields, others };
}

const shared = new WeakMap<Value, Shared>();

/** The parts of a value that code could edit, for the search of its destinations. */
export function sharedOf(value: Value): Shared | undefined {
  if (value.kind === 'schema') return 'schema';
  if (!isContainer(value)) return undefined;
  return cached(shared, value, () => {
    const fields = value.kind === 'record' ? [...value.fields] : [];
    const members = fields.flatMap(([key, field]): [string, Shared][] => {
      const inner = sharedOf(field);
      return inner ? [[key, inner]] : [];
    });
    const others = (value.kind === 'record' ? value.others : value.items).flatMap(other => sharedOf(other) ?? []);
    return { members: new Map(members), others: [...new Set(others)] };
  });
}
