import type { Catalog } from '../../model/catalog.js';
import type { JsonObject } from '../../model/json.js';
import { cappedFields, type Config } from '../../project/config.js';
import { GENERATED_MARK } from '../../project/generated/names.js';
import { advertiseCaps } from '../../runtime/build-time.js';

/** Every tool as clients see it. A tool that differs between configurations appears once for each. */
export function toolsJson(catalog: Catalog, config: Config): string {
  const { registrations } = catalog;
  const caps = new Map(cappedFields(config));
  const entries = registrations.flatMap(({ name, listing }) => {
    if (name === undefined || !listing) return [];
    const fields = caps.get(name);
    const tool = fields ? advertiseCaps(listing, fields, config.batch.limit) : listing;
    return [[`${name}\0${JSON.stringify(tool)}`, tool] as const];
  });
  const tools = [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tool]) => tool);
  return `${JSON.stringify({ $comment: GENERATED_MARK, format: 1, tools, unknown: unknownIn(catalog) }, undefined, 2)}\n`;
}

/** What the file cannot say. It names no lines, so that it changes only when the tools do. */
function unknownIn({ registrations, gaps = [] }: Catalog): JsonObject | undefined {
  const tools = registrations.filter(({ kind, isUpdate }) => kind === 'tool' && !isUpdate);
  const sorted = (names: string[]): string[] => [...new Set(names)].sort();
  const members = new Map<string, string[]>();
  for (const { name, listing, unknownKeys = [], schemas } of tools) {
    const keys = [...unknownKeys, ...schemas.flatMap(({ role, failure }) => (failure ? [`${role}Schema`] : []))];
    if (name !== undefined && listing && keys.length > 0)
      members.set(name, sorted([...(members.get(name) ?? []), ...keys]));
  }
  const missing = sorted(tools.flatMap(({ name, listing }) => (name === undefined || listing ? [] : [name])));
  const isPartial = tools.some(({ name }) => name === undefined) || gaps.some(({ code }) => code !== 'list-replaced');
  const unknown = {
    ...(isPartial && { total: true }),
    ...(gaps.some(({ code }) => code === 'list-replaced') && { listHandler: true }),
    ...(missing.length > 0 && { tools: missing }),
    ...(members.size > 0 && {
      members: Object.fromEntries(sorted([...members.keys()]).map(name => [name, members.get(name)])),
    }),
  };
  return Object.keys(unknown).length > 0 ? unknown : undefined;
}
