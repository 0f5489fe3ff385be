import { type Catalog, type Registration, whyNotCompiled } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Summary, Tally } from '../../model/summary.js';

export function summarize({ registrations }: Catalog, diagnostics: Diagnostic[]): Summary {
  const count = (severity: string): number => diagnostics.filter(diagnostic => diagnostic.severity === severity).length;
  // An `update` gives a tool another schema, and is not one more tool.
  const isTool = ({ kind, name, unreached }: Registration): boolean =>
    kind === 'tool' && (name !== undefined || !!unreached);
  return {
    tools: tally(registrations.filter(isTool)),
    others: tally(registrations.filter(registration => !isTool(registration))),
    errors: count('error'),
    warnings: count('warning'),
  };
}

/** A tool that several configurations give different schemas counts once, and is compiled only if all of them are. */
function tally(registrations: Registration[]): Tally {
  const groups = new Map<string | number, Registration[]>();
  registrations.forEach((registration, index) => {
    const key = registration.name === undefined ? index : `${registration.site} ${registration.name}`;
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
