// Whether two schemas are written alike, apart from wording. Most of a changed schema is, and needs no reasoning.
import type { Schema } from './parse.js';
import type { Search } from './search.js';

const signatures = new WeakMap<Schema, string>();

function signatureOf(schema: Schema): string {
  let signature = signatures.get(schema);
  if (signature === undefined) {
    const { types, isInteger, values, limits, pattern, format, required, uniqueItems, anyOf, oneOf, children } = schema;
    const own = [types, isInteger, values && [...values.keys()], limits, pattern, format, required, uniqueItems];
    signature = JSON.stringify([own, anyOf?.length, oneOf?.length, children.map(([keyword]) => keyword)]);
    signatures.set(schema, signature);
  }
  return signature;
}

export function isSame(search: Search, a: Schema, b: Schema): boolean {
  if (a === b) return true;
  if (a.children.length !== b.children.length) return false;
  if (signatureOf(a) !== signatureOf(b)) return false;
  return (
    a.children.length === 0 ||
    search.recall<boolean>(`same ${a.id} ${b.id}`, true, () =>
      a.children.every(([, child], index) => isSame(search, child, b.children[index]![1])),
    )
  );
}
