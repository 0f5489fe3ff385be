// Pairs names that went with names that came. A wrong guess misleads more than none, so it takes two signs that agree.
export interface Named {
  name: string;
  description?: unknown;
  /** Equal for two that are alike in all but name and wording. Absent if that would say too little. */
  shape?: string;
  /** Two that each have one, and not the same, are never paired: a type, or whether a tool only reads. */
  nature?: unknown;
  /** Where this is given it decides alone, as the name of a resource does for its URI. */
  identity?: unknown;
}

/** With more pairs than this, only equal descriptions are looked for. */
const MAX_PAIRS = 40_000;

function wordsOf(text: unknown): string[] {
  const spaced = typeof text === 'string' ? text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2') : '';
  return (spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map(word => word.replace(/(?<=..[^s])s$|(?<=^id)s$/, ''));
}

/** From 0 to 1: the share of all their words that both have. */
function overlap(a: string[], b: string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  return [...first].filter(word => second.has(word)).length / (new Set([...a, ...b]).size || 1);
}

/** Above 0 where it looks like a rename. */
function likeness(a: Named, b: Named): number {
  if (a.identity !== undefined || b.identity !== undefined) return Number(a.identity === b.identity);
  const [short, long] = [wordsOf(a.name), wordsOf(b.name)].sort((x, y) => x.length - y.length) as [string[], string[]];
  if (short.length > 0 && (short.join('') === long.join('') || overlap(short, long) === 1)) return 10;
  if (a.nature !== undefined && b.nature !== undefined && a.nature !== b.nature) return 0;
  const [texts, names] = [overlap(wordsOf(a.description), wordsOf(b.description)), overlap(short, long)];
  const hasSameShape = a.shape !== undefined && a.shape === b.shape;
  const isContained = short.length > 0 && short.every(word => long.includes(word));
  const isUndescribed = !a.description && !b.description;
  const isLikely =
    (texts === 1 && (hasSameShape || names > 0 || wordsOf(a.description).length > 3)) ||
    (isContained && (texts >= 0.6 || (hasSameShape && (isUndescribed || texts >= 0.4)))) ||
    (hasSameShape && names > 0 && texts >= 0.8);
  return isLikely ? texts + names + Number(hasSameShape) : 0;
}

/** The new name for each old one that has one. Where two are equally likely, neither is taken. */
export function pairRenames(gone: Named[], come: Named[]): Map<string, string> {
  const byDescription = new Map(come.map(item => [item.description, [item]]));
  const pairs = gone.flatMap(from => {
    const others = gone.length * come.length <= MAX_PAIRS ? come : (byDescription.get(from.description) ?? []);
    return others
      .map(to => ({ from: from.name, to: to.name, score: likeness(from, to) }))
      .filter(({ score }) => score > 0);
  });
  const scoresBy = (side: 'from' | 'to'): Map<string, number[]> => {
    const scores = new Map<string, number[]>();
    for (const pair of pairs) if (!scores.get(pair[side])?.push(pair.score)) scores.set(pair[side], [pair.score]);
    return scores;
  };
  const [ofOld, ofNew] = [scoresBy('from'), scoresBy('to')];
  const isBest = (score: number, all: number[]): boolean => all.filter(other => other >= score).length === 1;
  const chosen = pairs.filter(
    ({ from, to, score }) => isBest(score, ofOld.get(from)!) && isBest(score, ofNew.get(to)!),
  );
  return new Map(chosen.map(({ from, to }) => [from, to]));
}
