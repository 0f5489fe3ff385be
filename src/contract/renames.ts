// Pairs names that went with names that came. This only shapes the message: a rename breaks as a removal does.
import { distance } from 'fastest-levenshtein';

export interface Named {
  name: string;
  description?: unknown;
  /** Equal for two that are alike in all but name and wording. Absent if that would say too little. */
  shape?: string;
}

/** With more pairs than this, only equal descriptions are looked for. */
const MAX_PAIRS = 40_000;

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
const splitWords = (name: string): string[] => wordsOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));

/** From 0 to 1. */
function likenessOfNames(a: string, b: string): number {
  const [first, second] = [splitWords(a), splitWords(b)];
  const [short, long] = first.length <= second.length ? [first, second] : [second, first];
  const isContained = short.length > 0 && short.every(word => long.some(other => other.startsWith(word)));
  const [x, y] = [first.join(''), second.join('')];
  return Math.max(isContained ? 0.8 : 0, 1 - distance(x, y) / Math.max(x.length, y.length, 1));
}

/** 1 or more where it looks like a rename. */
function likeness(a: Named, b: Named, isOnlyPair: boolean): number {
  const hasSameShape = a.shape !== undefined && a.shape === b.shape;
  const hasSameText = !!a.description && a.description === b.description;
  return likenessOfNames(a.name, b.name) * 1.25 + Number(hasSameText) + (hasSameShape ? (isOnlyPair ? 0.8 : 0.4) : 0);
}

/** The new name for each old one that has one. */
export function pairRenames(gone: Named[], come: Named[]): Map<string, string> {
  const byDescription = new Map(come.map(item => [item.description, [item]]));
  const count = gone.length * come.length;
  const pairs = gone.flatMap(from => {
    const others = count <= MAX_PAIRS ? come : (byDescription.get(from.description) ?? []);
    return others.map(to => ({ from: from.name, to: to.name, score: likeness(from, to, count === 1) }));
  });
  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of pairs.filter(({ score }) => score >= 1).sort((a, b) => b.score - a.score)) {
    if (renames.has(from) || taken.has(to)) continue;
    renames.set(from, to);
    taken.add(to);
  }
  return renames;
}
