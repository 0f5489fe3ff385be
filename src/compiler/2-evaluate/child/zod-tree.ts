// The private fields of zod 3 and zod 4 that the build reads to learn facts about a schema.
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { isZod3, isZod4, sharedRegistry } from '../../../runtime/build-time.js';

export interface Child {
  schema: object;
  /** Set for a field of an object. */
  key?: string;
}

export function isZod(value: unknown): value is object {
  return typeof value === 'object' && value !== null && (isZod4(value) || isZod3(value));
}

function definitionOf(schema: object): JsonObject {
  return isZod4(schema) ? schema._zod.def : isZod3(schema) ? schema._def : {};
}

/** `object`, `array`, `optional` and so on. */
export function kindOf(schema: object): string {
  const { type, typeName } = definitionOf(schema);
  return isZod4(schema) ? String(type) : String(typeName).replace('Zod', '').toLowerCase();
}

export function childrenOf(schema: object): Child[] {
  const { shape, getter, checks: _checks, ...rest } = definitionOf(schema);
  const fields: unknown = typeof shape === 'function' ? shape() : shape;
  const inner: unknown = isZod4(schema) ? schema._zod.innerType : typeof getter === 'function' && getter();
  return [
    ...Object.entries(isJsonObject(fields) ? fields : {}).map(([key, field]) => ({ key, schema: field })),
    ...[...Object.values(rest).flat(), inner].map(child => ({ schema: child })),
  ].filter((child): child is Child => isZod(child.schema));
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
