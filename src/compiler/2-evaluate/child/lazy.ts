// Values that are evaluated when they are first used, and objects that are made of them.
import type { JsonObject } from '../../../model/json.js';

export class Later {
  readonly read: () => unknown;

  constructor(read: () => unknown) {
    this.read = read;
  }
}

const promisedValues = new WeakMap<object, () => unknown>();

/**
 * Stands for the promise of an async function, which runs only when the slice waits for it. It is a real promise, since
 * a schema library tells an async refinement by that.
 */
export function promised(read: () => unknown): Promise<void> {
  const promise = Promise.resolve();
  promisedValues.set(promise, read);
  const then = (next?: (value: unknown) => unknown): unknown =>
    next ? promised(() => resolved(next(read()))) : promise;
  // oxlint-disable-next-line unicorn/no-thenable
  return Object.assign(promise, { then, catch: () => promise, finally: () => promise });
}

export function isPromised(value: unknown): boolean {
  return promisedValues.has(value as object);
}

/** What `await` gives. Nothing waits for any other promise at build time. */
export function resolved(value: unknown): unknown {
  if (!(value instanceof Promise)) return value;
  const read = promisedValues.get(value);
  if (!read) throw new Error('it waits for a promise');
  return read();
}

/** A member of an object literal. A spread's `keys` are those that it can add, where they are known. */
export type Part = { key: PropertyKey; value: unknown } | { spread: unknown; keys?: string[] } | { omits: PropertyKey };

type Key = string | symbol;
type Member = { value: unknown };

const partsOf = new WeakMap<object, Part[]>();

export function use(value: unknown): unknown {
  return value instanceof Later ? use(value.read()) : value;
}

function asKey(key: PropertyKey): Key {
  return typeof key === 'symbol' ? key : String(key);
}

function find(parts: Part[], key: Key): Member | undefined {
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index]!;
    if ('omits' in part && part.omits === key) return undefined;
    if ('key' in part && asKey(part.key) === key) return part;
    const member =
      'spread' in part && (part.keys?.includes(key as string) ?? true) && find(spreadParts(part.spread), key);
    if (member) return member;
  }
  return undefined;
}

function spreadParts(spread: unknown): Part[] {
  const source = Object(use(spread)) as Record<Key, unknown>;
  const keys = (): Key[] =>
    Reflect.ownKeys(source).filter(key => Object.prototype.propertyIsEnumerable.call(source, key));
  return partsOf.get(source) ?? keys().map(key => ({ key, value: new Later(() => source[key]) }));
}

function membersOf(parts: Part[]): Record<Key, Member> {
  const members = Object.create(null) as Record<Key, Member>;
  for (const part of parts) {
    if ('key' in part) members[asKey(part.key)] = part;
    else if ('omits' in part) Reflect.deleteProperty(members, part.omits);
    else Object.assign(members, membersOf(spreadParts(part.spread)));
  }
  return members;
}

/** To all code it looks like a plain object. */
export function lazyObject(given: Part[]): JsonObject {
  // What is spread at once must not follow later changes to its source.
  const parts = given.flatMap(part =>
    'spread' in part && !(part.spread instanceof Later)
      ? spreadParts(partsOf.has(part.spread as object) ? part.spread : { ...(part.spread as object) })
      : [part],
  );
  const add = (part: Part): boolean => parts.push(part) > 0;
  const object: JsonObject = new Proxy(
    {},
    {
      get(target, key, receiver) {
        const member = find(parts, key);
        return member ? use(member.value) : Reflect.get(target, key, receiver);
      },
      has: (target, key) => find(parts, key) !== undefined || key in target,
      ownKeys: target => [...new Set([...Reflect.ownKeys(membersOf(parts)), ...Reflect.ownKeys(target)])],
      getOwnPropertyDescriptor(target, key) {
        const member = find(parts, key);
        const plain = member && { value: use(member.value), writable: true, enumerable: true, configurable: true };
        return Reflect.getOwnPropertyDescriptor(target, key) ?? plain;
      },
      set: (_, key, value: unknown) => add({ key, value }),
      defineProperty: (target, key, descriptor) =>
        add({ omits: key }) && Reflect.defineProperty(target, key, descriptor),
      deleteProperty: (_, key) => add({ omits: key }),
      preventExtensions: target => Reflect.preventExtensions(Object.assign(target, { ...object })),
    },
  );
  partsOf.set(object, parts);
  return object;
}

/** `target[key] = value`, for a value that may be yet to evaluate. */
export function put(target: JsonObject, key: string, value: unknown): void {
  const set = (next: unknown): void =>
    void Object.defineProperty(target, key, { value: next, writable: true, enumerable: true, configurable: true });
  if (partsOf.has(target)) partsOf.get(target)!.push({ key, value });
  else if (value instanceof Later)
    Object.defineProperty(target, key, { get: () => use(value), set, enumerable: true, configurable: true });
  else set(value);
}

/** The value with each lazy object in it made plain, for a library that keeps what it is given. */
export function force(value: unknown, above = new Set<unknown>()): unknown {
  if (typeof value !== 'object' || value === null || above.has(value)) return value;
  const isLazy = partsOf.has(value);
  if (!isLazy && !Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
  const descriptors = Object.getOwnPropertyDescriptors(value) as Record<string, PropertyDescriptor>;
  let hasChanged = isLazy;
  above.add(value);
  for (const descriptor of Object.values(descriptors).filter(each => each.enumerable && 'value' in each)) {
    const forced = force(descriptor.value, above);
    hasChanged ||= !Object.is(forced, descriptor.value);
    descriptor.value = forced;
  }
  above.delete(value);
  return hasChanged ? Object.defineProperties(Array.isArray(value) ? [] : {}, descriptors) : value;
}
