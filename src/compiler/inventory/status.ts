// What a build would do with each tool.
import { convertsNothing, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { InventoryTool } from '../../model/inventory.js';
import { type Plan, whyUnshared } from '../../model/plan.js';
import { isCuredByWiring } from '../../model/reasons.js';
import { explain } from '../../report/reasons.js';
import { explainRefusal } from '../../report/refusals.js';
import { planOf } from '../index.js';
import type { AnalyzedPackage } from '../workspace.js';

export type Status = Pick<InventoryTool, 'status' | 'reason' | 'notCached'>;

const UNCONVERTIBLE = { code: 'unconvertible', message: 'its schema cannot be converted; "mcp-aot check" says why' };

export function statusesIn({ project, result }: AnalyzedPackage): (registration: Registration) => Status {
  const plan = planOf(project, result, { defers: true });
  return registration => {
    if (registration.schemas.some(({ failure }) => failure)) return { status: 'not-compiled', reason: UNCONVERTIBLE };
    const why = whyNotCompiled(registration);
    if (!why && convertsNothing(registration)) return { status: 'checked' };
    if (!why || isCuredByWiring(why)) return sharingOf(plan, registration);
    return {
      status: 'not-compiled',
      reason: { code: why.code, message: explain(why, result.catalog.entryAdvice).cause },
    };
  };
}

function sharingOf(plan: Plan, { site = '', name }: Registration): Status {
  const unshared = whyUnshared(plan, site, name);
  const notCached = unshared && {
    code: unshared.refusal.code,
    message: explainRefusal(unshared.refusal),
    file: unshared.location.file,
    line: unshared.location.line,
  };
  return { status: plan.sharing[site] ?? 'compiled', notCached };
}
