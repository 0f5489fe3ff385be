// Shows that every value which passes a narrow schema passes a wide one, or lists the gaps where it could not.
//
// The narrow schema is split into cases without unions. Each case is held against each keyword of the wide schema,
// mostly by showing that the values which break the keyword leave nothing of the case: `{ maximum: 100 }` against
// `{ maximum: 50 }` leaves the numbers above 50, which are a gap, and from which 51 becomes the example.
//
// To be sound, doubt always counts against the proof. A case may hold too many values, never too few, and a keyword of
// the wide schema that is not understood is a gap. A cycle may assume the inclusion that is being shown, because it
// asks again only about a smaller part of the value.
import { arrayGaps } from './array-gaps.js';
import { declaredNames, haveOtherTags, rangeOf, valueCase, wholeStepOf, withValue } from './cases.js';
import { isDisjoint, isEmpty, liveCases, narrowed } from './emptiness.js';
import { type Comparison, distinct, type Gap, gapIn, type Leniency, merged } from './gap.js';
import { objectGaps } from './object-gaps.js';
import type { Schema } from './parse.js';
import { isSame } from './same.js';
import { scalarGaps } from './scalar-gaps.js';
import { type Case, keyOf, newSearch, type Search } from './search.js';

/** A range of at most so many numbers is tried number by number. */
const SMALL_RANGE = 64;

export function startSearch(steps: number): Search {
  return newSearch(steps, (search, one, schema) => caseGaps(compare(search), one, schema).length === 0);
}

export function findGaps(search: Search, narrow: Schema, wide: Schema, leniency?: Leniency): Gap[] {
  return compare(search, leniency).gapsInside([narrow], wide);
}

function compare(search: Search, leniency?: Leniency): Comparison {
  const comparison: Comparison = {
    search,
    leniency,
    gapsInside(narrow, wide) {
      if (narrow.some(schema => isSame(search, schema, wide))) return [];
      return search.recall<Gap[]>(`${leniency ? 'lenient' : 'strict'} ${keyOf(narrow)} ${wide.id}`, [], () => {
        const gaps = liveCases(search, narrow).flatMap(one => {
          const found = caseGaps(comparison, one, wide);
          return found.length > 0 && isCoveredOneByOne(search, one, wide) ? [] : found;
        });
        search.spend(gaps.length);
        return gaps.length < 2 ? gaps : distinct(merged(gaps));
      });
    },
  };
  return comparison;
}

function isCoveredOneByOne(search: Search, one: Case, wide: Schema): boolean {
  if (one.type !== 'number' || one.only) return false;
  const { low, high } = rangeOf(one);
  const step = wholeStepOf(one);
  const count = low === high ? 1 : step && Number.isSafeInteger(low) ? (high - low) / step + 1 : Infinity;
  if (count > SMALL_RANGE) return false;
  const numbers = Array.from({ length: count }, (_, index) => withValue(one, low + index * (step ?? 0)));
  return numbers.every(number => isEmpty(search, number) || search.isCovered(number, wide));
}

function caseGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  const { search } = comparison;
  search.spend();
  if (one.parts.some(part => isSame(search, part, wide))) return [];
  if (wide.types.length === 0) return gapIn([one], wide, { kind: 'field-forbidden' });
  if (!wide.types.includes(one.type)) return typeGap(one, wide);
  const { allOf, anyOf, oneOf, not, unevaluated } = wide;
  const isContainer = one.type === 'object' || one.type === 'array';
  return [
    ...scalarGaps(comparison, one, wide),
    ...(one.type === 'object' ? [...objectGaps(comparison, one, wide), ...dependentGaps(comparison, one, wide)] : []),
    ...(one.type === 'array' ? arrayGaps(comparison, one, wide) : []),
    ...allOf.flatMap(part => caseGaps(comparison, one, part)),
    ...(anyOf ? unionGaps(comparison, one, wide, anyOf) : []),
    ...(oneOf ? exclusiveUnionGaps(comparison, one, wide, oneOf) : []),
    ...(not ? negationGaps(search, one, wide, not) : []),
    ...conditionGaps(comparison, one, wide),
    ...(isContainer && unevaluated.length > 0
      ? gapIn([one], wide, { kind: 'constraint-changed', keyword: 'unevaluated' })
      : []),
  ];
}

function typeGap(one: Case, wide: Schema): Gap[] {
  return gapIn([one], wide, { kind: 'type-changed', listed: [one.type] });
}

