// Orders changes for a reviewer: by tool, the worst first, and an edit that reaches many tools once.
import { LEVELS, pathText } from '../../contract/changes.js';
import type { PlacedChange } from '../../contract/report.js';
import { listText, PLAIN_QUOTING, type Quoting } from './quoting.js';
import { clausesOf, ownerOf } from './wording.js';

export interface Group {
  /** One change of each tool that it is about. */
  owners: PlacedChange[];
  /** Where there are several owners, these are the first one's. */
  changes: PlacedChange[];
}

/** So many tools with the same change are told together, and so are two that share the code. */
const SHARED_FROM = 3;

function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** What still fails comes before what is accepted. */
export function rankOf({ level, isAccepted }: PlacedChange): number {
  return level === 'safe' ? 4 : LEVELS.indexOf(level) + (isAccepted ? 2 : 0);
}

/** A fault in a converter or a wrapper takes the descriptions of all fields at once. */
function withLostDescriptionsJoined(changes: PlacedChange[]): PlacedChange[] {
  const joined = groupBy(
    [...changes.entries()],
    ([index, { kind, path, subject, name, package: owner, isAccepted, role }]) =>
      kind === 'description-removed' && path?.length ? [subject, name, owner, isAccepted, role] : [index],
  );
  return joined.map(entries => {
    const [[, first]] = entries as [[number, PlacedChange]];
    const fields = entries.map(([, { path = [] }]) => pathText(path));
    return entries.length > 1 ? { ...first, kind: 'description-removed', path: [], fields } : first;
  });
}

/** Each list holds the same change of one or more tools. */
export function sameEdits(changes: PlacedChange[]): PlacedChange[][] {
  const edits = groupBy(withLostDescriptionsJoined(changes), change => {
    const { part, what } = clausesOf(change, PLAIN_QUOTING);
    return [change.subject, change.package, rankOf(change), change.name === undefined, part, what];
  });
  const isShared = (edit: PlacedChange[]): boolean =>
    edit.length >= SHARED_FROM ||
    (!!edit[0]!.place && groupBy(edit, ({ place }) => [place?.file, place?.line]).length === 1);
  return edits.flatMap(edit => (isShared(edit) ? [edit] : edit.map(change => [change])));
}

export function groupsOf(changes: PlacedChange[]): Group[] {
  const edits = sameEdits(changes.toSorted((a, b) => rankOf(a) - rankOf(b)));
  const ownersOf = (edit: PlacedChange[]): unknown[] =>
    edit.map(({ subject, name, package: owner }) => [subject, name, owner]);
  return groupBy(edits, ownersOf).map(own => ({ owners: own[0]!, changes: own.map(edit => edit[0]!) }));
}

export function titleOf(owners: PlacedChange[], quoting: Quoting, mostNamed = Infinity): string {
  const [first] = owners as [PlacedChange];
  if (owners.length === 1) return ownerOf(first, quoting);
  const names = owners.flatMap(({ name }) => (name === undefined ? [] : quoting.name(name)));
  const where = first.package === undefined ? '' : ` in ${quoting.name(first.package)}`;
  const named = names.length > 0 ? ` (${listText(names, 'conjunction', mostNamed)})` : ' whose names are unknown';
  return `Each of ${owners.length} ${first.subject}s${where}${named}`;
}
