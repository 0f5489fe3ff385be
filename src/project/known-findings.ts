// Matches findings with the baseline. Only the commands that report do so: a build never reads the baseline.
import type { Diagnostic } from '../model/diagnostics.js';
import type { KnownFinding } from './baseline.js';

export interface SortedFindings<Finding> {
  /** What the baseline does not cover. */
  fresh: Finding[];
  known: Finding[];
  /** The entries that cover more findings than there are. */
  unneeded: KnownFinding[];
}

/** A finding in shared code has an entry for each tool that uses the code, since any of them may come first. */
function usesOf({ rule, file, alsoIn = [], ...first }: Diagnostic): KnownFinding[] {
  return [first, ...alsoIn].map(({ tool, pointer }) => ({ rule, tool, pointer, ...(tool === null && { file }) }));
}

function keyOf({ rule, tool, pointer, file }: KnownFinding): string {
  return JSON.stringify([rule, tool, pointer, file]);
}

/** The entries that cover these findings. An info fails nothing, so it needs none. */
export function entriesFor(findings: Diagnostic[]): KnownFinding[] {
  const entries = new Map<string, KnownFinding>();
  for (const entry of findings.filter(({ severity }) => severity !== 'info').flatMap(usesOf)) {
    const earlier = entries.get(keyOf(entry));
    entries.set(keyOf(entry), earlier ? { ...entry, count: (earlier.count ?? 1) + 1 } : entry);
  }
  return [...entries.values()];
}

/** The findings' files are relative to the folder of the baseline. */
export function sortFindings<Finding extends Diagnostic>(
  findings: Finding[],
  entries: KnownFinding[],
): SortedFindings<Finding> {
  const left = new Map(entries.map(entry => [keyOf(entry), entry.count ?? 1]));
  const take = (key: string): boolean => !!left.get(key) && !!left.set(key, left.get(key)! - 1);
  const sorted: Omit<SortedFindings<Finding>, 'unneeded'> = { fresh: [], known: [] };
  for (const finding of findings) {
    const isKnown = finding.severity !== 'info' && usesOf(finding).map(keyOf).map(take).every(Boolean);
    sorted[isKnown ? 'known' : 'fresh'].push(finding);
  }
  return { ...sorted, unneeded: entries.filter(entry => left.get(keyOf(entry))) };
}
