// What a build would do with each tool.
import { type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { InventoryTool } from '../../model/inventory.js';
import { isCuredByWiring } from '../../model/reasons.js';
import { explain } from '../../report/reasons.js';
import { planOf } from '../index.js';
import type { AnalyzedPackage } from '../workspace.js';

export type Status = Pick<InventoryTool, 'status' | 'reason'>;

const UNCONVERTIBLE = { code: 'unconvertible', message: 'its schema cannot be converted; "mcp-aot check" says why' };

export function statusesIn({ project, result }: AnalyzedPackage): (registration: Registration) => Status {
  const { sharing } = planOf(project, result, { defers: true });
  return registration => {
    if (registration.schemas.some(({ failure }) => failure)) return { status: 'not-compiled', reason: UNCONVERTIBLE };
    const why = whyNotCompiled(registration);
    if (!why || isCuredByWiring(why)) return { status: sharing[registration.site ?? ''] ?? 'compiled' };
    return {
      status: 'not-compiled',
      reason: { code: why.code, message: explain(why, result.catalog.entryAdvice).cause },
    };
  };
}
