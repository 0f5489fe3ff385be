import { wireForm } from '../../contract/wire-form.js';
import type { Catalog, ListedTool } from '../../model/catalog.js';
import type { ContractItem } from '../../model/contract.js';
import type { Gap } from '../../model/reasons.js';
import type { Config } from '../../project/config.js';
import { GENERATED_MARK } from '../../project/generated/names.js';
import { contractOf } from '../contract.js';

/**
 * The contract's tools, as `list --format mcp` saves them. One that differs between configurations appears once for
 * each. They are sorted, so that the file changes only when the tools do.
 */
export function toolsJson(catalog: Catalog, config: Config): string {
  const { source, tools, gaps } = contractOf(catalog, config);
  const orderOf = ({ key, definition }: ContractItem<unknown>): string => `${key}\0${JSON.stringify(definition)}`;
  const sorted = tools
    .map(withWhatIsKnown)
    .map(item => ({ item, order: orderOf(item) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  const contract = { source, tools: sorted.map(({ item }) => item), gaps: gaps.filter(isAboutTools) };
  return `${JSON.stringify({ $comment: GENERATED_MARK, format: 1, ...wireForm([contract]) }, undefined, 2)}\n`;
}

/** A schema that cannot be converted leaves the rest of its tool's entry worth showing. */
function withWhatIsKnown(item: ContractItem<ListedTool>): ContractItem<ListedTool> {
  const { listing, schemas = [] } = item.registration ?? {};
  const failed = schemas.flatMap(({ role, failure }) => (failure ? [`${role}Schema`] : []));
  const unknownKeys = [...(item.unknownKeys ?? []), ...failed].sort();
  return { ...item, definition: item.definition ?? listing, unknownKeys };
}

function isAboutTools(gap: Gap): boolean {
  return gap.code !== 'list-failed' || gap.list === 'tools';
}
