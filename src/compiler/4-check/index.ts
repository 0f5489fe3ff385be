// The phase that judges the catalog. Rules see only data, and their findings get places in a second step.
import type { Catalog } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Facts } from '../../model/facts.js';
import type { RunOptions } from '../../model/result.js';
import type { Analysis } from '../../program/analysis.js';
import { gatherEvidence } from './evidence/index.js';
import { Sites } from './evidence/sites.js';
import { locate } from './locate.js';
import { runRules } from './run-rules.js';

export { refuseUnknownRules } from './settings.js';

export function check(analysis: Analysis, facts: Facts, catalog: Catalog, options: RunOptions): Diagnostic[] {
  const sites = new Sites(analysis, facts, catalog);
  const evidence = gatherEvidence(sites, catalog, facts.names.mainLine);
  return locate(sites, runRules(catalog, evidence, analysis.program.project.config, options));
}
