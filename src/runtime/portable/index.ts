// Rewrites a listed JSON Schema into forms that more clients accept. The build and a miss at run time both use this.
import type { JsonObject } from '../json.js';
import { compact } from './compact.js';
import { flattenRoot } from './flatten-root.js';
import { linkRefs, nodesOf, pinnedNodes, spellRefs } from './graph.js';
import { inlineRefs } from './inline-refs.js';
import { plainKeywords, plainTuple, upgradeDialect } from './keywords.js';

export { isZodPattern } from './zod-patterns.js';

export interface Rewrites {
  dialect: boolean;
  inlineRefs: boolean;
  plainKeywords: boolean;
  compact: boolean;
  flattenRoot: boolean;
  openOutputs: boolean;
}

type Direction = 'input' | 'output';

/** The result shares no object with `json`. A schema whose references cannot be followed comes back as it is. */
export function portable(json: JsonObject, direction: Direction, rewrites: Rewrites): JsonObject {
  // One rewrite can make work for another, so they repeat until nothing changes.
  for (let text = JSON.stringify(json); ;) {
    const root = JSON.parse(text) as JsonObject;
    if (linkRefs(root)) {
      rewrite(root, direction, rewrites);
      spellRefs(root);
    }
    const next = JSON.stringify(root);
    if (next === text) return root;
    text = next;
  }
}

function rewrite(root: JsonObject, direction: Direction, rewrites: Rewrites): void {
  const isOutput = direction === 'output';
  if (rewrites.dialect) upgradeDialect(root);
  if (rewrites.inlineRefs) inlineRefs(root);
  const pinned = pinnedNodes(root);
  const hasPrefixItems = !/draft-0/.test(String(root.$schema));
  for (const node of nodesOf(root)) {
    if (rewrites.plainKeywords) plainKeywords(node);
    if (hasPrefixItems && (rewrites.plainKeywords || rewrites.dialect)) plainTuple(node, isOutput);
    if (rewrites.compact) compact(node, pinned.has(node));
    if (rewrites.openOutputs && isOutput && node.additionalProperties === false && !pinned.has(node))
      delete node.additionalProperties;
  }
  if (rewrites.flattenRoot && !isOutput && !pinned.has(root)) flattenRoot(root);
}
