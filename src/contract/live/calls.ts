// Chooses the calls that are tried on both sides.
import { isJsonObject, type JsonObject } from '../../model/json.js';
import type { Verdict } from '../../model/trials.js';
import { type Difference, namesIn, type Side, startsWith } from '../changes.js';
import { canonical } from '../schema/parse.js';
import { type Sample, sampleValues } from '../values.js';
import { changedFields, type Fields, keyOf } from './fields.js';

/** A call, and what each side made of it. */
export type Outcome = Sample & Record<Side, Verdict>;

/** Whether it claims that the head refuses or loses something. */
export function isClaim(difference: Difference): boolean {
  return difference.role === 'input' && ('example' in difference || isRemoval(difference));
}

export function isRemoval({ kind }: Difference): boolean {
  return kind === 'field-removed' || kind === 'field-renamed';
}

/** The calls to try: only such as a holder of the old list could make. There are none where nothing can differ. */
export function callsToTry(listed: JsonObject, differences: Difference[], fields: Fields): Sample[] {
  const claims = differences.filter(isClaim);
  const defaults = differences.filter(({ kind }) => kind === 'default-changed');
  const changed = changedFields(fields);
  const places = [...changed, ...[...claims, ...defaults].map(({ path }) => namesIn(path))];
  // A new field may be needed although it is listed as optional.
  const hasNewFields =
    fields.head.length !== fields.base.length || differences.some(({ kind }) => kind === 'field-added');
  if (places.length === 0 && !hasNewFields) return [];
  const keys = new Set(places.map(keyOf));
  const all = [...fields.base, ...fields.head];
  // A refinement may refuse the smallest call. Then one of its field's other values is needed to make any call work.
  const judges = all.filter(({ path, traits }) => traits.some(({ runsCode }) => runsCode || keys.has(keyOf(path))));
  const isWanted = (names: string[]): boolean =>
    keys.has(keyOf(names)) || judges.some(({ path }) => startsWith(names, path));
  const examples = claims.flatMap(({ example: value, path = [] }) => (value === undefined ? [] : [{ value, path }]));
  const [smallest, ...others] = sampleValues(listed, { fields: all, isWanted });
  return [...(smallest ? [smallest] : []), ...examples, ...others].filter(({ value }) => isJsonObject(value));
}

/** Where the base refuses even the smallest call, the same calls with values that it took for the fields at fault. */
export function repairedCalls(outcomes: Outcome[]): Sample[] | undefined {
  const [first] = outcomes;
  const faultsOf = ({ base }: Outcome): unknown[] =>
    base.is === 'refused' ? base.issues.map(({ path }) => path[0]) : [];
  if (first?.base.is !== 'refused') return undefined;
  const smallest = first.value as JsonObject;
  const cures = [...new Set(faultsOf(first))].flatMap(name => {
    const cure = outcomes.find(
      one =>
        one.base.is !== 'unknown' &&
        !one.isStray &&
        (name === undefined ? one.base.is === 'accepted' : one.path[0] === name && !faultsOf(one).includes(name)),
    );
    const differs = ([key, value]: [string, unknown]): boolean => canonical(value) !== canonical(smallest[key]);
    return Object.entries((cure?.value ?? {}) as JsonObject).filter(differs);
  });
  if (cures.length === 0) return undefined;
  return outcomes.map(({ value, path, isStray }) => {
    const call = value as JsonObject;
    const needed = cures.filter(([name]) => name !== path[0] && canonical(call[name]) === canonical(smallest[name]));
    return { value: { ...call, ...Object.fromEntries(needed) }, path, isStray };
  });
}
