import type { Catalog } from '../../model/catalog.js';
import type { SliceSource } from '../../model/slices.js';
import { entryLabel, type EntryRun, evaluateEntry } from './entries.js';
import type { Overlay } from './job.js';
import { merge, type Surroundings } from './merge.js';
import { evaluateSlices } from './slices.js';

export { RECORDER_KEY, type Overlay } from './job.js';

export interface Evaluation {
  catalog: Catalog;
  /** The packages that the slices loaded, each with one of its files. Absent if anything else may have been read. */
  packages?: Record<string, string>;
}

export async function evaluate(
  surroundings: Surroundings,
  slices: SliceSource,
  overlay: () => Overlay,
  onProgress?: (step: string) => void,
): Promise<Evaluation> {
  const { project, sites } = surroundings;
  onProgress?.('Evaluating schemas');
  const { registrations, packages, readsOutside } = await evaluateSlices(project, sites, slices);
  const runs: EntryRun[] = [];
  for (const entry of project.config.entries) {
    onProgress?.(`Running ${entryLabel(entry)}`);
    runs.push(await evaluateEntry(project, entry, overlay()));
  }
  const catalog = { registrations: merge(registrations, runs, surroundings) };
  return { catalog, packages: runs.length > 0 || readsOutside ? undefined : packages };
}
