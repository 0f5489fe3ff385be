import { isJsonObject, type JsonObject } from '../json.js';
import { conjoin, HEADER_KEY, listOf, textOf } from './graph.js';
import { isZodPattern } from './zod-patterns.js';

/** Keywords with the value, as JSON, at which they refuse nothing. */
const NO_OPS = Object.entries({
  propertyNames: '{"type":"string"}',
  required: '[]',
  minLength: '0',
  minItems: '0',
  minProperties: '0',
  uniqueItems: 'false',
});

/** Drops what tells a model nothing. A pinned node keeps whatever refuses a value. */
export function compact(node: JsonObject, isPinned: boolean): void {
  for (const [keyword, text] of NO_OPS) if (textOf(node[keyword]) === text) delete node[keyword];
  dropEmptyBranches(node);
  if (isPinned) return;
  if (isZodPattern(node.format, node.pattern)) delete node.pattern;
  // The protocol asks that an integer in a header stay within these bounds.
  if (node.type !== 'integer' || HEADER_KEY in node) return;
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
}

/** zod 3 lists `undefined` as a branch that no value takes. */
function dropEmptyBranches(node: JsonObject): void {
  const all = listOf(node.anyOf);
  const kept = all.filter(branch => !(isJsonObject(branch) && 'not' in branch && textOf(branch) === '{"not":{}}'));
  if (kept.length === all.length || kept.length === 0) return;
  const [only] = kept;
  node.anyOf = kept;
  if (kept.length > 1 || !isJsonObject(only)) return;
  delete node.anyOf;
  conjoin(node, only);
}
