import { portable, type Rewrites } from './portable/index.js';
import type { Feature } from './sdk/context.js';

/** The mark of a converter whose JSON has been through the portable rewrites. */
export function portableId(rewrites: Rewrites): string {
  return JSON.stringify(rewrites);
}

export function portableLists(rewrites: Rewrites): Feature {
  return core => {
    core.rewrite = { id: portableId(rewrites), apply: (json, direction) => portable(json, direction, rewrites) };
  };
}
