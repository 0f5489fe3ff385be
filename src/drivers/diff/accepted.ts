// Which changes the user has accepted: by name for one run, or each by itself in the baseline.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Difference, type Level, type Match, pathText } from '../../contract/changes.js';
import type { Note, PlacedChange } from '../../contract/report.js';
import { canonical } from '../../contract/schema/parse.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { fromPointer } from '../../model/pointer.js';
import { BASELINE_FILE, baselineChanges, readBaseline } from '../../project/baseline.js';
import { writeFiles } from '../../project/write-files.js';

export interface AcceptOptions {
  accept?: string[];
  updateBaseline?: boolean;
}

interface Setting {
  root: string;
  failing: Level[];
  baseFolder?: string;
}

/**
 * A hash of what changed, from what and to what. It leaves out places, wording and examples, which other edits move.
 * The pointer is part of the entry.
 */
export function idOf(difference: Difference, { before }: Match): string {
  const { level, pointer = '', example: _example, effect: _effect, ...detail } = difference;
  const inside = (value: unknown, key: string): unknown => (Object(value) as JsonObject)[key];
  const was =
    'limit' in detail || 'pattern' in detail ? fromPointer(pointer).reduce(inside, before?.definition) : undefined;
  const rule = isJsonObject(was) ? was['keyword' in detail ? detail.keyword : 'pattern'] : undefined;
  const text = canonical([level, { ...detail, isDefined: undefined }, rule]);
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function entryOf({ kind, name, package: owner, pointer, id }: PlacedChange): JsonObject {
  return { tool: name ?? null, ...(owner !== undefined && { package: owner }), pointer: pointer ?? null, kind, id };
}

/** `accepted` is a tool's name, alone or with the path of a field, which covers the fields inside it. */
function isNamedBy(accepted: string, { level, name, path = [] }: PlacedChange): boolean {
  if (level === 'safe' || name === undefined) return false;
  return accepted === name || path.some((_, index) => accepted === pathText([name, ...path.slice(0, index + 1)]));
}

export function markAccepted(
  changes: PlacedChange[],
  setting: Setting,
  { accept = [], updateBaseline }: AcceptOptions,
): { changes: PlacedChange[]; notes: Note[] } {
  const spent = spentEntries(setting);
  const notes = updateBaseline ? [record(changes, setting, spent)] : [];
  const entries = readBaseline(setting.root).breaks.filter(entry => !spent.some(old => isDeepStrictEqual(old, entry)));
  const recorded = new Set(entries.map(({ again: _again, ...entry }) => canonical(entry)));
  const isAccepted = (change: PlacedChange): boolean =>
    accept.some(name => isNamedBy(name, change)) ||
    (change.level !== 'safe' && recorded.has(canonical(entryOf(change))));
  const idle = accept.filter(name => !changes.some(change => isNamedBy(name, change)));
  return {
    changes: changes.map(change => (isAccepted(change) ? { ...change, isAccepted: true } : change)),
    notes: [...notes, ...idle.map((name): Note => ({ code: 'accepts-nothing', name }))],
  };
}

/** An entry that the base has too was made for a change which the base already holds. */
function spentEntries({ baseFolder }: Setting): JsonObject[] {
  try {
    return baseFolder === undefined ? [] : readBaseline(baseFolder).breaks;
  } catch {
    // The head may be what mends the file.
    return [];
  }
}

/** `again` tells an entry from a spent one for the very same change. */
function record(changes: PlacedChange[], { root, failing }: Setting, spent: JsonObject[]): Note {
  const unspent = (entry: JsonObject, again = 0): JsonObject => {
    const numbered = again > 0 ? { ...entry, again } : entry;
    return spent.some(old => isDeepStrictEqual(old, numbered)) ? unspent(entry, again + 1) : numbered;
  };
  const entries = changes
    .filter(({ level }) => level === 'breaking' || failing.includes(level))
    .map(change => unspent(entryOf(change)));
  writeFiles(root, baselineChanges(root, 'breaks', entries));
  return { code: 'baseline-written', file: BASELINE_FILE, count: entries.length };
}
