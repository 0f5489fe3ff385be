import { isJsonObject, type JsonObject } from '../json.js';
import {
  appliedBy,
  childrenOf,
  conjoin,
  copyOf,
  DEFINITIONS,
  HEADER_KEY,
  listOf,
  nodesOf,
  reachedFrom,
} from './graph.js';

/** The most nodes that the copies of one target may add. Without a bound, nested definitions grow exponentially. */
const MAX_GROWTH = 1000;

export function inlineRefs(root: JsonObject): void {
  const inPlace = reachedFrom([root], node => appliedBy(node).filter(child => child !== node.$ref));
  const uses = new Map<unknown, number>();
  for (const { $ref } of reachedFrom([root], appliedBy)) uses.set($ref, (uses.get($ref) ?? 0) + 1);
  const verdicts = new Map<JsonObject, boolean>();
  const visited = new Set<JsonObject>();

  function mayInline(target: JsonObject): boolean {
    if (!verdicts.has(target)) {
      const copies = uses.get(target)! - (inPlace.has(target) ? 0 : 1);
      const isRecursive = reachedFrom(appliedBy(target), appliedBy).has(target);
      verdicts.set(target, !isRecursive && copies * reachedFrom([target], childrenOf).size <= MAX_GROWTH);
    }
    return verdicts.get(target)!;
  }

  // Targets come first, so that each is measured and copied with its own references inlined.
  function visit(node: JsonObject): void {
    if (visited.has(node)) return;
    visited.add(node);
    const [only, ...others] = listOf(node.allOf);
    const wrapsRef = isJsonObject(only) && '$ref' in only && others.length === 0;
    appliedBy(node).forEach(visit);
    // Draft 7 has a reference with a description as `allOf: [{ $ref }]`.
    if (wrapsRef && !('$ref' in only)) {
      delete node.allOf;
      conjoin(node, only);
    }
    const target = node.$ref;
    if (!isJsonObject(target) || !mayInline(target)) return;
    const copy = copyOf(target);
    for (const key of ['id', ...DEFINITIONS]) delete copy[key];
    // A header may be declared only once.
    if (inPlace.has(target)) for (const part of reachedFrom([copy], childrenOf)) delete part[HEADER_KEY];
    delete node.$ref;
    conjoin(node, copy);
  }

  visit(root);
  dropUnusedDefinitions(root);
}

function dropUnusedDefinitions(root: JsonObject): void {
  const used = reachedFrom([root], appliedBy);
  for (const node of nodesOf(root)) {
    for (const keyword of DEFINITIONS) {
      const kept = Object.entries(node[keyword] ?? {}).filter(([, schema]) => used.has(schema as JsonObject));
      if (kept.length > 0) node[keyword] = Object.fromEntries(kept);
      else delete node[keyword];
    }
  }
}
