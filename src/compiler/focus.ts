// An editor asks about one file, so the rules need not look at tools whose findings cannot be there.
import type { Catalog, Registration } from '../model/catalog.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { Facts, SiteId } from '../model/facts.js';
import type { RunOptions } from '../model/result.js';
import type { Analysis } from '../program/analysis.js';
import type { Project } from '../project/project.js';
import type { Evaluator } from './2-evaluate/evaluator.js';
import { check } from './4-check/index.js';

export interface AnalysisOptions extends RunOptions {
  /** The absolute path of the only file whose findings are wanted. The summary then counts only those. */
  focus?: string;
}

export function checkInFocus(
  analysis: Analysis,
  facts: Facts,
  catalog: Catalog,
  evaluator: Evaluator,
  options: AnalysisOptions,
): Diagnostic[] {
  const { focus } = options;
  if (focus === undefined) return check(analysis, facts, catalog, options);
  const { project } = analysis.program;
  const name = project.relative(focus);
  let isShared = false;
  const found = check(analysis, facts, catalog, options, {
    isWanted: mayConcern(focus, project, facts, evaluator.sitesTakingArguments()),
    onCause: (finding, cause) => (isShared ||= finding.file === name && cause.file !== name),
  });
  // Findings with one cause are joined, so where that is in another file, the tools of all files bear on them.
  return (isShared ? check(analysis, facts, catalog, options) : found).filter(({ file }) => file === name);
}

function mayConcern(
  file: string,
  project: Project,
  facts: Facts,
  takingArguments: ReadonlySet<SiteId>,
): (registration: Registration) => boolean {
  const related = new Set([...project.importing([file]), ...project.loadedBy([file])]);
  const apart = new Set(
    facts.sites.filter(site => !related.has(site.file) && !takingArguments.has(site.id)).map(({ id }) => id),
  );
  const names = new Set([...related].map(one => project.relative(one)));
  return ({ site, location }) => site === undefined || !apart.has(site) || names.has(location.file);
}
