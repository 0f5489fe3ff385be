// One result for a whole workspace, in which a tool or a finding that several packages see appears once.
import path from 'node:path';
import { canNameEntry, type Catalog, type Registration } from '../model/catalog.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Location } from '../model/location.js';
import type { Findings } from '../model/result.js';
import { relativePath } from '../project/paths.js';
import { explainEmpty } from '../report/reasons.js';
import { summarizeAll } from './4-check/summary.js';
import { type AnalyzedPackage, guestsOf, ownRegistrations } from './workspace.js';

/** Paths become relative to `root`. It is empty only if no package has a tool that could be checked. */
export function totalOf(root: string, all: AnalyzedPackage[]): Findings {
  const parts = all.map(item => partOf(root, item, all));
  const diagnostics = unique(
    parts.flatMap(part => part.diagnostics),
    ({ message, ...rest }) => [rest, rest.tool === null || rest.rule !== 'not-compiled' ? message : ''],
  );
  const gaps = unique(
    parts.flatMap(part => part.gaps),
    gap => gap,
  );
  const summary = summarizeAll(
    parts.map(({ registrations }) => ({ registrations })),
    gaps,
    diagnostics,
  );
  const saved = all.flatMap(({ result }) => result.summary.tokensSaved ?? []);
  if (saved.length > 0) summary.tokensSaved = saved.reduce((sum, tokens) => sum + tokens);
  const isEmpty = summary.tools.checked + summary.others.checked === 0;
  return { diagnostics, summary, whyEmpty: isEmpty ? whyAllEmpty(all) : undefined };
}

/** A package's catalog, less what another package of `all` accounts for. */
export function ownCatalog(item: AnalyzedPackage, all: AnalyzedPackage[]): Catalog {
  const lent = lentToGuests(item, guestsOf(item, all));
  return { ...item.result.catalog, registrations: ownRegistrations(item, all).filter(one => !lent.includes(one)) };
}

/** A package that can name a file to run has better advice than the library that it imports. */
export function whyAllEmpty(all: AnalyzedPackage[]): string {
  const { project, result } = all.find(item => canNameEntry(item.result.catalog)) ?? all[0]!;
  return explainEmpty(result.catalog, project.sources.length);
}

function partOf(
  root: string,
  item: AnalyzedPackage,
  all: AnalyzedPackage[],
): Required<Pick<AnalyzedPackage['result']['catalog'], 'registrations' | 'gaps'>> & { diagnostics: Diagnostic[] } {
  const { project, result } = item;
  const rebase = (file: string): string => relativePath(root, path.resolve(project.root, file));
  const lent = lentToGuests(item, guestsOf(item, all));
  const isAt = ({ file, line, column }: Location, other: Location): boolean =>
    file === other.file && line === other.line && column === other.column;
  return {
    registrations: ownCatalog(item, all).registrations.map(one => ({
      ...one,
      location: { ...one.location, file: rebase(one.location.file) },
    })),
    gaps: (result.catalog.gaps ?? []).map(gap => ({ ...gap, at: rebase(gap.at) })),
    diagnostics: result.diagnostics
      .filter(one => one.rule !== 'not-compiled' || !lent.some(({ location }) => isAt(location, one)))
      .map(({ fix, ...one }) => ({
        ...one,
        file: rebase(one.file),
        ...(fix && { fix: { ...fix, edits: fix.edits.map(edit => ({ ...edit, file: rebase(edit.file) })) } }),
      })),
  };
}

/** A host's wrappers that look unresolved from the host alone, since their arguments come from its guests. */
function lentToGuests({ project, result }: AnalyzedPackage, guests: AnalyzedPackage[]): Registration[] {
  const siteIn = (root: string, { site = '' }: Registration): string => path.resolve(root, site);
  const used = new Set(
    guests.flatMap(guest => guest.result.catalog.registrations.map(one => siteIn(guest.project.root, one))),
  );
  const toolIn = (root: string, one: Registration): string => `${siteIn(root, one)} ${one.name}`;
  const reached = new Set(
    guests.flatMap(guest =>
      guest.result.catalog.registrations.filter(one => !one.unreached).map(one => toolIn(guest.project.root, one)),
    ),
  );
  const isLent = (one: Registration): boolean =>
    one.name === undefined ? used.has(siteIn(project.root, one)) : reached.has(toolIn(project.root, one));
  return result.catalog.registrations.filter(one => one.unreached?.code === 'unresolved' && isLent(one));
}

function unique<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map(item => [JSON.stringify(keyOf(item)), item])).values()];
}
