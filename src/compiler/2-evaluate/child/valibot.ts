// Valibot's Standard Schema wrapper hides its schema, so the build notes what each one was made from.
const sources = new WeakMap<object, object>();

export function watchValibot(toStandardJsonSchema: unknown): (schema: object) => object {
  return schema => {
    const wrapper = (toStandardJsonSchema as (schema: object) => object)(schema);
    sources.set(wrapper, schema);
    return wrapper;
  };
}

export function hasConstantDefaults(wrapper: object): boolean {
  const source = sources.get(wrapper);
  const nodes = new Set<object>(source && [source]);
  for (const node of nodes) {
    for (const [key, value] of Object.entries(node) as [string, unknown][]) {
      // A `getter` is a lazy schema, whose inside cannot be seen.
      if (typeof value === 'function' && ['default', 'fallback', 'getter'].includes(key)) return false;
      if (typeof value === 'object' && value !== null) nodes.add(value);
    }
  }
  return source !== undefined;
}
