// Which results of an earlier evaluation still hold after an edit, and where they now are.
import { isJsonObject } from '../../model/json.js';
import type { Location } from '../../model/location.js';
import type { Place, SliceGraph, SliceNode } from './slice-graph.js';

/** From each old place to the new one. Null where code that shared a place no longer does. */
type Moves = Map<string, Place | null>;

/** The user's own data, whatever its keys are called. */
const USERS_DATA = new Set(['listing', 'offered', 'form']);

/** `results` are by the position of a site in `before`, and what is returned by its position in `after`. */
export function carryOver<Result>(
  before: SliceGraph,
  results: ReadonlyMap<number, Result>,
  after: SliceGraph,
): Map<number, Result> {
  const twinOf = (node: SliceNode): SliceNode | undefined => before.byName.get(node.name);
  const changed = after.reaching(
    node => node.isOpaque || !twinOf(node)?.links.every(({ name }, index) => name === node.links[index]!.name),
  );
  const moves: Moves = new Map();
  const moved = after.reaching(node => !changed.has(node) && noteMoves(twinOf(node)!.places, node.places, moves));

  const positions = new Map(before.sites.map((node, site) => [node, site]));
  const kept = after.sites.flatMap((node, now) =>
    changed.has(node) ? [] : [{ node, now, was: positions.get(twinOf(node)!)! }],
  );
  const ids = new Map(kept.map(({ now, was }) => [before.infos[was]!.id, after.infos[now]!.id]));
  const carried = new Map<number, Result>();
  for (const { node, now, was } of kept) {
    const result = results.get(was);
    const placed = moved.has(node) ? relocated(result, moves, ids) : result;
    if (placed !== undefined) carried.set(now, placed);
  }
  return carried;
}

const lineOf = ({ file, line }: Location): string => `${file}:${line}`;
const keyOf = (place: Place): string => (typeof place === 'string' ? place : `${lineOf(place)}:${place.column}`);

/** Returns whether any of the places has moved. */
function noteMoves(old: Place[], now: Place[], moves: Moves): boolean {
  const note = (from: Place, to: Place): void => {
    const known = moves.get(keyOf(from));
    moves.set(keyOf(from), known === undefined || (known && keyOf(known) === keyOf(to)) ? to : null);
  };
  old.forEach((from, index) => {
    const to = now[index]!;
    note(from, to);
    if (typeof from !== 'string') note(lineOf(from), lineOf(to as Location));
  });
  return old.some((from, index) => keyOf(from) !== keyOf(now[index]!));
}

/** Undefined if some place in it has no single new one. */
function relocated<Result>(result: Result, moves: Moves, ids: Map<string, string>): Result | undefined {
  let isLost = false;
  const orLost = (found: unknown): unknown => found ?? (isLost = true);
  const visit = (value: unknown, key: string): unknown => {
    if (key === 'site' && typeof value === 'string') return orLost(ids.get(value));
    if (key === 'at' && typeof value === 'string') return orLost(moves.get(value));
    if (Array.isArray(value)) return value.map(item => visit(item, key));
    if (!isJsonObject(value) || USERS_DATA.has(key)) return value;
    if (key === 'location') return orLost(moves.get(keyOf(value as unknown as Location)));
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, visit(child, name)]));
  };
  const placed = visit(result, '') as Result;
  return isLost ? undefined : placed;
}
