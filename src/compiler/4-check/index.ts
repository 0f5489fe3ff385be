// The phase that judges the catalog. Rules see only data, and their findings get places in a second step.
import type { Catalog, Registration } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Facts } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { RunOptions } from '../../model/result.js';
import type { Analysis } from '../../program/analysis.js';
import { inOrder } from './diagnostics.js';
import { gatherEvidence } from './evidence/index.js';
import { Sites } from './evidence/sites.js';
import { locate } from './locate.js';
import { checkDirectives } from './directives.js';
import { runRules } from './run-rules.js';
import { Directives } from './suppression.js';

export { refuseUnknownRules } from './settings.js';

/** Leaves the other registrations to the rules that judge a whole server. */
export interface Focus {
  isWanted: (registration: Registration) => boolean;
  onCause: (finding: Location, cause: Location) => unknown;
}

export function check(
  analysis: Analysis,
  facts: Facts,
  catalog: Catalog,
  options: RunOptions,
  focus?: Focus,
): Diagnostic[] {
  const { project } = analysis.program;
  const sites = new Sites(analysis, facts, catalog);
  const evidence = gatherEvidence(sites, catalog, facts.names.mainLine, focus?.isWanted);
  const directives = new Directives(project);
  const found = locate(sites, runRules(catalog, evidence, project.config, options), directives, focus?.onCause);
  return inOrder([...found, ...checkDirectives(project, catalog, directives)]);
}
