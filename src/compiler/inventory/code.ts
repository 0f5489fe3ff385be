// What only the code can add to a row: what a build would do with the tool, and where it is defined.
import { convertsNothing, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Contract } from '../../model/contract.js';
import type { InventoryTool } from '../../model/inventory.js';
import { type Plan, whyUnshared } from '../../model/plan.js';
import { isCuredByWiring } from '../../model/reasons.js';
import { cached } from '../../program/cached.js';
import { definitionOf } from '../../program/definitions.js';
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

/** A loop or a wrapper registers many tools on one line, and each is defined elsewhere. */
export function withOwnPlaces(contract: Contract, { project }: AnalyzedPackage): Contract {
  const names = new Map<string, Set<unknown>>();
  for (const { key, location } of contract.tools) cached(names, JSON.stringify(location), () => new Set()).add(key);
  const tools = contract.tools.map(item => {
    const isShared = item.key !== undefined && names.get(JSON.stringify(item.location))!.size > 1;
    return isShared ? { ...item, location: definitionOf(project, item.key!) ?? item.location } : item;
  });
  return { ...contract, tools };
}
