import {
  type Catalog,
  convertsNothing,
  hasNothingToCompile,
  type Registration,
  whyNotCompiled,
} from '../../model/catalog.js';
import { type Contract, type ContractItem, formsOfEach, type Unknown, unknownIn } from '../../model/contract.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { type Gap, hidesTools } from '../../model/reasons.js';
import type { Summary, Tally } from '../../model/summary.js';
import { contractOf } from '../contract.js';

type Counted = Pick<ContractItem<unknown>, 'registration' | 'definition'>;

export function summarize(catalog: Catalog, diagnostics: Diagnostic[]): Summary {
  return summarizeAll([catalog], catalog.gaps ?? [], diagnostics);
}

/** For the packages of a workspace. Tools are counted as `list` counts them. */
export function summarizeAll(catalogs: Catalog[], gaps: Gap[], diagnostics: Diagnostic[]): Summary {
  const summary = summarizeContracts(
    catalogs.map(catalog => contractOf(catalog)),
    gaps,
    diagnostics,
  );
  return { ...summary, others: tally(otherSchemas(catalogs.flatMap(({ registrations }) => registrations))) };
}

export function summarizeContracts(contracts: Contract[], gaps: Gap[], diagnostics: Diagnostic[]): Summary {
  const count = (severity: string): number => diagnostics.filter(diagnostic => diagnostic.severity === severity).length;
  const isBesideTally = ({ list, members }: Unknown): boolean => list !== 'tools' || members !== undefined;
  const unknown = contracts.flatMap(unknownIn).filter(isBesideTally);
  return {
    tools: tally(contracts.flatMap(({ tools }) => formsOfEach(tools))),
    others: tally([]),
    ...(isHandWritten(contracts.flatMap(({ tools }) => tools)) && { isHandWritten: true }),
    ...(gaps.length > 0 && { isTotalKnown: !gaps.some(hidesTools), gaps }),
    ...(unknown.length > 0 && { unknown }),
    errors: count('error'),
    warnings: count('warning'),
  };
}

/** Whether a build has nothing to go on. Prompts count only where there is no sign of a tool. */
export function isNothingChecked({ registrations, gaps = [] }: Catalog): boolean {
  const checked = registrations.filter(({ unreached }) => !unreached);
  if (checked.some(({ kind }) => kind === 'tool' || kind === 'conversion')) return false;
  return checked.length === 0 || gaps.some(hidesTools) || registrations.some(({ kind }) => kind === 'tool');
}

function isHandWritten(tools: Counted[]): boolean {
  return tools.length > 0 && tools.every(({ registration }) => registration && convertsNothing(registration));
}

/** Whether the rules have seen it. They also report a schema that cannot be converted. */
export function isChecked({ registration, definition }: Counted): boolean {
  return registration ? !registration.unreached : definition !== undefined;
}

/** The forms of each prompt, elicitation, update and converter call that has something to convert. */
function otherSchemas(registrations: Registration[]): Counted[][] {
  const isCounted = (one: Registration): boolean =>
    (one.kind !== 'tool' || !!one.isUpdate) &&
    one.presence !== 'absent' &&
    !one.isPartOfTool &&
    !hasNothingToCompile(one);
  const items = registrations.filter(isCounted).map(registration => {
    const { kind, name, location } = registration;
    const key = name === undefined ? undefined : `${kind} ${location.file} ${name}`;
    return { key, location, presence: 'always' as const, registration };
  });
  return formsOfEach(items);
}

/** What several configurations give different schemas counts once, and is compiled only if all of them are. */
function tally(groups: Counted[][]): Tally {
  const count = (holds: (form: Counted) => boolean): number => groups.filter(forms => forms.every(holds)).length;
  const isCompiled = ({ registration }: Counted): boolean =>
    !!registration && !whyNotCompiled(registration) && !registration.schemas.some(({ failure }) => failure);
  return { total: groups.length, checked: count(isChecked), compiled: count(isCompiled) };
}
