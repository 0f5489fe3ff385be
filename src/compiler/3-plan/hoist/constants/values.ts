// What is known of a constant, and how the proof of it bails out.
import type { Refusal } from '../../../../model/refusals.js';
import { cached } from '../../../../program/cached.js';
import type { Shared } from '../../../../program/destinations/tracked.js';
import { excerpt, type FunctionNode } from '../../../../program/syntax.js';
import type { ts } from '../../../../program/typescript.js';

/** An expression has a list of these: all that it may be. */
export type Value =
  | { kind: 'text' | 'scalar' | 'undefined' | 'regex' | 'schema'; text?: string }
  | { kind: 'function'; node: FunctionNode; frame: Frame }
  | Container
  /** Something that exists once, outside all requests. It may be passed on, but nothing inside it is known. */
  | { kind: 'opaque'; why: Refusal };

export interface Container {
  kind: 'list' | 'record';
  /** One without a key may lie under any, or be absent. */
  members: { key?: string; values: Value[] }[];
}

export interface Frame {
  /** The parameters and constants of the helpers that are being called. */
  bindings: Map<ts.Node, Value[]>;
  /** Set in the initializer of a module's constant. It stays where it is, so what cannot be proved there is opaque. */
  runsOnce?: boolean;
}

export const TEXT: Value = { kind: 'text' };
export const SCALAR: Value = { kind: 'scalar' };
export const UNDEFINED: Value = { kind: 'undefined' };
export const REGEX: Value = { kind: 'regex' };
export const SCHEMA: Value = { kind: 'schema' };
const SHAPE: Value = { kind: 'record', members: [{ values: [SCHEMA] }] };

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
  return bailOut(values.find(value => value.kind === 'opaque')?.why ?? { code: 'unsupported', text: excerpt(node) });
}

export function attempt<Result>(work: () => Result): Result | BailOut {
  try {
    return work();
  } catch (error) {
    if (error instanceof BailOut) return error;
    throw error;
  }
}

export const isPrimitive = ({ kind }: Value): boolean => kind === 'text' || kind === 'scalar' || kind === 'undefined';
export const isContainer = (value: Value): value is Container => value.kind === 'list' || value.kind === 'record';
export const listOf = (values: Value[]): Value[] => [{ kind: 'list', members: [{ values: [...new Set(values)] }] }];

export function membersOf(value: Value): Value[] {
  return isContainer(value) ? value.members.flatMap(({ values }) => values) : [];
}

/** The values themselves, with whatever lies at any depth of a container in its place. */
export function leavesOf(values: Value[]): Value[] {
  return values.flatMap(value => (isContainer(value) ? leavesOf(membersOf(value)) : value));
}

/** Without a key, any member. Reading must run no code, and must not throw. */
export function readMember(node: ts.Node, owners: Value[], key: string | undefined): Value[] {
  return owners.flatMap(owner => {
    if (key === 'length' && (owner.kind === 'text' || owner.kind === 'list')) return SCALAR;
    if (owner === SHAPE || (owner === SCHEMA && key === 'shape')) return owner === SHAPE ? SCHEMA : SHAPE;
    const isInherited = owner.kind === 'list' ? Number.isNaN(Number(key ?? 0)) : (key ?? '') in Object.prototype;
    if (!isContainer(owner) || isInherited) return unsupported(node, owner);
    const members = owner.members.filter(member => key === undefined || (member.key ?? key) === key);
    const isThere = key !== undefined && members.some(member => member.key === key);
    return [...members.flatMap(({ values }) => values), ...(isThere ? [] : [UNDEFINED])];
  });
}

const shared = new WeakMap<Value, Shared>();

/** The parts of a value that code could edit, for the search of its destinations. */
export function sharedOf(value: Value): Shared[] {
  if (!isContainer(value)) return value === SCHEMA ? ['schema'] : [];
  const describe = (): Shared => {
    const members = new Map<string, Shared>();
    const others = new Set<Shared>();
    for (const { key, values } of value.members)
      for (const inner of values.flatMap(sharedOf))
        if (key === undefined || members.has(key)) others.add(inner);
        else members.set(key, inner);
    return { members, others: [...others] };
  };
  return [cached(shared, value, describe)];
}
