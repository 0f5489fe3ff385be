// The state of the search in index.ts: which shared object is being followed, and where it lies in a value.
import type { ts } from '../typescript.js';

/** A schema, anything inside one, or an array or object whose members are listed. Primitives are left out. */
export type Shared = 'schema' | Container;

export interface Container {
  /** The members that are objects, by key. */
  members: ReadonlyMap<string, Shared>;
  /** Those whose key is not known, such as an array's items. */
  others: readonly Shared[];
}

export interface Tracked {
  shared: Shared;
  /** The keys that lead to it through holders: objects that are not shared themselves, and so may be edited. */
  path: readonly string[];
  /**
   * Which escapes count; an edit always does. Under `own`, none of a schema that zod derives from the value, and under
   * `registered`, not that of a holder: the search then goes on by the names of the keys.
   */
  escapes: 'all' | 'own' | 'none' | 'registered';
  /** How many calls deep it is below the function that built it. Below 0 it has left that function. */
  depth?: number;
  /** Set for a module's constant, which is one instance whether it is shared further or not. */
  isLasting?: boolean;
}

/** In a path: any key or index. */
export const ANY = '*';
/** In a path: any field of the raw shape that the search began with. */
export const FIELD = '*field';
/** In a path: any value of a Map. */
export const MAP_VALUE = '*map';

export type Stop = { kind: 'edited' | 'escapes' | 'repeats' | 'in-lazy'; node: ts.Node };

/**
 * `expression` has the value, `variable` is a declaration that gets it, `result` is a function that returns it, and
 * `instance` is a class whose instances have it.
 */
export type Place = { kind: 'expression' | 'variable' | 'result' | 'instance'; node: ts.Node; tracked: Tracked };

/** Whatever the project reads under the names by which the libraries show the schemas that they keep. */
export type Exposed = { kind: 'exposed' };

/** A library gets it, to list it. */
export const LISTED = { kind: 'listed' } as const;

export type Step = Stop | Place | Exposed | typeof LISTED;

export const at = (node: ts.Node, tracked: Tracked): Place => ({ kind: 'expression', node, tracked });
export const inVariable = (node: ts.Node, tracked: Tracked): Place => ({ kind: 'variable', node, tracked });
export const edited = (node: ts.Node): Step[] => [{ kind: 'edited', node }];

export function escapes(node: ts.Node, tracked: Tracked): Step[] {
  if (tracked.escapes === 'registered' && tracked.path.length > 0) return [{ kind: 'exposed' }];
  return tracked.escapes === 'none' ? [] : [{ kind: 'escapes', node }];
}

/** zod may call a getter or a lazy schema's function again and again, and tells a cycle by meeting an instance twice. */
export function inLazy(node: ts.Node, { shared, escapes: counted, isLasting }: Tracked): Step[] {
  return shared === 'schema' && counted === 'all' && !isLasting ? [{ kind: 'in-lazy', node }] : [];
}

export function held(tracked: Tracked, ...keys: string[]): Tracked {
  return { ...tracked, path: [...keys, ...tracked.path] };
}

/** What reading a member may give. Without a key, any member. */
export function membersOf(tracked: Tracked, key?: string): Tracked[] {
  const { shared, path } = tracked;
  const [first] = path;
  if (first !== undefined) {
    const matches = key === undefined || key === first || (first.startsWith(ANY) && key !== 'length');
    return matches ? [{ ...tracked, path: path.slice(1) }] : [];
  }
  if (shared === 'schema') return [tracked];
  const named = key === undefined ? [...shared.members.values()] : [shared.members.get(key) ?? []].flat();
  const unnamed = key === 'length' && shared.members.size === 0 ? [] : shared.others;
  return [...new Set([...named, ...unnamed])].map(member => ({ ...tracked, shared: member }));
}

/** The items of an array or a Set, or the entries of a Map. */
export function itemsOf(tracked: Tracked): Tracked[] {
  return membersOf(tracked).map(item => (tracked.path[0] === MAP_VALUE ? held(item, '1') : item));
}

/** What a shallow copy of an object still shares with it. */
export function copiesOf(tracked: Tracked): Tracked[] {
  const { shared, path } = tracked;
  if (path.length > 0) return [tracked];
  if (shared === 'schema') return [held(tracked, ANY)];
  // A raw shape has many keys and one kind of member, and is followed once for all of them.
  const isUniform = [...shared.members.values()].every(member => member === 'schema') && shared.members.size > 1;
  if (isUniform) return membersOf(tracked).map(member => held(member, ANY));
  return [
    ...[...shared.members].map(([key, member]) => held({ ...tracked, shared: member }, key)),
    ...shared.others.map(member => held({ ...tracked, shared: member }, ANY)),
  ];
}

/** A schema that zod builds around the value. An edit inside it may reach the value. */
export function derivedFrom(tracked: Tracked): Tracked {
  return { ...tracked, shared: 'schema', path: [], escapes: tracked.escapes === 'own' ? 'none' : tracked.escapes };
}

const DEEPEST = 3;

export function withDepth(tracked: Tracked, change: number): Tracked {
  const { depth } = tracked;
  return depth === undefined || depth < 0
    ? tracked
    : { ...tracked, depth: Math.max(-1, Math.min(depth + change, DEEPEST)) };
}

/** Stored where it may outlive the call, or the round of a loop, that built it. */
export function stored(tracked: Tracked): Tracked {
  return withDepth(tracked, -Infinity);
}
