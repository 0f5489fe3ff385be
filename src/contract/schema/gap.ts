// A gap is a place where a value may pass the narrow schema and fail the wide one. With no gap, the wide one includes it.
import type { Overlooked, Shortfall, Step } from '../changes.js';
import type { Schema } from './parse.js';
import { type Sampler, take } from './samples.js';
import type { Case, Search } from './search.js';

export interface Gap {
  shortfall: Shortfall;
  /** From the value that was compared down to the place. */
  path: Step[];
  /** Where the place is written in each schema. */
  pointers: { narrow?: string; wide?: string };
  /** Set where it is a break even without an example, unless the narrow schema accepts nothing at all. */
  isCertain?: boolean;
  /** Values that probably show the gap. They are built only for the gaps that get reported. */
  candidates(sampler: Sampler): unknown[];
}

/** What is taken for granted, although a validator would not. */
export interface Leniency {
  /** Whether a pattern is the one that zod writes for a format. Its bounds on safe integers are overlooked too. */
  isZodPattern(format: unknown, pattern: unknown): boolean;
  /** Told of each such bound or pattern that makes a difference. */
  onOverlook?(what: Overlooked): void;
  /** Set for an input: its callers send no field that their schema does not name. */
  input?: { root: Schema };
}

export interface Comparison {
  search: Search;
  leniency?: Leniency;
  /** The gaps between the values that pass all of `narrow`, and `wide`. It is asked only about a value's parts. */
  gapsInside(narrow: Schema[], wide: Schema): Gap[];
}

const CANDIDATES = 4;

/** A gap that the values of `showing` may show, if `holds` for them. */
export function gapIn(showing: Case[], wide: Schema, shortfall: Shortfall, holds?: (value: unknown) => boolean): Gap[] {
  if (showing.length === 0) return [];
  const pointers = { narrow: showing[0]!.parts[0]?.pointer, wide: wide.pointer };
  const candidates = (sampler: Sampler): unknown[] =>
    showing.slice(0, CANDIDATES).flatMap(one => take(sampler.of(one), CANDIDATES, holds));
  return [{ shortfall, path: [], pointers, candidates }];
}

/** Whether its fields and items are independent of each other, so that a change of one leaves the others valid. */
export function isPlain({ parts, excluded }: Case): boolean {
  const ties = /^(min|max)(Properties|Contains)$|^(contains|uniqueItems|unevaluated|dependen|propertyNames|\$\w+Ref)/;
  return excluded.length === 0 && !parts.some(({ json }) => Object.keys(json).some(keyword => ties.test(keyword)));
}

/** Turns the gaps of a part into gaps of the whole. `wrap` builds a whole around a part. */
export function lifted(
  gaps: Gap[],
  one: Case,
  wide: Schema,
  step: Step,
  wrap: (sampler: Sampler, part: unknown) => unknown,
): Gap[] {
  return gaps.map(gap => ({
    shortfall: gap.shortfall,
    isCertain: gap.isCertain && isPlain(one),
    path: [step, ...gap.path],
    pointers: { narrow: gap.pointers.narrow ?? one.parts[0]?.pointer, wide: gap.pointers.wide ?? wide.pointer },
    candidates: sampler =>
      gap
        .candidates(sampler)
        .map(part => wrap(sampler, part))
        .filter(whole => whole !== undefined),
  }));
}

/** Joins the gaps of one kind at one place, such as those for each value that an enum lost. */
export function merged(gaps: Gap[]): Gap[] {
  const groups = new Map<string, Gap[]>();
  for (const gap of gaps) {
    const key = JSON.stringify([gap.path, { ...gap.shortfall, listed: undefined }]);
    if (!groups.get(key)?.push(gap)) groups.set(key, [gap]);
  }
  return Array.from(groups.values(), group => {
    const first = group[0]!;
    if (group.length === 1) return first;
    const listed = [...new Set(group.flatMap(({ shortfall }) => ('listed' in shortfall ? shortfall.listed : [])))];
    return {
      ...first,
      shortfall: 'listed' in first.shortfall ? { ...first.shortfall, listed } : first.shortfall,
      candidates: sampler => group.slice(0, CANDIDATES).flatMap(gap => gap.candidates(sampler)),
    };
  });
}

/** A definition that is used in many places has its gap told once, at the shortest path. */
export function distinct(gaps: Gap[]): Gap[] {
  const kept = new Map<string, Gap>();
  for (const gap of gaps) {
    const key = JSON.stringify([gap.pointers, gap.path.at(-1), gap.shortfall]);
    if (gap.path.length < (kept.get(key)?.path.length ?? Infinity)) kept.set(key, gap);
  }
  return [...kept.values()];
}
