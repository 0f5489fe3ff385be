// A schema that is built only when someone reads it from its registered tool (lazy-tool.ts). Only the SDK's code ever sees one.
import type { JsonObject } from '../json.js';
import type { Converted } from '../store/converted.js';
import type { Context } from './context.js';
import type { Direction } from './members.js';
import type { Sdk } from './sdk.js';

const unreachable = (): never => {
  throw new Error('[mcp-aot] A schema was used before it was built.');
};

export abstract class Pending {
  /** With this it passes v2's test for a Standard Schema. */
  get '~standard'(): object {
    return STANDARD;
  }

  /** Keeps the fields as a conversion would, if it can without one. */
  fixFields(): boolean {
    return false;
  }

  abstract build(sdk: Sdk): object | undefined;
  abstract lookUp(context: Context, direction: Direction, name?: string): Converted;
}

const STANDARD = { validate: unreachable };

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
