import { markWithoutMetadata } from '../fingerprint/zod4.js';
import { hasOwn, type JsonObject } from '../json.js';
import type { Converter } from '../store/converted.js';
import {
  type Direction,
  INPUT_ARGUMENT,
  type ListedTool,
  listingOnly,
  type RegisteredTool,
  registrar,
  type RequestHandler,
  SCHEMA_KEYS,
  type SdkClass,
  type SdkLine,
  type SdkMethods,
  type SdkServer,
  wrappingHandler,
} from './members.js';

/** One copy of the SDK. It exports no converter on v2, so a private server of its own does the converting. */
export class Sdk {
  readonly line: SdkLine;
  readonly prototype: SdkMethods;
  readonly input: Converter;
  readonly output: Converter;
  /** As it was before any later patch, which must not see the private calls. */
  private readonly registerTool: SdkMethods['registerTool'];
  private scratch: { server: SdkServer; list: RequestHandler } | undefined;

  constructor(prototype: SdkMethods) {
    this.prototype = prototype;
    this.registerTool = prototype.registerTool;
    this.line = prototype.toolInputSchemaJson ? 'v2' : 'v1';
    this.input = this.converter('input');
    this.output = this.converter('output');
  }

  /** The entry that `tools/list` gives for a tool with these fields. */
  describe(name: string, tool: JsonObject): ListedTool {
    if (!this.scratch) {
      const server = new (this.prototype.constructor as SdkClass)({ name: 'mcp-aot', version: '0' }, { logger: {} });
      const keep = (list: RequestHandler): RequestHandler => (this.scratch = { server, list }).list;
      wrappingHandler(server, 'tools/list', keep, () => server.setToolRequestHandlers());
    }
    const { server, list } = this.scratch!;
    return listingOnly(server, 'tools/list', { [name]: { ...tool, enabled: true } }, list).tools[0]!;
  }

  /** What the SDK stores for a schema or raw shape given at registration. No real server hears of it. */
  normalize(schema: unknown): object | undefined {
    const receiver = {
      ...registrar(),
      // v2 wraps a raw shape before this call, in which 2.0.0 would go on to convert it. v1 does so inside.
      _createRegisteredTool:
        this.line === 'v2'
          ? (...args: unknown[]) => ({ inputSchema: args[INPUT_ARGUMENT] })
          : this.prototype._createRegisteredTool,
    };
    const { inputSchema } = this.registerTool.call(
      receiver as unknown as SdkServer,
      'tool',
      { inputSchema: schema },
      () => {},
    );
    if (inputSchema && inputSchema !== schema) markWithoutMetadata(inputSchema);
    return inputSchema;
  }

  private converter(direction: Direction): Converter {
    const key = SCHEMA_KEYS[direction];
    return {
      id: `${this.line}:${direction}`,
      readsStandard: this.line === 'v2',
      convert: schema => this.describe('tool', { [key]: schema })[key] ?? null,
    };
  }
}

const sdks = new WeakMap<object, Sdk>();

/** The SDK behind a server or a class's prototype, below any subclasses. */
export function sdkOf(methods: SdkMethods): Sdk {
  let base = methods;
  for (let above: object | null = methods; above; above = Object.getPrototypeOf(above) as object | null) {
    if (hasOwn(above, 'setToolRequestHandlers')) base = above as SdkMethods;
  }
  if (!sdks.has(base)) sdks.set(base, new Sdk(base));
  return sdks.get(base)!;
}

/** A copy of a registered tool, for the entry that it would have with no schemas. */
export function withoutSchemas(tool: RegisteredTool): JsonObject {
  const keys = Object.keys(tool).filter(key => !/^(in|out)putSchema/.test(key));
  return Object.fromEntries(keys.map(key => [key, tool[key]]));
}
