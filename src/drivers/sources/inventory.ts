import { inventoryOf, type Listed } from '../../compiler/inventory/index.js';
import { UserError } from '../../model/errors.js';
import type { Inventory } from '../../model/inventory.js';
import type { Part, Reading } from './reading.js';

/** Throws if nothing is known. For true statuses, the code must have been read without `assumeWired`. */
export async function inventoryOfReading({ root, parts, whyEmpty, advice }: Reading): Promise<Inventory> {
  if (whyEmpty) throw new UserError(whyEmpty);
  const inventory = inventoryOf(root, await Promise.all(parts.map(withStatuses)));
  return advice ? { ...inventory, notes: [...inventory.notes, advice] } : inventory;
}

async function withStatuses({ contract, root, code }: Part): Promise<Listed> {
  if (!code) return { contract, root };
  // The compiler takes long to load, and a saved list does without it.
  const { statusesIn, withOwnPlaces } = await import('../../compiler/inventory/code.js');
  return {
    contract: withOwnPlaces(contract, code),
    root,
    isInWorkspace: !!code.project.workspace,
    statusOf: statusesIn(code),
  };
}
