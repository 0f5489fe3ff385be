// A hole is a value that a site's zod calls take from outside. Its guard says when two values count as the same:
// `v`: a primitive or a function, by value. `s`: a zod schema, by identity. `c`: an array or a plain object, by its
// items; the schema is built from a copy. `i`: anything, by identity, and a container by its items as well. An object
// schema must also still have its fields, which `extend` and the like copy.
import { getterOf, isPlainObject } from '../json.js';
import { type Fields, fieldsOf, hasFields, shapeOf } from '../store/fields.js';

/** A hole's value as it was, with a container's keys and items. */
export interface HeldValue {
  value: unknown;
  keys?: string[];
  items?: unknown[];
  fields?: Fields;
}

const isSchema = (value: object): boolean => !isPlainObject(value) && ('_zod' in value || '_def' in value);

/** Whether the value's identity says all that matters about it. */
function isAtom(value: unknown): boolean {
  return (
    typeof value !== 'object' ||
    value === null ||
    isSchema(value) ||
    (value instanceof RegExp && !value.global && !value.sticky)
  );
}

/** Undefined for a value that must not be shared, or that cannot be compared. */
export function heldValueOf(value: unknown, guard: string): HeldValue | undefined {
  const isObject = typeof value === 'object' && value !== null;
  if (guard === 'v' || guard === 's')
    return (guard === 'v' ? !isObject : isObject && isSchema(value)) ? { value } : undefined;
  if (isAtom(value)) return { value };
  const container = value as Record<string, unknown>;
  const isArray = Object.getPrototypeOf(container) === Array.prototype;
  if (!(isArray || isPlainObject(container)) || Object.getOwnPropertySymbols(container).length > 0) return undefined;
  const keys = Object.keys(container);
  if (keys.some(key => getterOf(container, key) || !isAtom(container[key]))) return undefined;
  const items = isArray ? Array.from(value as unknown[]) : Object.values(container);
  const copy = isArray ? [...items] : { ...container };
  return { value: guard === 'c' ? copy : value, keys: isArray ? undefined : keys, items };
}

/** Reading a shape runs its getters, so this waits until the schema is known to be worth keeping. */
export function noteFields(snapshot: HeldValue): void {
  const { value, items } = snapshot;
  const shape = !items && typeof value === 'object' && value !== null ? shapeOf(value) : undefined;
  if (shape) snapshot.fields = fieldsOf(shape);
}

export function matches({ value: known, keys, items, fields }: HeldValue, value: unknown, guard: string): boolean {
  if (!items) return Object.is(known, value) && (!fields || hasFields(shapeOf(value as object)!, fields));
  if (guard === 'i' ? known !== value : typeof value !== 'object' || value === null) return false;
  if (!keys)
    return (
      Array.isArray(value) &&
      value.length === items.length &&
      items.every((item, index) => Object.is(item, value[index]))
    );
  const container = value as Record<string, unknown>;
  let index = 0;
  for (const key in container) if (key !== keys[index] || !Object.is(container[key], items[index++])) return false;
  return index === keys.length && isPlainObject(container);
}