/** One branch must take the whole case. Failing that, the gaps are those of the branch that is most like it. */
function unionGaps(comparison: Comparison, one: Case, wide: Schema, branches: Schema[]): Gap[] {
  const { search } = comparison;
  const attempts: { gaps: Gap[]; likeness: number }[] = [];
  const fitting = branches.filter(branch => withTargets(branch).every(({ types }) => types.includes(one.type)));
  if (fitting.length === 0) return typeGap(one, wide);
  const names = declaredNames(one);
  for (const branch of fitting) {
    const parts = withTargets(branch);
    if (haveOtherTags(one, parts)) continue;
    const gaps = caseGaps(comparison, one, branch);
    if (gaps.length === 0) return [];
    attempts.push({ gaps, likeness: names.filter(name => parts.some(part => part.properties.has(name))).length });
  }
  const [best] = attempts.sort((a, b) => b.likeness - a.likeness || a.gaps.length - b.gaps.length);
  if (!best) return gapIn([one], wide, { kind: 'branch-changed', listed: tagsOf(one) });
  if (attempts.length === 1) return best.gaps;
  const isRefused = (value: unknown): boolean => !branches.some(branch => search.isCovered(valueCase(value), branch));
  const choices = attempts.map(({ gaps }) => gaps.map(missingField));
  const gaps = choices.flat().includes(undefined) ? best.gaps : requiredOfSome(best.gaps, choices as string[][], wide);
  return gaps.map(gap => ({
    ...gap,
    isCertain: false,
    candidates: sampler => gap.candidates(sampler).filter(isRefused),
  }));
}

function missingField({ shortfall, path: [name, ...deeper] }: Gap): string | undefined {
  return shortfall.kind === 'required-changed' && typeof name === 'string' && deeper.length === 0 ? name : undefined;
}

/** What every branch requires is simply required. Of the rest, one branch's fields are enough. */
function requiredOfSome(best: Gap[], choices: string[][], wide: Schema): Gap[] {
  const isCommon = (name: string): boolean => choices.every(names => names.includes(name));
  const rest = choices.map(names => names.filter(name => !isCommon(name)));
  const [common, other] = [true, false].map(wanted => best.filter(gap => isCommon(missingField(gap)!) === wanted));
  if (rest.some(names => names.length === 0)) return common!;
  const pointers = { ...other![0]!.pointers, wide: wide.pointer };
  return [...common!, { ...other![0]!, shortfall: { kind: 'required-changed', choices: rest }, path: [], pointers }];
}

function withTargets(branch: Schema): Schema[] {
  return [branch, ...branch.allOf];
}

function tagsOf({ parts }: Case): string[] {
  return parts
    .flatMap(part => [...part.properties])
    .flatMap(([name, { values }]) => (values?.size === 1 ? [`{${JSON.stringify(name)}:${[...values.keys()][0]}}`] : []))
    .slice(0, 1);
}

function exclusiveUnionGaps(comparison: Comparison, one: Case, wide: Schema, branches: Schema[]): Gap[] {
  const { search } = comparison;
  const gaps = unionGaps(comparison, one, wide, branches);
  if (gaps.length > 0) return gaps;
  const touched = branches.filter(branch => !isApart(search, one, branch));
  if (touched.length < 2) return [];
  const doubles = touched.flatMap((branch, index) =>
    touched.slice(0, index).flatMap(earlier => liveCases(search, [earlier, branch], one)),
  );
  return gapIn(doubles, wide, { kind: 'constraint-changed', keyword: 'oneOf' });
}

function isApart(search: Search, one: Case, other: Schema): boolean {
  return isDisjoint(search, one, other) || one.excluded.some(excluded => isSame(search, excluded, other));
}

function negationGaps(search: Search, one: Case, wide: Schema, not: Schema): Gap[] {
  const overlap = isApart(search, one, not) ? [] : liveCases(search, [not], one);
  return gapIn(overlap, wide, { kind: 'constraint-changed', keyword: 'not' });
}

function conditionGaps(comparison: Comparison, one: Case, { condition }: Schema): Gap[] {
  if (!condition) return [];
  const { search } = comparison;
  const { test, met, unmet } = condition;
  const passing = met && !isApart(search, one, test) ? liveCases(search, [test], one) : [];
  const failing = unmet && !search.isCovered(one, test) ? [{ ...one, excluded: [...one.excluded, test] }] : [];
  return [
    ...passing.flatMap(part => caseGaps(comparison, part, met!)),
    ...failing.flatMap(part => caseGaps(comparison, part, unmet!)),
  ];
}

function dependentGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  return [...wide.dependents].flatMap(([name, need]) =>
    narrowed(comparison.search, one, { required: [name] }).flatMap(having => caseGaps(comparison, having, need)),
  );
}
