// Ajv has the last word on each example.
import type { Ajv } from 'ajv';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { createAjv, type Dialect } from '../ajv.js';
import type { SchemaDocument } from './parse.js';
import { regExpOf } from './patterns.js';

const OPTIONS = {
  meta: false,
  messages: false,
  inlineRefs: false,
  ownProperties: true,
  code: { regExp: Object.assign((pattern: string) => regExpOf(pattern), { code: 'regExpOf' }) },
} as const;
/** Ajv would refuse the `id` that zod 4.2 leaves in definitions. The others only keep equal schemas apart. */
const LEFT_OUT = new Set(['id', '$async', 'title', 'description', 'default', 'examples']);

/** A validator is taken out while it compiles, so that one which was stopped halfway is not used again. */
const idle = new Map<Dialect, Ajv>();
const compiled = new Map<string, (value: unknown) => unknown>();

/** Undefined if Ajv cannot compile or run the schema. */
export function accepts(document: SchemaDocument, value: unknown): boolean | undefined {
  try {
    return compile(document.dialect, textFor(document, value))(value) === true;
  } catch {
    return undefined;
  }
}

function compile(dialect: Dialect, text: string): (value: unknown) => unknown {
  const key = `${dialect} ${text}`;
  if (!compiled.has(key)) {
    const ajv = idle.get(dialect) ?? createAjv(dialect, OPTIONS);
    idle.delete(dialect);
    compiled.set(key, ajv.compile(JSON.parse(text) as JsonObject));
    idle.set(dialect, ajv.removeSchema());
  }
  return compiled.get(key)!;
}

/** Compiling is most of a comparison's time, so the schemas of fields that the value does not have are left out. */
function textFor({ json, nodes }: SchemaDocument, value: unknown): string {
  const names = new Set<string>();
  JSON.stringify(value, (name, part: unknown) => names.add(name) && part);
  const refersToField = [...nodes.keys()].some(({ $ref }) => typeof $ref === 'string' && $ref.includes('/properties/'));
  return JSON.stringify(json, function (this: JsonObject, key, part: unknown) {
    if (!nodes.has(this)) return part;
    if (LEFT_OUT.has(key) || (key === 'required' && part === null)) return undefined;
    if (key !== 'properties' || refersToField || !isJsonObject(part)) return part;
    return Object.fromEntries(Object.entries(part).filter(([name]) => names.has(name)));
  });
}
