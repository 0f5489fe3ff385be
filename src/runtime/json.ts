export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isPlainObject(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function hasOwn(object: object, key: PropertyKey): boolean {
  return Object.prototype.hasOwnProperty.call(object, key);
}

/** Unlike a property descriptor, this allocates nothing. */
export function getterOf(object: object, key: string): unknown {
  return (Object.prototype as { __lookupGetter__(key: string): unknown }).__lookupGetter__.call(object, key);
}

/** Whether parsing the value's JSON text gives the value back, apart from properties that are undefined. */
export function survivesJson(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean';
  if (value === null) return true;
  if (Array.isArray(value)) return Array.from(value).every(survivesJson);
  return isPlainObject(value) && Object.values(value).every(child => child === undefined || survivesJson(child));
}

/** What a local `$ref` such as `#/$defs/Name` points at. */
export function resolveRef(root: JsonObject, ref: unknown): JsonObject | undefined {
  if (typeof ref !== 'string' || !ref.startsWith('#')) return undefined;
  let node: unknown = root;
  for (const segment of ref.split('/').slice(1)) {
    const key = segment.replace(/~1/g, '/').replace(/~0/g, '~');
    node = typeof node === 'object' && node !== null && hasOwn(node, key) ? (node as JsonObject)[key] : undefined;
  }
  return isJsonObject(node) ? node : undefined;
}

/** The node with the target of its `$ref` merged in. Draft 7 output spells such a reference `allOf: [{ $ref }]`. */
export function inlineRef(root: JsonObject, node: JsonObject): JsonObject {
  const followed = new Set<JsonObject>();
  for (;;) {
    const wrapped: unknown = Array.isArray(node.allOf) && node.allOf.length === 1 ? node.allOf[0] : undefined;
    const viaAllOf = node.$ref === undefined && isJsonObject(wrapped);
    const target = resolveRef(root, viaAllOf ? wrapped.$ref : node.$ref);
    if (!target || followed.has(target)) return node;
    followed.add(target);
    const own = { ...node };
    delete own[viaAllOf ? 'allOf' : '$ref'];
    node = { ...target, ...own };
  }
}

export function isObjectLike(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}
