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
