// The phase that runs code: the slices, and any entries, each in a child process.
import type { Catalog, Registration, SchemaRecord } from '../../model/catalog.js';
import type { Facts } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import { type Gap, isCuredByWiring, needsPrecompile } from '../../model/reasons.js';
import type { RunOptions } from '../../model/result.js';
import { cappedFields } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { gapsOfRuns } from './as-listed.js';
import { entryLabel, type EntryRun, evaluateEntry } from './entries.js';
import { adviseEntry } from './entry-hint.js';
import type { Evaluator } from './evaluator.js';
import { explainFailures } from './failures.js';
import type { SliceResult } from './job.js';
import { withOwnLists } from './lists.js';
import { merge } from './merge.js';
import { overlayFor } from './overlay.js';

export async function evaluate(
  facts: Facts,
  project: Project,
  evaluator: Evaluator,
  options: RunOptions & { isBuild?: boolean },
): Promise<Catalog> {
  const { onProgress, assumeWired, command = 'init', isBuild = false } = options;
  onProgress?.('Evaluating schemas');
  const explored = await evaluator.evaluate(project, facts, isBuild);
  const sliced = withOwnLists(explainFailures(explored, facts), facts, project);
  const runs: EntryRun[] = [];
  for (const entry of project.config.entries) {
    onProgress?.(`Running ${entryLabel(entry)}`);
    runs.push(await evaluateEntry(project, entry, overlayFor(project, facts)));
  }
  const registrations = markUnsent(markAmbiguous(merge(sliced, runs, facts, project)), facts, project);
  return {
    registrations: assumeWired ? registrations.map(found => asIfWired(found, project)) : registrations,
    gaps: gapsOf(facts, sliced, registrations, runs),
    entryAdvice: adviseEntry(project, registrations, runs, command),
    packages: runs.length > 0 || sliced.readsOutside ? undefined : sliced.packages,
  };
}

/** An entry has shown the real list, so only what it did not run stays in doubt. */
function gapsOf(facts: Facts, { sitesByShape }: SliceResult, registrations: Registration[], runs: EntryRun[]): Gap[] {
  const placeOf = ({ file, line }: Location): string => `${file}:${line}`;
  const tools = registrations.filter(({ kind }) => kind === 'tool');
  const guessed = facts.sites.filter(
    ({ id }) => sitesByShape.includes(id) && tools.some(({ site, isAlternative }) => site === id && isAlternative),
  );
  const uncounted = new Set(tools.filter(({ isUncounted }) => isUncounted).map(({ location }) => placeOf(location)));
  return [
    ...Array.from(uncounted, (at): Gap => ({ code: 'uncounted', at })),
    ...guessed.map(({ location }): Gap => ({ code: 'found-by-shape', at: placeOf(location) })),
    ...(runs.length > 0 ? gapsOfRuns(runs) : facts.gaps),
  ];
}

/** Where one fingerprint gave two results, the runtime cannot tell which is meant. */
function markAmbiguous(registrations: Registration[]): Registration[] {
  const keyOf = ({ converter, fingerprint }: SchemaRecord): string => `${converter}\n${fingerprint}`;
  const isStored = ({ fingerprint, json, varies }: SchemaRecord): boolean =>
    fingerprint !== undefined && json !== undefined && !varies;
  const records = registrations.flatMap(({ schemas }) => schemas).filter(isStored);
  const results = new Map(records.map(record => [keyOf(record), record.json]));
  const ambiguous = new Set(records.filter(record => results.get(keyOf(record)) !== record.json).map(keyOf));
  const mark = (record: SchemaRecord): SchemaRecord =>
    isStored(record) && ambiguous.has(keyOf(record)) ? { ...record, uncompiled: { code: 'ambiguous' } } : record;
  return ambiguous.size === 0
    ? registrations
    : registrations.map(found => ({ ...found, schemas: found.schemas.map(mark) }));
}

/** A batch cap reads its tool's JSON on each call, whoever lists it. */
function markUnsent(registrations: Registration[], { replacesV1Lists }: Facts, { config }: Project): Registration[] {
  if (!replacesV1Lists) return registrations;
  const capped = new Set(cappedFields(config).map(([tool]) => tool));
  const isUnsent = ({ kind, sdk, name }: Registration): boolean =>
    kind === 'tool' && sdk === 'v1' && (name === undefined ? capped.size === 0 : !capped.has(name));
  return registrations.map(found => (isUnsent(found) ? { ...found, isUnsent: true } : found));
}

/** In build output, only the project's own imports and calls can be wired. */
function asIfWired(found: Registration, { kind }: Project): Registration {
  const { unwired } = found;
  if (!unwired) return found;
  const isCured =
    kind === 'output'
      ? unwired.code === 'call-unwired' || unwired.code === 'server-unwired'
      : isCuredByWiring(unwired) || needsPrecompile(unwired);
  return isCured ? { ...found, unwired: undefined } : found;
}
