// Names the usual ways of giving a schema wrongly, which the SDK and zod report only by their symptoms, or not at all.
import type { Mistake } from '../../../model/inspection.js';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { type Descendant, descendantsOf, isZod, lacksValueType, majorOf, shapeOf } from './zod-tree.js';

/** For a place that takes a schema or a raw shape. */
export function mistakeIn(given: unknown): Mistake | undefined {
  if (!isZod(given)) return isJsonObject(given) && !('~standard' in given) ? mistakeInShape(given) : undefined;
  try {
    return mistakeAmong(descendantsOf(given));
  } catch {
    // A getter or a lazy schema throws, which is what the converter has reported.
    return undefined;
  }
}

/** For a place that takes only a raw shape. */
export function mistakeInShape(given: unknown): Mistake | undefined {
  if (Array.isArray(given)) return { code: 'not-a-schema', path: [], found: 'array' };
  if (!isJsonObject(given)) return undefined;
  const own = mistakeInFields(given, []);
  if (own) return own;
  for (const [key, field] of Object.entries(given)) {
    const inner = mistakeIn(field);
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  return undefined;
}

export function mistakeAmong(descendants: Descendant[]): Mistake | undefined {
  for (const { schema, path } of descendants) {
    if (lacksValueType(schema)) return { code: 'record-without-value', path };
    const shape = shapeOf(schema);
    const mistake = shape && mistakeInFields(shape, path, majorOf(schema));
    if (mistake) return mistake;
  }
  return undefined;
}

function mistakeInFields(shape: JsonObject, owner: string[], major?: 3 | 4): Mistake | undefined {
  if (isZod(shape as unknown)) return { code: 'schema-for-shape', path: owner };
  if (isJsonSchema(shape)) return { code: 'json-schema', path: owner };
  const expected = major ?? Object.values(shape).map(majorOf).find(Boolean);
  const wrong = Object.entries(shape).find(([, field]) => !expected || majorOf(field) !== expected);
  if (!wrong) return undefined;
  const isConfig = owner.length === 0 && ['inputSchema', 'argsSchema'].some(key => key in shape);
  if (isConfig) return { code: 'config-for-shape', path: owner };
  const [key, field] = wrong;
  const path = [...owner, key];
  if (majorOf(field)) return { code: 'mixed-zod', path };
  if (isJsonSchema(field)) return { code: 'json-schema', path };
  const isHint = key.endsWith('Hint') ? typeof field === 'boolean' : key === 'title' && typeof field === 'string';
  return isHint ? { code: 'hint-among-fields', path } : { code: 'not-a-schema', path, found: typeof field };
}

function isJsonSchema(value: unknown): boolean {
  if (!isJsonObject(value) || '~standard' in value) return false;
  const { type, $schema } = value;
  return typeof $schema === 'string' || (typeof type === 'string' && JSON_TYPES.has(type));
}

const JSON_TYPES = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean']);
