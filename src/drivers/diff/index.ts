// Gets both sides of a comparison, from saved lists, from git or from the working tree, and makes the report.
import fs from 'node:fs';
import path from 'node:path';
import { bumpFor, LEVELS, pathText, type Side } from '../../contract/changes.js';
import type { DiffReport, DiffSummary, Note, PlacedChange } from '../../contract/report.js';
import { tokensOf } from '../../contract/sizes.js';
import { UserError } from '../../model/errors.js';
import { compareSnapshots } from './compare-snapshots.js';
import type { EvaluationOptions } from './evaluated.js';
import { savedSnapshot } from './saved.js';
import type { Snapshot } from './snapshot.js';

export interface DiffOptions extends EvaluationOptions {
  /** A git ref, or a saved list. */
  base: string;
  /** A saved list. The default is the working tree. */
  head?: string;
  accept?: string[];
}

export async function diffReport(dir: string, options: DiffOptions): Promise<DiffReport> {
  const isBaseSaved = namesFile(options.base);
  // The compiler takes long to load, and two saved lists do without it.
  const needsProject = !isBaseSaved || options.head === undefined;
  const root = needsProject ? (await import('../../project/project.js')).realFolder(dir) : path.resolve(dir);
  const savedHead = options.head === undefined ? undefined : savedSnapshot(options.head, 'head', root);
  const against = async (base: Snapshot): Promise<DiffReport> => {
    const head = savedHead ?? (await (await import('./evaluated.js')).evaluatedSnapshot(root, 'head', options));
    return reportOf(root, { base, head }, options);
  };
  if (isBaseSaved) return against(savedSnapshot(options.base, 'base', root));
  return (await import('./committed.js')).withCommitted(root, options.base, options, against);
}

function namesFile(base: string): boolean {
  if (base === '') throw new UserError('--base is empty. Give it a git ref, or a saved tool list.');
  return base.endsWith('.json') || (fs.existsSync(base) && !fs.statSync(base).isDirectory());
}

function reportOf(root: string, sides: Record<Side, Snapshot>, { base, accept = [] }: DiffOptions): DiffReport {
  const compared = compareSnapshots(sides.base, sides.head);
  const changes = compared.changes
    .map(change => (accept.some(name => accepts(name, change)) ? { ...change, isAccepted: true } : change))
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  const idle = accept.filter(name => !changes.some(change => accepts(name, change)));
  const notes = [...compared.notes, ...idle.map((name): Note => ({ code: 'accepts-nothing', name }))];
  const distinct = [...new Map(notes.map(note => [JSON.stringify(note), note])).values()];
  return { root, base, changes, notes: distinct, summary: summaryOf(changes, sides) };
}

/** `accepted` is a tool's name, alone or with the path of a field, which covers the fields inside it. */
function accepts(accepted: string, { level, name, path: steps = [] }: PlacedChange): boolean {
  if (level === 'safe' || name === undefined) return false;
  return accepted === name || steps.some((_, index) => accepted === pathText([name, ...steps.slice(0, index + 1)]));
}

function summaryOf(changes: PlacedChange[], { base, head }: Record<Side, Snapshot>): DiffSummary {
  const count = (holds: (change: PlacedChange) => unknown): number => changes.filter(holds).length;
  return {
    breaking: count(({ level }) => level === 'breaking'),
    risky: count(({ level }) => level === 'risky'),
    safe: count(({ level }) => level === 'safe'),
    accepted: count(({ isAccepted }) => isAccepted),
    tokens: { base: tokensIn(base), head: tokensIn(head) },
    bump: bumpFor(changes),
  };
}

/** A tool that has several definitions counts once. */
function tokensIn({ offers }: Snapshot): number {
  const tools = offers.flatMap(offer => [...new Map(offer.tools.items.map(tool => [tool.name, tool])).values()]);
  return tools.reduce((sum, tool) => sum + tokensOf(tool), 0);
}
