// Says which entry would reach the schemas that the slices cannot.
import path from 'node:path';
import { hasNothingToCompile, type Registration } from '../../model/catalog.js';
import { type EntryAdvice, needsEntry } from '../../model/reasons.js';
import { relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { entryLabel, type EntryRun } from './entries.js';
import { candidatesIn } from './find-entry/candidates.js';

/** Undefined where the slices found tools, and reached every registration that an entry could. */
export function adviseEntry(
  project: Project,
  registrations: Registration[],
  runs: EntryRun[],
  command: string,
): EntryAdvice | undefined {
  const counted = registrations.filter(one => one.presence !== 'absent' && !hasNothingToCompile(one));
  const hasTools = counted.some(({ kind }) => kind === 'tool');
  if (hasTools && !counted.some(({ unreached }) => unreached && needsEntry(unreached))) return undefined;
  const failed = runs.find(({ listed }) => listed.failures.tools !== undefined);
  if (failed)
    return { code: 'entry-list-failed', entry: entryLabel(failed.entry), message: failed.listed.failures.tools! };
  return runs.length > 0 ? { code: 'add-another-entry' } : firstEntry(project, command);
}

export function firstEntry(project: Project, command: string): EntryAdvice {
  const { stdio, exported, declared } = candidatesIn(project);
  const [entry] = [...stdio, ...exported, ...declared];
  if (!entry) return { code: 'name-an-entry', command };
  // A command that runs at a workspace's root takes its entries relative to that.
  const file = relativePath(project.workspace ?? project.root, path.resolve(project.root, entry.file));
  return { code: 'name-an-entry', command, entry: entryLabel({ ...entry, file }), isProgram: !entry.export };
}
