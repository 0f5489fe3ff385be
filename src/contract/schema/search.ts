// What one comparison of two schemas remembers, and the limit on its work.
import { isDeepStrictEqual } from 'node:util';
import { Undecidable } from './attempt.js';
import type { JsonType, Schema } from './parse.js';

/** The values of one type that pass the own keywords of every part, and pass none of `excluded`. */
export interface Case {
  type: JsonType;
  parts: Schema[];
  excluded: Schema[];
  /** Set where the case is about this value alone. */
  only?: { value: unknown; text: string };
}

export interface Search {
  /** Throws `Undecidable` once the steps are used up. */
  spend(steps?: number): void;
  /** Runs `work` once for each key. While it runs, a cycle that asks for the same key gets `assumed`. */
  recall<Result>(key: string, assumed: Result, work: () => Result): Result;
  /** Whether every value of the case is known to pass the schema. */
  isCovered(one: Case, schema: Schema): boolean;
}

export function newSearch(steps: number, isCovered: (search: Search, one: Case, schema: Schema) => boolean): Search {
  const known = new Map<string, { result: unknown; wasRead: boolean }>();
  const keys: string[] = [];
  const search: Search = {
    spend(cost = 1) {
      if ((steps -= cost) < 0) throw new Undecidable();
    },
    recall<Result>(key: string, assumed: Result, work: () => Result): Result {
      search.spend();
      const earlier = known.get(key);
      if (earlier) {
        earlier.wasRead = true;
        return earlier.result as Result;
      }
      const entry = { result: assumed, wasRead: false };
      known.set(key, entry);
      const count = keys.push(key);
      entry.result = work();
      // What was concluded from a wrong assumption is forgotten.
      if (entry.wasRead && !isDeepStrictEqual(entry.result, assumed))
        for (const later of keys.splice(count)) known.delete(later);
      return entry.result;
    },
    isCovered: (one, schema) => isCovered(search, one, schema),
  };
  return search;
}

export function keyOf(schemas: Schema[]): string {
  return schemas.map(({ id }) => id).join();
}
