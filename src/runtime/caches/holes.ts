// A hole is a value that a site's zod calls take from outside. Its guard says when two values count as the same:
//   v  a primitive
//   a  an atom, whose identity says all: a primitive, a function, a schema, or a regular expression without state
//   s  a zod schema, with the fields that it has now, since `extend` and the like copy them
//   c  an atom, or an array or a plain object of atoms, by its items
//   i  the same, and by its identity too
import { getterOf, isPlainObject } from '../json.js';

interface Internals {
  _zod?: { traits?: unknown; def: object };
  _def?: { typeName?: unknown; shape?: () => object };
}

const [ARRAY, OBJECT, END] = [Symbol(), Symbol(), Symbol()];

function isSchema(value: unknown): value is Internals {
  if (typeof value !== 'object' || value === null || isPlainObject(value)) return false;
  const typeName = '_zod' in value ? undefined : (value as Internals)._def?.typeName;
  return (
    (value as Internals)._zod?.traits instanceof Set || (typeof typeName === 'string' && typeName.startsWith('Zod'))
  );
}

function isAtom(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || isSchema(value)) return true;
  return value instanceof RegExp && !value.global && !value.sticky;
}

/** Adds to `keys` all that tells the value from another. False for one that must not be shared, or cannot be compared. */
export function addKeys(keys: unknown[], value: unknown, guard: string): boolean {
  if (guard === 's') return isSchema(value) && addFields(keys, value);
  if (guard === 'v' && Object(value) === value) return false;
  if (isAtom(value)) return keys.push(value) > 0;
  if (guard === 'i') keys.push(value);
  return guard !== 'a' && addItems(keys, value as object);
}

function addItems(keys: unknown[], container: object): boolean {
  const isArray = Object.getPrototypeOf(container) === Array.prototype;
  if (!(isArray || isPlainObject(container)) || Object.getOwnPropertySymbols(container).length > 0) return false;
  keys.push(isArray ? ARRAY : OBJECT, isArray && (container as unknown[]).length);
  for (const key of Object.keys(container)) {
    if (getterOf(container, key)) return false;
    const item = (container as Record<string, unknown>)[key];
    if (!isAtom(item)) return false;
    keys.push(key, item);
  }
  return keys.push(END) > 0;
}

/** Reading zod 4's `shape` would run its getters early, and fix its fields. So this looks behind that accessor. */
function addFields(keys: unknown[], schema: Internals): boolean {
  keys.push(schema);
  let shape: unknown;
  try {
    const own = schema._zod && Object.getOwnPropertyDescriptor(schema._zod.def, 'shape');
    shape = schema._zod ? (own?.value ?? (own?.get as { raw?: object } | undefined)?.raw) : schema._def!.shape?.();
  } catch {
    // A getter in a shape of zod 3 names a constant that has no value yet.
    return false;
  }
  return !shape || addItems(keys, shape);
}
