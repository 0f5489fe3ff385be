// Pairs the packages of the two sides, compares each pair, and gives each change its place.
import { isZodPattern } from '../../compiler/portable.js';
import type { Change, Contract, Listing, Side, Subject } from '../../contract/changes.js';
import { compareContracts } from '../../contract/diff.js';
import type { Note, PlacedChange } from '../../contract/report.js';
import type { ListedTool } from '../../model/catalog.js';
import type { Offer, Snapshot } from './snapshot.js';

export function compareSnapshots(base: Snapshot, head: Snapshot): { changes: PlacedChange[]; notes: Note[] } {
  const pairs = pairOffers(base.offers, head.offers);
  const changes = pairs.flatMap(([old, now]) => {
    const owner = pairs.length > 1 ? (now.packageName ?? old.packageName ?? (now.folder || old.folder)) : undefined;
    return compareOffers(old, now).map(change => ({ ...change, package: owner }));
  });
  const unknownKeys = new Map([...base.offers, ...head.offers].flatMap(offer => [...offer.unknownKeys]));
  const keys = [...new Set([...unknownKeys.values()].flat())];
  const notes: Note[] = keys.length > 0 ? [{ code: 'not-compared', keys, tools: unknownKeys.size }] : [];
  return { changes, notes: [...base.notes, ...head.notes, ...notes] };
}

/** By folder, or by name for a package that moved. A single list is held against all of the other side. */
function pairOffers(old: Offer[], now: Offer[]): [Offer, Offer][] {
  const isSaved = (offers: Offer[]): boolean => offers.length === 1 && offers[0]!.folder === '';
  if ((old.length === 1 && now.length === 1) || isSaved(old) || isSaved(now)) return [[joined(old), joined(now)]];
  const left = new Set(now);
  const pairs = old.map((offer): [Offer, Offer] => {
    const isMoved = (other: Offer): boolean => !!offer.packageName && other.packageName === offer.packageName;
    const twin = [...left].find(isMoved) ?? [...left].find(({ folder }) => folder === offer.folder);
    if (twin) left.delete(twin);
    return [offer, twin ?? joined([])];
  });
  return [...pairs, ...[...left].map((offer): [Offer, Offer] => [joined([]), offer])];
}

function joined(offers: Offer[]): Offer {
  if (offers.length === 1) return offers[0]!;
  const join = <Item>(listings: (Listing<Item> | undefined)[]): Listing<Item> => ({
    items: listings.flatMap(listing => listing?.items ?? []),
    unknown: listings.flatMap(listing => listing?.unknown ?? []),
  });
  return {
    folder: '',
    tools: join(offers.map(({ tools }) => tools)),
    prompts: join(offers.map(({ prompts }) => prompts)),
    blindSpots: offers.flatMap(({ blindSpots }) => blindSpots),
    unknownKeys: new Map(offers.flatMap(({ unknownKeys }) => [...unknownKeys])),
    mayHide: name => offers.some(offer => offer.mayHide(name)),
    locate: (change, name) => offers.map(offer => offer.locate(change, name)).find(Boolean),
  };
}

function compareOffers(base: Offer, head: Offer): PlacedChange[] {
  const changes = compareContracts(contractOf(base, head), contractOf(head, base), { isZodPattern });
  const placed = (change: Change): PlacedChange => {
    const isRenamed = change.kind === 'tool-renamed' || change.kind === 'prompt-renamed';
    const isGone = change.kind === 'tool-removed' || change.kind === 'prompt-removed';
    const inHead = isGone ? undefined : head.locate(change, isRenamed ? change.to : change.name!);
    return { ...change, place: inHead ?? base.locate(change, change.name!) };
  };
  return [...changes.map(placed), ...unnamedChanges(base, head)];
}

/** One side's contract, without what either side could not evaluate, and with the names that its blind spots may hold. */
function contractOf(own: Offer, other: Offer): Contract {
  const comparable = (tool: ListedTool): ListedTool => {
    const keys = [own, other].flatMap(({ unknownKeys }) => unknownKeys.get(tool.name) ?? []);
    return { ...tool, ...Object.fromEntries(keys.map(key => [key, undefined])) };
  };
  function widened<Item extends { name: string }>(
    subject: Subject,
    mine: Listing<Item>,
    theirs?: Listing<Item>,
  ): Listing<Item> {
    const [blind, otherBlind] = [own, other].map(
      offer => offer.blindSpots.filter(spot => spot.subject === subject).length,
    );
    if (!blind || !theirs) return mine;
    const names = new Set(mine.items.map(({ name }) => name));
    // A blind spot that both sides have does not explain a name that has vanished from the sources.
    const hidden = [...theirs.items.map(({ name }) => name), ...theirs.unknown].filter(
      name => !names.has(name) && (blind > otherBlind! || own.mayHide(name)),
    );
    return { ...mine, unknown: [...mine.unknown, ...hidden] };
  }
  return {
    tools: widened('tool', { ...own.tools, items: own.tools.items.map(comparable) }, other.tools),
    prompts: own.prompts && widened('prompt', own.prompts, other.prompts),
  };
}

/** A registration whose name is unknown is told once, although both sides may have it. */
function unnamedChanges(base: Offer, head: Offer): PlacedChange[] {
  const left = base.blindSpots.filter(({ place }) => place);
  const unknown = ({ subject, place }: Offer['blindSpots'][number], sides: Side[]): PlacedChange => ({
    kind: `${subject}-unknown`,
    level: 'risky',
    sides,
    subject,
    place,
  });
  const inHead = head.blindSpots.flatMap(spot => {
    if (!spot.place) return [];
    const twin = left.findIndex(({ subject, place }) => subject === spot.subject && place!.file === spot.place!.file);
    return unknown(spot, twin !== -1 && left.splice(twin, 1) ? ['base', 'head'] : ['head']);
  });
  return [...inHead, ...left.map(spot => unknown(spot, ['base']))];
}
