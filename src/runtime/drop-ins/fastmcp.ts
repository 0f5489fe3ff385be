// FastMCP asks a schema for its JSON through `~standard.jsonSchema`, so each tool is shown to it with schemas that answer
// from the table. The user's own objects stay as they are, and validate each call.
import type { JsonObject } from '../json.js';
import {
  type Answer,
  convertByStandard,
  hasStandardConverter,
  isStandardSchema,
  type StandardSchema,
} from './direct.js';

type Method = (...args: unknown[]) => unknown;
type ServerClass = new (...args: never[]) => { addTool(tool: object): unknown; addTools(tools: object[]): unknown };

const MISS = new Error('not in the table');

function missing(): never {
  throw MISS;
}

export function fastMcpClass(Base: unknown, answer: Answer): unknown {
  // A test's stub may have no such method.
  if (typeof (Base as { prototype?: JsonObject } | undefined)?.prototype?.addTool !== 'function') return Base;
  const missed = new WeakSet<object>();

  /** zod before 4.2 has no converter to ask. FastMCP then uses its own, and on a miss must get the schema itself. */
  function builtJson(schema: object, key: PropertyKey): JsonObject | undefined {
    try {
      return missed.has(schema) ? undefined : answer('fastmcp', missing, schema, { key });
    } catch (error) {
      if (error !== MISS) throw error;
      missed.add(schema);
      return undefined;
    }
  }

  function schemaView(schema: unknown, key: PropertyKey): unknown {
    if (!isStandardSchema(schema)) return schema;
    const standard = (schema as StandardSchema)['~standard'];
    const built = hasStandardConverter(schema) ? undefined : builtJson(schema, key);
    if (!built && !hasStandardConverter(schema)) return schema;
    const shown = {
      ...standard,
      validate: (...args: unknown[]) => standard.validate(...args),
      jsonSchema: {
        ...standard.jsonSchema,
        input: (options: unknown) => built ?? answer('standard', convertByStandard, schema, options),
      },
    };
    return view(schema, (member, value) => (member === '~standard' ? shown : value));
  }

  const toolView = (tool: object): object =>
    view(tool, (key, value) => (key === 'parameters' || key === 'outputSchema' ? schemaView(value, key) : value));

  return class FastMCP extends (Base as ServerClass) {
    override addTool(tool: object): unknown {
      return super.addTool(toolView(tool));
    }

    override addTools(tools: object[]): unknown {
      return super.addTools(tools.map(toolView));
    }
  };
}

/** Reads through to the object, so that a later edit shows, and its methods get the object itself as `this`. */
function view(object: object, show: (key: PropertyKey, value: unknown) => unknown): object {
  const read = (key: PropertyKey): unknown => {
    const value: unknown = Reflect.get(object, key);
    const shown = show(key, value);
    const isMethod = shown === value && typeof value === 'function' && !('~standard' in value);
    return isMethod ? (value as Method).bind(object) : shown;
  };
  // With the object itself as the target, a frozen one could show nothing else.
  return new Proxy(Object.create(object) as object, {
    get: (_, key) => read(key),
    ownKeys: () => Reflect.ownKeys(object),
    getOwnPropertyDescriptor(_, key) {
      const own = Reflect.getOwnPropertyDescriptor(object, key);
      return own && { value: read(key), enumerable: own.enumerable, writable: true, configurable: true };
    },
  });
}
