// Suggests the rewrite `compact` where it is worth having for its tokens alone.
import { largestForms, tokensOf } from '../../contract/sizes.js';
import type { Contract } from '../../model/contract.js';
import { isJsonObject } from '../../model/json.js';
import { portable, type Rewrites } from '../../runtime/build-time.js';

const WORTHWHILE = 0.05;
const COMPACT = { compact: true } as Rewrites;

/** Undefined if it would save little, or cannot be applied to these tools. */
export function adviseCompact(contracts: Contract[]): string | undefined {
  let [total, saved] = [0, 0];
  for (const { definition: tool, registration } of contracts.flatMap(({ tools }) => largestForms(tools))) {
    if (!tool) continue;
    const tokens = tokensOf(tool);
    total += tokens;
    if (registration?.sdk && !registration.framework && isJsonObject(tool.inputSchema))
      saved += tokens - tokensOf({ ...tool, inputSchema: portable(tool.inputSchema, 'input', COMPACT) });
  }
  if (saved <= total * WORTHWHILE) return undefined;
  const share = Math.round((100 * saved) / total);
  return `With "portable": { "compact": true } in the config, the compiled server's list costs about ${saved} tokens less (${share}%).`;
}
