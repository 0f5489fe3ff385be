// Converters that a project calls itself. The build makes the same `Converter` for a call, so the ids agree.
import { dataText } from '../fingerprint/walk.js';
import { isObjectLike, type JsonObject } from '../json.js';
import type { Converter } from '../store/converted.js';

export type DirectKind =
  'zodToJsonSchema' | 'toJsonSchemaCompat' | 'toJSONSchema' | 'schema.toJSONSchema' | 'elicit' | 'standard' | 'fastmcp';
export type ConvertFunction = (schema: object, options?: unknown) => JsonObject;
/** Answers one direct call: the store does at run time, and the recorder at build time. */
export type Answer = (kind: DirectKind, convert: ConvertFunction, schema: object, options: unknown) => JsonObject;
export type ElicitFunction = (params: JsonObject) => { params: JsonObject };

/** Undefined where the options hold a function, a schema or anything else that is not plain data. */
export function directConverter(kind: DirectKind, convert: ConvertFunction, options: unknown): Converter | undefined {
  // This target also parses `null` with the user's callbacks, and prints warnings.
  if ((options as JsonObject | undefined)?.target === 'openAi') return undefined;
  try {
    const readsStandard = kind === 'elicit' || kind === 'standard';
    return {
      id: `${kind}:${dataText(options)}`,
      convert: schema => convert(schema, options),
      exact: true,
      readsStandard,
    };
  } catch {
    return undefined;
  }
}

export const convertByMethod: ConvertFunction = (schema, options) =>
  (schema as { toJSONSchema(options: unknown): JsonObject }).toJSONSchema(options);

export interface StandardSchema {
  '~standard': { validate(...args: unknown[]): unknown; jsonSchema: { input(options: unknown): JsonObject } };
}

export const convertByStandard: ConvertFunction = (schema, options) =>
  (schema as StandardSchema)['~standard'].jsonSchema.input(options);

export function hasStandardConverter(value: unknown): value is StandardSchema {
  return isStandardSchema(value) && 'jsonSchema' in (value as StandardSchema)['~standard'];
}

/** v2's `inputRequired.elicit` converts a schema, then prunes the JSON to what a form may hold. */
export function convertByElicit(elicit: ElicitFunction): ConvertFunction {
  return requestedSchema => elicit({ message: '', requestedSchema }).params.requestedSchema as JsonObject;
}

export function isStandardSchema(value: unknown): value is object {
  return isObjectLike(value) && typeof (value as { '~standard'?: JsonObject })['~standard']?.validate === 'function';
}
