// A schema that is built only when someone reads it from its registered tool. Only the SDK's code ever sees one.
import { getterOf, type JsonObject } from '../json.js';
import type { Converted } from '../store/converted.js';
import type { Context } from './context.js';
import { type Direction, type RegisteredTool, SCHEMA_KEYS } from './members.js';
import type { Sdk } from './sdk.js';

const unreachable = (): never => {
  throw new Error('[mcp-aot] A schema was used before it was built.');
};

export abstract class Pending {
  /** With this it passes v2's test for a Standard Schema. */
  get '~standard'(): object {
    return STANDARD;
  }

  abstract build(sdk: Sdk): object | undefined;
  abstract lookUp(context: Context, direction: Direction, name?: string): Converted;
}

const STANDARD = { validate: unreachable };

/** Puts a schema on a registered tool. A pending one turns real on the first read. */
export function setSchema({ sdk }: Context, tool: RegisteredTool, direction: Direction, schema: unknown): void {
  const key = SCHEMA_KEYS[direction];
  if (!(schema instanceof Pending)) {
    tool[key] = schema as object | undefined;
    return;
  }
  const set = (value: unknown): unknown => {
    // A frozen tool keeps its getter, which must go on giving the same schema.
    get.pending = undefined;
    real = value;
    Reflect.defineProperty(tool, key, { value, writable: true });
    return value;
  };
  let real: unknown;
  const get = (): unknown => (get.pending ? set(schema.build(sdk)) : real);
  get.pending = schema as Pending | undefined;
  Object.defineProperty(tool, key, { get, set, enumerable: true, configurable: true });
}

/** The tool's schema, without building it if it is still pending. */
export function declaredSchema(tool: RegisteredTool, direction: Direction): object | undefined {
  const key = SCHEMA_KEYS[direction];
  return (getterOf(tool, key) as { pending?: Pending } | undefined)?.pending ?? tool[key];
}

export function lookUpListed(context: Context, schema: object, direction: Direction, name?: string): Converted {
  if (schema instanceof Pending) return schema.lookUp(context, direction, name);
  return context.core.store.lookUp(schema, context.converters[direction], name);
}

/** The JSON for a call, on which the SDK ignores a failed conversion. A miss is for `tools/list` to report. */
export function jsonOrNothing(
  context: Context,
  schema: object | undefined,
  direction: Direction,
): JsonObject | undefined {
  try {
    return (schema && lookUpListed(context, schema, direction).json()) ?? undefined;
  } catch {
    return undefined;
  }
}

/** A Standard Schema that only converts. It is shown to the SDK's code and never to the user's. */
export function standIn(json: () => JsonObject | null): object {
  return { '~standard': { jsonSchema: { input: json } } };
}
