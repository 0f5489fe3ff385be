interface Cache<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}

/** For a question that may lead back to itself: `meanwhile` is its answer until `compute` has returned. */
export function cachedRecursively<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  meanwhile: Value,
  compute: () => Value,
): Value {
  return cached(cache, key, () => {
    cache.set(key, meanwhile);
    return compute();
  });
}

/** A value may be passed down a chain of functions that is longer than the call stack. */
const LONGEST_TRAIL = 200;

/** For questions that lead on to others of their kind. */
export class TrailCache<Key, Value> {
  private readonly known = new Map<Key, Value>();
  private depth = 0;

  /** `unknown` is the answer where the trail leads back to itself, or is too long. */
  answer(key: Key, unknown: Value, compute: () => Value): Value {
    if (this.depth >= LONGEST_TRAIL) return this.known.get(key) ?? unknown;
    this.depth++;
    try {
      return cachedRecursively(this.known, key, unknown, compute);
    } finally {
      this.depth--;
    }
  }
}
