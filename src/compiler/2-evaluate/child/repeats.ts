// Many callers and variants lead to the very same tool. Telling that is cheap, and converting and checking it is not.
import { fingerprint, isStandardSchema } from '../../../runtime/build-time.js';

const results = new Map<string, string>();
const INCOMPARABLE = new Error('incomparable');

function keyOf(inputs: unknown[]): string | undefined {
  const describe = (_: string, value: unknown): unknown => {
    if (value === undefined) return '\0undefined';
    if (!isStandardSchema(value)) {
      const isData =
        typeof value !== 'function' &&
        (Object(value) !== value || Array.isArray(value) || value?.constructor === Object);
      if (isData) return value;
      throw INCOMPARABLE;
    }
    const print = fingerprint(value);
    if (!print) throw INCOMPARABLE;
    return print.text;
  };
  try {
    return JSON.stringify(inputs, describe);
  } catch {
    return undefined;
  }
}

/** What `record` gave before for equal inputs, as a copy that the caller may edit. */
export function onceFor<Result>(inputs: unknown[], record: () => Result): Result {
  const key = keyOf(inputs);
  const known = key === undefined ? undefined : results.get(key);
  if (known !== undefined) return JSON.parse(known) as Result;
  const result = record();
  if (key !== undefined && result !== undefined) results.set(key, JSON.stringify(result));
  return result;
}

/** Before each job, since a child that stays warm would otherwise keep the results of every edit. */
export function forgetRepeats(): void {
  results.clear();
}
