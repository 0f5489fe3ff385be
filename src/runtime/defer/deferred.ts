import type { Converted } from '../store/converted.js';
import { type Direction, type RegisteredTool, SCHEMA_KEYS, type Sdk } from '../sdk/sdk.js';

const unreachable = (): never => {
  throw new Error('[mcp-aot] A deferred schema was used before it was built.');
};

/**
 * A schema that the plugin proved closed. It travels from one registration call to `_createRegisteredTool`, through
 * SDK code only, and the real schema is built when someone first reads it.
 */
export class Deferred {
  /** With these two fields it passes v2's test for a Standard Schema and v1's test for a raw shape. */
  readonly '~standard' = { validate: unreachable };
  readonly field = { parse: unreachable, safeParse: unreachable };
  readonly converted: Converted;
  private build: (() => unknown) | undefined;
  private schema: object | undefined;

  constructor(converted: Converted, build: () => unknown) {
    this.converted = converted;
    this.build = build;
  }

  real(sdk: Sdk): object | undefined {
    if (this.build) this.schema = sdk.normalize(this.build());
    this.build = undefined;
    return this.schema;
  }
}

const pending = { input: new WeakMap<object, Deferred>(), output: new WeakMap<object, Deferred>() };

/** The tool's schema, without building it if it is still deferred. */
export function declaredSchema(tool: RegisteredTool, direction: Direction): object | undefined {
  return pending[direction].get(tool) ?? tool[SCHEMA_KEYS[direction]];
}

/** Puts a schema on a registered tool. A deferred one turns real on the first read, so no one else ever sees it. */
export function setSchema(sdk: Sdk, tool: RegisteredTool, direction: Direction, schema: object | undefined): void {
  const key = SCHEMA_KEYS[direction];
  if (!(schema instanceof Deferred)) {
    tool[key] = schema;
    return;
  }
  const settle = (value: unknown): unknown => {
    pending[direction].delete(tool);
    Reflect.defineProperty(tool, key, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  pending[direction].set(tool, schema);
  Object.defineProperty(tool, key, { get: () => settle(schema.real(sdk)), set: settle, configurable: true });
}
