import { type JsonObject, survivesJson } from '../json.js';

/** One way to turn a schema into JSON. */
export interface Converter {
  /** Names the function, its direction and its options. */
  id: string;
  /** Null where the SDK lists nothing for the schema. */
  convert(schema: object): JsonObject | null;
  /** Whether the caller sees the result itself, so that a date in it must not become a string. */
  exact?: boolean;
  /** Whether it goes through the schema's `~standard.jsonSchema`, which anyone may replace. */
  readsStandard?: boolean;
}

/** A schema's JSON, as the runtime hands it out. */
export interface Converted {
  /** `build` has been checked, and `own` is the work of the schema itself, as with the SDK's `fromJsonSchema`. */
  readonly origin: 'build' | 'miss' | 'own';
  /** No two requests may get the same object, since anyone on the way out may edit it. */
  json(): JsonObject | null;
}

export function remembered(text: string): Converted {
  return { origin: 'miss', json: () => JSON.parse(text) as JsonObject | null };
}

/** A result that holds for this use only. */
export function once(json: JsonObject | null, origin: 'miss' | 'own' = 'miss'): Converted {
  return { origin, json: () => json };
}

/** The JSON's text, if parsing that gives the converter's caller what it would have got. */
export function storableText(json: JsonObject | null, converter: Pick<Converter, 'exact'>): string | undefined {
  try {
    return converter.exact && !survivesJson(json) ? undefined : JSON.stringify(json);
  } catch {
    return undefined;
  }
}
