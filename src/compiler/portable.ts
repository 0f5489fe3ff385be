// Applies the config's `portable` to the catalog, so that rules, tools.json, `list` and `diff` see what clients get.
import { tokensOf } from '../contract/sizes.js';
import type { Catalog, ListedTool, Registration } from '../model/catalog.js';
import type { Config } from '../project/config.js';
import { portable, type Rewrites } from '../runtime/build-time.js';

// `diff` overlooks the patterns that `compact` drops.
export { isZodPattern } from '../runtime/build-time.js';

/** Undefined if no rewrite is on. */
export function rewritesOf({ portable: chosen }: Config): Rewrites | undefined {
  const isOn = (name: keyof Rewrites, isDefault: boolean): boolean =>
    typeof chosen === 'boolean' ? chosen && isDefault : chosen[name] === true;
  const rewrites = {
    dialect: isOn('dialect', true),
    inlineRefs: isOn('inlineRefs', true),
    plainKeywords: isOn('plainKeywords', true),
    compact: isOn('compact', true),
    flattenRoot: isOn('flattenRoot', false),
    openOutputs: isOn('openOutputs', false),
  };
  return Object.values(rewrites).includes(true) ? rewrites : undefined;
}

export function withPortableLists(catalog: Catalog, config: Config): Catalog {
  const rewrites = rewritesOf(config);
  if (!rewrites) return catalog;
  const registrations = catalog.registrations.map(registration =>
    isRewritten(registration) ? { ...registration, listing: rewritten(registration.listing, rewrites) } : registration,
  );
  return { ...catalog, registrations };
}

/** How many tokens `compact` takes off the list. `catalog` is the one from before the rewrites. */
export function tokensSavedByCompact({ registrations }: Catalog, config: Config): number | undefined {
  const rewrites = rewritesOf(config);
  if (!rewrites?.compact) return undefined;
  // A tool that several configurations give different schemas counts once.
  const tools = new Map(registrations.filter(isRewritten).map(({ listing }) => [listing.name, listing]));
  const saved = (tool: ListedTool): number =>
    tokensOf(rewritten(tool, { ...rewrites, compact: false })) - tokensOf(rewritten(tool, rewrites));
  return [...tools.values()].reduce((sum, tool) => sum + saved(tool), 0);
}

/** A low-level server lists its tools itself, so the runtime cannot rewrite them. */
function isRewritten(registration: Registration): registration is Registration & { listing: ListedTool } {
  return registration.kind === 'tool' && registration.sdk !== undefined && registration.listing !== undefined;
}

function rewritten(tool: ListedTool, rewrites: Rewrites): ListedTool {
  const { inputSchema, outputSchema } = tool;
  return {
    ...tool,
    inputSchema: portable(inputSchema, 'input', rewrites),
    ...(outputSchema && { outputSchema: portable(outputSchema, 'output', rewrites) }),
  };
}
