import type { Catalog } from '../../model/catalog.js';
import { cappedFields, type Config } from '../../project/config.js';
import { GENERATED_MARK } from '../../project/generated/names.js';
import { advertiseCaps } from '../../runtime/build-time.js';

/** Every tool as clients see it. A tool that differs between configurations appears once for each. */
export function toolsJson({ registrations }: Catalog, config: Config): string {
  const caps = new Map(cappedFields(config));
  const entries = registrations.flatMap(({ name, listing }) => {
    if (name === undefined || !listing) return [];
    const fields = caps.get(name);
    const tool = fields ? advertiseCaps(listing, fields, config.batch.limit) : listing;
    return [[`${name}\0${JSON.stringify(tool)}`, tool] as const];
  });
  const tools = [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tool]) => tool);
  return `${JSON.stringify({ $comment: GENERATED_MARK, format: 1, tools }, undefined, 2)}\n`;
}
