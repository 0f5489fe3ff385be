import { isAtLeast, isZod4 } from '../fingerprint/zod4.js';
import { isObjectLike, type JsonObject } from '../json.js';
import type { Direction } from '../sdk/members.js';
import {
  type Answer,
  convertByElicit,
  convertByMethod,
  type ConvertFunction,
  type DirectKind,
  type ElicitFunction,
  isStandardSchema,
  type StandardSchema,
} from './direct.js';
import { fastMcpClass } from './fastmcp.js';

export interface DropIns {
  converter(kind: DirectKind, convert: ConvertFunction): ConvertFunction;
  precompiled(target: unknown): unknown;
  inputRequired(original: unknown): unknown;
  fastMcp(original: unknown): unknown;
}

export function createDropIns(answer: Answer): DropIns {
  function converter(kind: DirectKind, convert: ConvertFunction): ConvertFunction {
    return (schema, options) => {
      if (!isObjectLike(schema)) return convert(schema, options);
      const json = answer(kind, convert, schema, options);
      if (kind !== 'zodToJsonSchema') restoreStandard(json, schema, () => convert(schema, options));
      return json;
    };
  }

  return {
    converter,

    fastMcp: original => fastMcpClass(original, answer),

    /** Wraps zod's `toJSONSchema` function, or the receiver of a `.toJSONSchema()` call. */
    precompiled(target) {
      if (typeof target === 'function' && !('toJSONSchema' in target)) {
        return converter('toJSONSchema', target as ConvertFunction);
      }
      if (!isObjectLike(target) || !isZod4(target)) return target;
      const convert = converter('schema.toJSONSchema', convertByMethod);
      return { toJSONSchema: (options: unknown) => convert(target, options) };
    },

    inputRequired(original) {
      const elicit = (original as { elicit?: ElicitFunction } | undefined)?.elicit;
      if (!elicit) return original;
      const compiledElicit: ElicitFunction = params => {
        const schema = params.requestedSchema;
        if (!isStandardSchema(schema)) return elicit(params);
        return elicit({ ...params, requestedSchema: answer('elicit', convertByElicit(elicit), schema, undefined) });
      };
      const build = (...args: unknown[]): unknown => (original as (...args: unknown[]) => unknown)(...args);
      return Object.assign(build, original, { elicit: compiledElicit });
    },
  };
}

interface StandardConverters {
  jsonSchema: Record<Direction, (options: unknown) => JsonObject>;
}

/** Since 4.2, zod's JSON is itself a Standard Schema, through a hidden property that JSON text cannot keep. */
function restoreStandard(json: JsonObject, schema: object, convert: () => JsonObject): void {
  if (!isZod4(schema) || !isAtLeast(schema, 2) || !isObjectLike(json) || '~standard' in json) return;
  const later = (direction: Direction) => (options: unknown) =>
    (convert()['~standard'] as StandardConverters).jsonSchema[direction](options);
  const jsonSchema = { input: later('input'), output: later('output') };
  Object.defineProperty(json, '~standard', {
    value: { ...(schema as unknown as StandardSchema)['~standard'], jsonSchema },
  });
}
