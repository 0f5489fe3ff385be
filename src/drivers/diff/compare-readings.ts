// Pairs the packages of the two sides, compares each pair, and gives each change its place.
import { isZodPattern } from '../../compiler/portable.js';
import type { Match, Side } from '../../contract/changes.js';
import { compareContracts } from '../../contract/diff.js';
import type { Note, PlacedChange } from '../../contract/report.js';
import { type Contract, type ContractItem, itemsOf, LISTS } from '../../model/contract.js';
import type { Gap } from '../../model/reasons.js';
import type { RunOptions } from '../../model/result.js';
import { manifestIn } from '../../project/manifests.js';
import { relativePath } from '../../project/paths.js';
import type { Part, Reading } from '../sources/index.js';
import { idOf } from './accepted.js';
import { curedRule } from './cures.js';
import { tryLive } from './live.js';
import { openPlaces } from './places.js';

type Sides<Value> = Record<Side, Value>;

/** The parts that are held against each other. `name` is set where there are several such pairs. */
type Pair = Sides<Part[]> & { name?: string };

export type PartOf = (item: ContractItem<unknown> | undefined) => Part | undefined;

const SIDES: Side[] = ['base', 'head'];

export async function compareReadings(
  readings: Sides<Reading>,
  onProgress: RunOptions['onProgress'],
): Promise<{ changes: PlacedChange[]; notes: Note[] }> {
  const parts = SIDES.flatMap(side => readings[side].parts);
  const owners = new Map(parts.flatMap(part => itemsOf(part.contract).map(item => [item, part] as const)));
  const partOf: PartOf = item => item && owners.get(item);
  const places = await openPlaces(readings, partOf);
  const matches = pairParts(readings).flatMap(pair => {
    const mayHide = (side: Side, name: string): boolean => pair[side].some(part => places.mayName(part, name));
    const found = compareContracts(joined(pair.base), joined(pair.head), { isZodPattern, mayHide });
    return found.map(match => ({ ...match, package: pair.name }));
  });
  const trialNotes = await tryLive(matches, partOf, onProgress);
  const changes = matches.flatMap(match =>
    match.differences.map((difference): PlacedChange => {
      const change = { ...difference, subject: match.subject, name: match.name, package: match.package };
      const more = change.level !== 'safe' && {
        id: idOf(difference, match),
        cures: curedRule(difference, match, partOf),
      };
      return { ...change, ...more, place: places.of(difference, match) };
    }),
  );
  return { changes: distinct(changes), notes: [...gapNotes(readings), ...unknownKeyNotes(matches), ...trialNotes] };
}

/** By folder, or by name for a package that moved. A single list or package is held against all of the other side. */
function pairParts({ base, head }: Sides<Reading>): Pair[] {
  const folderOf = (reading: Reading, part: Part): string => relativePath(reading.root, part.root);
  const nameOf = (part: Part | undefined): string | undefined => part?.code && (manifestIn(part.root).name as string);
  const isWhole = (reading: Reading): boolean =>
    reading.parts.length === 1 && folderOf(reading, reading.parts[0]!) === '';
  if (isWhole(base) || isWhole(head) || (base.parts.length === 1 && head.parts.length === 1)) {
    // A release is one package of its workspace.
    const name = isWhole(base) ? nameOf(base.parts[0]) : undefined;
    const twins = head.parts.filter(part => name !== undefined && nameOf(part) === name);
    return [{ base: base.parts, head: twins.length > 0 ? twins : head.parts }];
  }
  const left = new Set(head.parts);
  const pairs = base.parts.map((part): Pair => {
    const twin =
      [...left].find(other => nameOf(part) !== undefined && nameOf(other) === nameOf(part)) ??
      [...left].find(other => folderOf(head, other) === folderOf(base, part));
    if (twin) left.delete(twin);
    return { base: [part], head: twin ? [twin] : [], name: nameOf(twin) ?? nameOf(part) ?? folderOf(base, part) };
  });
  return [...pairs, ...[...left].map(part => ({ base: [], head: [part], name: nameOf(part) ?? folderOf(head, part) }))];
}

function joined(parts: Part[]): Contract {
  if (parts.length === 1) return parts[0]!.contract;
  const members = [...LISTS, 'instructions', 'gaps', 'unregistered'] as const;
  const lists = members.map(member => [member, parts.flatMap(({ contract }): unknown[] => contract[member] ?? [])]);
  return { source: 'code', ...Object.fromEntries(lists) } as Contract;
}

/** The forms of one tool mostly share their edits, though not their examples. */
function distinct(changes: PlacedChange[]): PlacedChange[] {
  const keyOf = (change: PlacedChange): unknown =>
    change.name === undefined
      ? change
      : JSON.stringify({ ...change, example: undefined, effect: undefined, place: undefined, id: undefined });
  return [...new Map(changes.map(change => [keyOf(change), change])).values()];
}

/** A gap that both sides have is told once, at its line in the head. */
function gapNotes({ base, head }: Sides<Reading>): Note[] {
  const [old, now] = [base, head].map(({ parts }) => parts.flatMap(({ contract }) => contract.gaps));
  const keyOf = (gap: Gap): string => `${gap.code} ${gap.at.replace(/:\d+$/, '')}`;
  const [oldKeys, newKeys] = [old!, now!].map(gaps => new Set(gaps.map(keyOf)));
  return [
    ...old!.filter(gap => !newKeys!.has(keyOf(gap))).map((gap): Note => ({ code: 'incomplete', side: 'base', gap })),
    ...now!.map((gap): Note => ({ code: 'incomplete', side: oldKeys!.has(keyOf(gap)) ? 'both' : 'head', gap })),
  ];
}

function unknownKeyNotes(matches: Match[]): Note[] {
  const keysOf = ({ before, after }: Match): string[] => [before, after].flatMap(item => item?.unknownKeys ?? []);
  const partial = matches.filter(match => !match.isWhole && keysOf(match).length > 0);
  const tools = new Set(partial.map(({ name }) => name)).size;
  return tools > 0 ? [{ code: 'not-compared', keys: [...new Set(partial.flatMap(keysOf))], tools }] : [];
}
