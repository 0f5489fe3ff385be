import type { ListedTool, Registration } from '../../model/catalog.js';
import { isJsonObject } from '../../model/json.js';
import { cappedFields, type Config } from '../../project/config.js';
import { advertiseCaps } from '../../runtime/build-time.js';

/** A tool's entry as clients get it, with its batch caps. Undefined for anything that is not a listed tool. */
export function servedTool(
  { kind, name, listing, sdk, isUpdate }: Registration,
  config: Config,
): ListedTool | undefined {
  if (kind !== 'tool' || isUpdate || !listing) return undefined;
  const fields = cappedFields(config).find(([tool]) => tool === name)?.[1];
  const isCapped = fields && sdk && isJsonObject(listing.inputSchema);
  return isCapped ? advertiseCaps(listing, fields, config.batch.limit) : listing;
}
