// A schema that is built only when someone reads it from its registered tool. Only the SDK's code ever sees one.
import { isZod4 } from '../fingerprint/zod4.js';
import { getterOf, type JsonObject } from '../json.js';
import type { Converted } from '../store/converted.js';
import type { Context, Line } from './context.js';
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

class RawShape extends Pending {
  private shape: Record<string, object>;

  constructor(shape: Record<string, object>) {
    super();
    this.shape = shape;
  }

  build(sdk: Sdk): object | undefined {
    return sdk.normalize(this.shape);
  }

  lookUp({ core, sdk, converters }: Context, direction: Direction, name?: string): Converted {
    const shape = { ...this.shape };
    // zod 4 keeps the fields that it first converted, and zod 3 goes on reading the object that it was given.
    if (isZod4(Object.values(shape)[0] ?? {})) this.shape = shape;
    return core.store.lookUpShape(shape, converters[direction], () => sdk.normalize(shape)!, name);
  }
}

/** A raw shape as a pending schema. Anything else, such as a shape that the SDK will refuse, stays as it is. */
export function pendingShape({ core, line }: Context, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const shape = value as Record<string, object>;
  const isPending = core.store.mode !== 'off' && takesFields(line, shape);
  return isPending && Object.getOwnPropertySymbols(shape).length === 0 ? new RawShape(shape) : value;
}

/** The fields that a line last took, under the first of them. Comparing is far cheaper than looking into each. */
const taken = new WeakMap<object, { line: Line; fields: object[] }>();

function takesFields(line: Line, shape: Record<string, object>): boolean {
  // The SDK takes an object with one of these keys for a schema.
  if ('_def' in shape || '_zod' in shape || '~standard' in shape) return false;
  const fields = Object.values(shape);
  const [first] = fields;
  if (fields.length === 0) return true;
  const known = taken.get(first!);
  const isKnown = known?.line === line && fields.every((field, index) => field && field === known.fields[index]);
  if (isKnown) return true;
  if (!fields.every(field => typeof field === 'object' && field !== null && line.takesField(field, first!)))
    return false;
  taken.set(first!, { line, fields });
  return true;
}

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
