// Compares what two versions of a server offer, and judges each change by what it does to a client of the older one.
import type { ListedTool } from '../model/catalog.js';
import { isJsonObject, type JsonObject } from '../model/json.js';
import { type Change, type Contract, type Difference, type Listing, type Side, type Subject } from './changes.js';
import { argumentsSchema, comparePrompts, compareTools } from './compare-entries.js';
import type { CompareOptions } from './compare-schemas.js';
import { type Named, pairRenames } from './renames.js';
import { canonical } from './schema/parse.js';

interface Entry {
  name: string;
  description?: string;
}

interface Comparer<Item> {
  subject: Subject;
  compare(before: Item, after: Item): Difference[];
  inputOf(item: Item): JsonObject;
}

export function compareContracts(base: Contract, head: Contract, options: CompareOptions): Change[] {
  const tools = compareListings<ListedTool>(base.tools, head.tools, {
    subject: 'tool',
    compare: (before, after) => compareTools(before, after, options),
    inputOf: tool => tool.inputSchema,
  });
  if (!base.prompts || !head.prompts) return tools;
  const prompts = compareListings(base.prompts, head.prompts, {
    subject: 'prompt',
    compare: (before, after) => comparePrompts(before, after, options),
    inputOf: argumentsSchema,
  });
  return [...tools, ...prompts];
}

function byName<Item extends Entry>({ items }: Listing<Item>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(item.name)?.push(item)) groups.set(item.name, [item]);
  return groups;
}

function compareListings<Item extends Entry>(
  base: Listing<Item>,
  head: Listing<Item>,
  comparer: Comparer<Item>,
): Change[] {
  const { subject } = comparer;
  const [old, now] = [byName(base), byName(head)];
  const unknown = { base: new Set(base.unknown), head: new Set(head.unknown) };
  const wasThere = (name: string): boolean => old.has(name) || unknown.base.has(name);
  const isThere = (name: string): boolean => now.has(name) || unknown.head.has(name);
  const names = [...new Set([...old.keys(), ...base.unknown, ...now.keys(), ...head.unknown])];
  const describe = (name: string): Named => {
    const item = (old.get(name) ?? now.get(name))?.[0];
    const { properties } = item ? comparer.inputOf(item) : {};
    const hasFields = isJsonObject(properties) && Object.keys(properties).length > 0;
    return { name, description: item?.description, shape: hasFields ? JSON.stringify(properties) : undefined };
  };
  const renames = pairRenames(
    names.filter(name => !isThere(name)).map(describe),
    names.filter(name => !wasThere(name)).map(describe),
  );
  const newNames = new Set(renames.values());

  function differencesOf(name: string): Difference[] {
    const to = renames.get(name);
    if (to !== undefined) return [{ kind: `${subject}-renamed`, level: 'breaking', to }];
    if (!isThere(name)) return [{ kind: `${subject}-removed`, level: 'breaking' }];
    if (!wasThere(name)) return newNames.has(name) ? [] : [{ kind: `${subject}-added`, level: 'safe' }];
    const sides = (['base', 'head'] satisfies Side[]).filter(side => unknown[side].has(name));
    const known = old.has(name) && now.has(name) ? compareVariants(old.get(name)!, now.get(name)!, comparer) : [];
    return sides.length > 0 ? [{ kind: `${subject}-unknown`, level: 'risky', sides }, ...known] : known;
  }

  return names.flatMap(name => differencesOf(name).map(difference => ({ ...difference, subject, name })));
}

/** Which configuration a definition belongs to is not known, so each is held against the one that is most like it. */
function compareVariants<Item>(old: Item[], now: Item[], comparer: Comparer<Item>): Difference[] {
  if (old.length === 1 && now.length === 1) return comparer.compare(old[0]!, now[0]!);
  const without = (own: Item[], others: Item[]): Item[] => {
    const texts = new Set(others.map(canonical));
    return own.filter(item => !texts.has(canonical(item)));
  };
  const [gone, come] = [without(old, now), without(now, old)];
  const pairs = gone.map((before): [Item, Item] => [before, nearest(before, come.length > 0 ? come : now)]);
  for (const after of come)
    if (!pairs.some(pair => pair[1] === after)) pairs.push([nearest(after, gone.length > 0 ? gone : old), after]);
  const differences = pairs.flatMap(pair => comparer.compare(...pair));
  if (gone.length !== come.length) differences.push({ kind: 'variants-changed', level: 'risky' });
  // The definitions mostly share their edits, though not their examples.
  const keyOf = (one: Difference): string => JSON.stringify({ ...one, example: undefined });
  return [...new Map(differences.map(one => [keyOf(one), one])).values()];
}

/** The one whose JSON differs in the fewest members. */
function nearest<Item>(item: Item, others: Item[]): Item {
  const membersOf = (value: Item): Set<string> => new Set(canonical(value).split(/[,{}]/));
  const own = membersOf(item);
  const distances = others.map(membersOf).map(members => 2 * new Set([...own, ...members]).size - members.size);
  return others[distances.indexOf(Math.min(...distances))]!;
}
