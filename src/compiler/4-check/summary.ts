import { type Catalog, hasNothingToCompile, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Summary, Tally } from '../../model/summary.js';

export function summarize({ registrations, gaps = [] }: Catalog, diagnostics: Diagnostic[]): Summary {
  const count = (severity: string): number => diagnostics.filter(diagnostic => diagnostic.severity === severity).length;
  const counted = registrations.filter(
    registration => !hasNothingToCompile(registration) && !registration.isPartOfTool,
  );
  const isTool = ({ kind, isUpdate }: Registration): boolean => kind === 'tool' && !isUpdate;
  return {
    tools: tally(counted.filter(isTool)),
    others: tally(counted.filter(registration => !isTool(registration))),
    ...(gaps.length > 0 && { isTotalKnown: gaps.every(({ code }) => code === 'list-replaced'), gaps }),
    errors: count('error'),
    warnings: count('warning'),
  };
}

/** Prompts count only where there is no sign of a tool, and a converter call may be a low-level server's tool. */
export function isNothingChecked({ registrations, gaps = [] }: Catalog): boolean {
  const checked = registrations.filter(({ unreached }) => !unreached);
  if (checked.some(({ kind }) => kind === 'tool' || kind === 'conversion')) return false;
  return checked.length === 0 || gaps.length > 0 || registrations.some(({ kind }) => kind === 'tool');
}

/** A tool that several configurations give different schemas counts once, and is compiled only if all of them are. */
function tally(registrations: Registration[]): Tally {
  const groups = new Map<string | number, Registration[]>();
  registrations.forEach((registration, index) => {
    const { kind, name, location, isAlternative } = registration;
    const unnamed = isAlternative ? JSON.stringify(location) : index;
    const key = name === undefined ? unnamed : `${kind} ${location.file} ${name}`;
    groups.set(key, [...(groups.get(key) ?? []), registration]);
  });
  const count = (holds: (registration: Registration) => boolean): number =>
    [...groups.values()].filter(group => group.every(holds)).length;
  return {
    total: groups.size,
    checked: count(({ unreached }) => !unreached),
    compiled: count(
      registration => !whyNotCompiled(registration) && !registration.schemas.some(({ failure }) => failure),
    ),
  };
}
