// Compares two runs. What differs between them must not reach a generated file, which has to be the same each time.
import type { ListedTool, Registration, SchemaRecord } from '../../model/catalog.js';
import { isJsonObject } from '../../model/json.js';

const MASK = '(varies)';

type Comparable = Pick<Registration, 'kind' | 'name' | 'site' | 'schemas' | 'listing'>;

export function markVariation<Found extends Comparable>(first: Found[], second: Found[], root: string): Found[] {
  const others = new Map(keyed(second));
  const rootInJson = JSON.stringify(root).slice(1, -1);
  // A folder as short as `/app` is more likely a word in a description.
  const namesRoot = (text: string | undefined): boolean => root.length > 8 && !!text?.includes(rootInJson);
  return keyed(first).map(([key, found]) => {
    const other = others.get(key) ?? found;
    const schemas = found.schemas.map((schema, index): SchemaRecord => {
      const { json, fingerprint } = other.schemas[index] ?? schema;
      const isSteady =
        json === schema.json && fingerprint === schema.fingerprint && !namesRoot(json) && !namesRoot(fingerprint);
      return isSteady ? schema : { ...schema, varies: true, uncompiled: { code: 'varies' } };
    });
    return { ...found, schemas, listing: mask(found.listing, other.listing, root) as ListedTool | undefined };
  });
}

function keyed<Found extends Comparable>(all: Found[]): [string, Found][] {
  const counts = new Map<string, number>();
  return all.map(found => {
    const key = `${found.kind} ${found.site} ${found.name}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return [`${counts.get(key)} ${key}`, found];
  });
}

export function mask(value: unknown, other: unknown, root: string): unknown {
  if (Array.isArray(value))
    return value.map((item, index) => mask(item, (other as unknown[] | undefined)?.[index], root));
  if (isJsonObject(value)) {
    const twin = isJsonObject(other) ? other : value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mask(child, twin[key], root)]));
  }
  if (other !== undefined && value !== other) return MASK;
  return typeof value === 'string' && root.length > 8 ? value.replaceAll(root, '.') : value;
}
