import { itemSchemas, prefixLength, sizeOf } from './cases.js';
import { narrowed } from './emptiness.js';
import { type Comparison, type Gap, gapIn, lifted } from './gap.js';
import { canonical, type Schema } from './parse.js';
import { type Sampler, take } from './samples.js';
import { isSame } from './same.js';
import type { Case } from './search.js';

export function arrayGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  return [
    ...itemGaps(comparison, one, wide),
    ...(wide.uniqueItems ? uniquenessGaps(comparison, one, wide) : []),
    ...(wide.contains ? containsGaps(comparison, one, wide, wide.contains) : []),
  ];
}

/** Each index of a prefix, and one that stands for all later ones. */
function indexesOf(parts: Schema[]): number[] {
  return Array.from({ length: prefixLength(parts) + 1 }, (_, index) => index);
}

function itemGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  const indexes = indexesOf([...one.parts, wide]);
  return indexes.flatMap(index => {
    const narrow = itemSchemas(one.parts, index);
    const gaps = itemSchemas([wide], index).flatMap(schema => comparison.gapsInside(narrow, schema));
    if (gaps.length === 0 || narrowed(comparison.search, one, { minItems: index + 1 }).length === 0) return [];
    const step = index === indexes.at(-1) ? ({ any: 'item' } as const) : index;
    return lifted(gaps, one, wide, step, (sampler, item) => sampler.array(one, new Map([[index, item]])));
  });
}

function uniquenessGaps({ search }: Comparison, one: Case, wide: Schema): Gap[] {
  const items = one.only?.value as unknown[] | undefined;
  if (items ? new Set(items.map(canonical)).size === items.length : one.parts.some(part => part.uniqueItems)) return [];
  const last = prefixLength(one.parts);
  const candidates = (sampler: Sampler): unknown[] =>
    [...new Set([0, last])].flatMap(index =>
      take(sampler.passing(itemSchemas(one.parts, index)), 1)
        .map(item => items ?? sampler.array(one, new Map([index, index + 1].map(at => [at, item]))))
        .filter(Boolean),
    );
  const shortfall = { kind: 'constraint-changed', keyword: 'uniqueItems' } as const;
  return gapIn(narrowed(search, one, { minItems: 2 }), wide, shortfall).map(gap => ({ ...gap, candidates }));
}

function containsGaps(comparison: Comparison, one: Case, wide: Schema, contains: Schema): Gap[] {
  const { search } = comparison;
  const { minContains = 1, maxContains = Infinity } = wide.limits;
  const counts = (schemas: Schema[]): boolean => comparison.gapsInside(schemas, contains).length === 0;
  const [least] = sizeOf(one, 'Items');
  const indexes = indexesOf(one.parts);
  const certain = indexes
    .filter(index => index < least && counts(itemSchemas(one.parts, index)))
    .reduce((sum, index) => sum + (index === indexes.at(-1) ? least - index : 1), 0);
  const hasEnough =
    certain >= minContains ||
    one.parts.some(part => part.contains && (part.limits.minContains ?? 1) >= minContains && counts([part.contains]));
  const isBounded =
    maxContains === Infinity ||
    one.parts.some(
      part =>
        part.contains &&
        (part.limits.maxContains ?? Infinity) <= maxContains &&
        isSame(search, part.contains, contains),
    );
  const shortfall = { kind: 'constraint-changed', keyword: 'contains' } as const;
  const tooLong = isBounded ? [] : narrowed(search, one, { minItems: maxContains + 1 });
  return gapIn([...(hasEnough ? [] : [one]), ...tooLong], wide, shortfall);
}
