// Runs the rules on a list that has no code behind it: a saved one, or that of a server which was asked.
import { specTypeSchemas } from '@modelcontextprotocol/client';
import type { ListedTool, Registration } from '../../model/catalog.js';
import { type Contract, type ContractItem, LISTS } from '../../model/contract.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { JsonObject } from '../../model/json.js';
import type { Location } from '../../model/location.js';
import type { RunOptions } from '../../model/result.js';
import type { Config } from '../../project/config.js';
import { inOrder, segmentsOf, toDiagnostic } from './diagnostics.js';
import { refusalsBy } from './evidence/sdk-schemas.js';
import type { Evidence } from './evidence/types.js';
import { runRules } from './run-rules.js';

/** Where a member of an item is written, as far as that is known. */
export type PlaceOfMember = (item: ContractItem<unknown>, pointer: string[]) => Location | undefined;

const KINDS = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resourceTemplate',
  instructions: 'instructions',
} as const;

/** A finding that has no other place is put at `fallback`. */
export function checkContract(
  contract: Contract,
  config: Config,
  options: RunOptions,
  place: PlaceOfMember,
  fallback: Location,
): Diagnostic[] {
  const items = new Map<Registration, ContractItem<unknown>>();
  for (const list of [...LISTS, 'instructions' as const])
    for (const item of contract[list] ?? []) items.set(registrationOf(list, item, item.location ?? fallback), item);
  const registrations = [...items.keys()];
  // A batch cap is the business of the build. A list that has one already shows it.
  const uncapped = { ...config, batch: { ...config.batch, tools: {} } };
  const reports = runRules({ registrations, gaps: contract.gaps }, evidenceOf(registrations), uncapped, options);
  return inOrder(
    reports.map(report => {
      const about = report.about as Registration;
      return toDiagnostic(report, place(items.get(about)!, segmentsOf(report)) ?? about.location);
    }),
  );
}

function registrationOf(list: keyof typeof KINDS, item: ContractItem<unknown>, location: Location): Registration {
  const { key, definition, unknownKeys, presence } = item;
  const common = { location, unknownKeys, schemas: [], ...(presence === 'conditional' && { presence }) };
  if (list === 'tools') return { ...common, kind: 'tool', name: key, listing: definition as ListedTool | undefined };
  const offered = (list === 'instructions' ? { instructions: definition } : definition) as JsonObject | undefined;
  const name = typeof offered?.name === 'string' ? offered.name : undefined;
  return { ...common, kind: KINDS[list] as Registration['kind'], name, offered };
}

function evidenceOf(registrations: Registration[]): Evidence[] {
  const listed = new Set<string>();
  return registrations.map(({ kind, name, listing, presence }) => {
    const key = name !== undefined && !presence && (kind === 'tool' || kind === 'prompt') ? `${kind} ${name}` : '';
    const isListedTwice = key !== '' && listed.has(key);
    listed.add(key);
    return {
      hasNoCode: true,
      isListedTwice,
      refusals: listing && refusalsBy(specTypeSchemas.Tool as Parameters<typeof refusalsBy>[0], listing),
    };
  });
}
