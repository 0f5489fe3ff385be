// The phase that runs code: the slices, and any entries, each in a child process.
import type { Catalog, Registration } from '../../model/catalog.js';
import type { Facts } from '../../model/facts.js';
import { isCuredByWiring, needsPrecompile } from '../../model/reasons.js';
import type { RunOptions } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { entryLabel, type EntryRun, evaluateEntry } from './entries.js';
import { adviseEntry } from './entry-hint.js';
import { merge } from './merge.js';
import { overlayFor } from './overlay.js';
import { evaluateSlices } from './slices.js';

export async function evaluate(facts: Facts, project: Project, options: RunOptions): Promise<Catalog> {
  const { onProgress, assumeWired, command = 'init' } = options;
  onProgress?.('Evaluating schemas');
  const sliced = await evaluateSlices(project, facts.sites, facts.slices);
  const runs: EntryRun[] = [];
  for (const entry of project.config.entries) {
    onProgress?.(`Running ${entryLabel(entry)}`);
    runs.push(await evaluateEntry(project, entry, overlayFor(project, facts)));
  }
  const registrations = merge(sliced.registrations, runs, facts, project);
  return {
    registrations: assumeWired ? registrations.map(asIfWired) : registrations,
    entryAdvice: adviseEntry(project, registrations, command),
    packages: runs.length > 0 || sliced.readsOutside ? undefined : sliced.packages,
  };
}

function asIfWired(found: Registration): Registration {
  const { unwired } = found;
  return unwired && (isCuredByWiring(unwired) || needsPrecompile(unwired)) ? { ...found, unwired: undefined } : found;
}
