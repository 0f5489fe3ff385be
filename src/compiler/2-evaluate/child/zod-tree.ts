// The private fields of zod 3 and zod 4 that the build reads to learn facts about a schema.
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import { isAtLeast, isZod3, isZod4, sharedRegistry } from '../../../runtime/build-time.js';

export interface Child {
  schema: object;
  /** Set for a field of an object. */
  key?: string;
}

const MOST_DESCENDANTS = 100_000;

export function isZod(value: unknown): value is object {
  return typeof value === 'object' && value !== null && (isZod4(value) || isZod3(value));
}

export function definitionOf(schema: object): JsonObject {
  return isZod4(schema) ? schema._zod.def : isZod3(schema) ? schema._def : {};
}

/** `object`, `array`, `optional` and so on. */
export function kindOf(schema: object): string {
  const { type, typeName } = definitionOf(schema);
  return isZod4(schema) ? String(type) : String(typeName).replace('Zod', '').toLowerCase();
}

/** An object schema's raw shape, with whatever it holds. */
export function shapeOf(schema: object): JsonObject | undefined {
  const { shape } = definitionOf(schema);
  const fields: unknown = typeof shape === 'function' ? shape() : shape;
  return isJsonObject(fields) ? fields : undefined;
}

export function childrenOf(schema: object): Child[] {
  const { shape: _shape, getter, checks: _checks, ...rest } = definitionOf(schema);
  const inner: unknown = isZod4(schema) ? schema._zod.innerType : typeof getter === 'function' && getter();
  return [
    ...Object.entries(shapeOf(schema) ?? {}).map(([key, field]) => ({ key, schema: field })),
    ...[...Object.values(rest).flat(), inner].map(child => ({ schema: child })),
  ].filter((child): child is Child => isZod(child.schema));
}

export interface Descendant extends Child {
  /** The field names on the way here. */
  path: string[];
  /** Whether it validates the caller's own value, and not what an earlier step made of it. */
  getsRawValue: boolean;
}

/** Every schema in a tree, each once. A lazy schema may build new ones for ever, so the depth is bounded. */
export function descendantsOf(root: object): Descendant[] {
  const found = new Map<object, Descendant>();
  function visit(node: Descendant, depth: number): void {
    if (found.has(node.schema) || depth > LIMITS.schemaDepth || found.size > MOST_DESCENDANTS) return;
    found.set(node.schema, node);
    const steps = stepsOf(node.schema);
    for (const child of childrenOf(node.schema)) {
      const path = child.key === undefined ? node.path : [...node.path, child.key];
      const getsRawValue = node.getsRawValue && (!steps || child.schema === steps.first);
      visit({ ...child, path, getsRawValue }, depth + 1);
    }
  }
  visit({ schema: root, path: [], getsRawValue: true }, 0);
  return [...found.values()];
}

/** The two steps of a pipe, a transform or a preprocess. A step that is the user's own function is undefined. */
export function stepsOf(schema: object): { first?: object; second?: object } | undefined {
  const { in: first, out: second, schema: inner, effect } = definitionOf(schema);
  const step = (part: unknown): object | undefined => (isZod(part) && kindOf(part) !== 'transform' ? part : undefined);
  if (first) return { first: step(first), second: step(second) };
  const type = (effect as JsonObject | undefined)?.type;
  if (type === 'preprocess') return { second: step(inner) };
  return type === 'transform' ? { first: step(inner) } : undefined;
}

export function isCoerced(schema: object): boolean {
  return definitionOf(schema).coerce === true;
}

export function isRefined(schema: object): boolean {
  return checksOf(schema).some(({ check }) => check === 'custom');
}

/** From 4.4 on, an object refuses a missing key unless its field is marked optional, whatever the field would do. */
export function isAskedWhenMissing(field: object): boolean {
  return !isZod4(field) || !isAtLeast(field, 4) || (field._zod as { optin?: string }).optin !== undefined;
}

/** What an enum or a literal allows. */
export function valuesOf(schema: object): unknown[] | undefined {
  const definition = definitionOf(schema);
  if (!/^(enum|nativeenum|literal)$/.test(kindOf(schema))) return undefined;
  return 'value' in definition ? [definition.value] : Object.values(definition.entries ?? definition.values ?? {});
}

export function lacksValueType(schema: object): boolean {
  return kindOf(schema) === 'record' && definitionOf(schema).valueType === undefined;
}

/** The major version whose objects can hold this value as a field. It goes by what their parsers call. */
export function majorOf(field: unknown): 3 | 4 | undefined {
  if (typeof field !== 'object' || field === null) return undefined;
  return isZod4(field) ? 4 : typeof (field as JsonObject)._parse === 'function' ? 3 : undefined;
}

function checksOf(schema: object): JsonObject[] {
  const checks = (definitionOf(schema).checks ?? []) as object[];
  return isZod4(schema) ? checks.map(definitionOf) : (checks as JsonObject[]);
}

/** The user's own patterns. Those of formats such as `email` are zod's concern. */
export function patternsOf(schema: object): RegExp[] {
  return checksOf(schema)
    .map(check => (check.format === 'regex' ? check.pattern : check.kind === 'regex' && check.regex))
    .filter(pattern => pattern instanceof RegExp);
}

export function hasMaxLength(array: object): boolean {
  const { maxLength, exactLength } = definitionOf(array);
  return (
    !!(maxLength ?? exactLength) ||
    checksOf(array).some(({ check }) => check === 'max_length' || check === 'length_equals')
  );
}

/** The metadata that the schema's own copy of zod 4 holds for it. */
export function metadataOf(schema: object): JsonObject {
  const metadata = isZod4(schema) ? (schema.meta?.() ?? sharedRegistry()?._map.get(schema)) : undefined;
  return isJsonObject(metadata) ? metadata : {};
}

export function isDescribed(schema: object): boolean {
  return !!(metadataOf(schema).description ?? (schema as JsonObject).description);
}
