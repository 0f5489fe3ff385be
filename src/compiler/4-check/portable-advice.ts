// Suggests the rewrite `compact` where it is worth having for its tokens alone.
import { largestForms, tokensOf } from '../../contract/sizes.js';
import type { Contract } from '../../model/contract.js';
import { isJsonObject } from '../../model/json.js';
import { portable, type Rewrites } from '../../runtime/build-time.js';

const WORTHWHILE = 0.05;
/** Of a longer list an even sample is measured, since rewriting costs more than this advice is worth. */
const MOST_MEASURED = 500;
const COMPACT = { compact: true } as Rewrites;

/** Undefined if it would save little, or cannot be applied to these tools. */
export function adviseCompact(contracts: Contract[]): string | undefined {
  let [total, saved] = [0, 0];
  const all = contracts.flatMap(({ tools }) => largestForms(tools));
  const sample = all.filter((_, index) => index % Math.ceil(all.length / MOST_MEASURED) === 0);
  for (const { definition: tool, registration } of sample) {
    if (!tool) continue;
    const tokens = tokensOf(tool);
    total += tokens;
    if (registration?.sdk && !registration.framework && isJsonObject(tool.inputSchema))
      saved += tokens - tokensOf({ ...tool, inputSchema: portable(tool.inputSchema, 'input', COMPACT) });
  }
  if (saved <= total * WORTHWHILE) return undefined;
  const share = Math.round((100 * saved) / total);
  return `With "portable": { "compact": true } in the config, the compiled server's list costs about ${Math.round((saved * all.length) / sample.length)} tokens less (${share}%).`;
}
