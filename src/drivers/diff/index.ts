// Reads both sides of a comparison, and makes the report.
import path from 'node:path';
import { bumpFor, LEVELS, type Level, type Side } from '../../contract/changes.js';
import type { DiffReport, DiffSummary, Note, PlacedChange } from '../../contract/report.js';
import { totalTokens } from '../../contract/sizes.js';
import type { Reading } from '../sources/index.js';
import { type AcceptOptions, markAccepted } from './accepted.js';
import { compareReadings } from './compare-readings.js';
import { baseKindOf, type Read, readFolder, type ReadOptions, readSaved } from './sides.js';

export interface DiffOptions extends ReadOptions, AcceptOptions {
  /** A git ref, a saved list, a folder, a tarball or `npm:name@version`. */
  base: string;
  /** A saved list. The default is the working tree. */
  head?: string;
  failOn?: Level | 'never';
}

export async function diffReport(dir: string, options: DiffOptions): Promise<DiffReport> {
  const kind = await baseKindOf(options.base, dir);
  // The compiler takes long to load, and two saved lists do without it.
  const needsProject = kind !== 'file' || options.head === undefined;
  const root = needsProject ? (await import('../../project/project.js')).realFolder(dir) : path.resolve(dir);
  const readHead = async (): Promise<Read> =>
    options.head === undefined ? readFolder(root, 'head', options) : readSaved(options.head, root);
  const report = (sides: Record<Side, Read>): Promise<DiffReport> => reportOf(root, sides, options);
  if (kind === 'file') return report({ base: readSaved(options.base, root), head: await readHead() });
  return (await import('./copy.js')).withBase(root, { kind, name: options.base }, options, readHead, report);
}

async function reportOf(root: string, sides: Record<Side, Read>, options: DiffOptions): Promise<DiffReport> {
  const { base, failOn = 'breaking' } = options;
  const compared = await compareReadings({ base: sides.base.reading, head: sides.head.reading }, options.onProgress);
  const sorted = compared.changes.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  const failing = LEVELS.slice(0, LEVELS.indexOf(failOn as Level) + 1);
  const { changes, notes: more } = markAccepted(sorted, { root, failing, baseFolder: sides.base.folder }, options);
  const notes: Note[] = [...sides.base.notes, ...sides.head.notes, ...compared.notes, ...more];
  return {
    root,
    base,
    changes,
    notes: [...new Map(notes.map(note => [JSON.stringify(note), note])).values()],
    summary: summaryOf(changes, sides),
    fails: changes.some(({ level, isAccepted }) => failing.includes(level) && !isAccepted),
  };
}

function summaryOf(changes: PlacedChange[], { base, head }: Record<Side, Read>): DiffSummary {
  const count = (holds: (change: PlacedChange) => unknown): number => changes.filter(holds).length;
  return {
    breaking: count(({ level }) => level === 'breaking'),
    risky: count(({ level }) => level === 'risky'),
    safe: count(({ level }) => level === 'safe'),
    accepted: count(({ isAccepted }) => isAccepted),
    tokens: { base: tokensIn(base.reading), head: tokensIn(head.reading) },
    bump: bumpFor(changes),
  };
}

function tokensIn({ parts }: Reading): number {
  return parts.reduce((sum, { contract }) => sum + totalTokens(contract.tools), 0);
}
