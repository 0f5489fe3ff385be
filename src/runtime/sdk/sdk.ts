// The private members that McpServer has on both SDK lines. What differs is in sdk-v1.ts and sdk-v2.ts.
import type { Converter } from '../store/converted.js';
import { markWithoutMetadata } from '../fingerprint/zod4.js';
import { hasOwn, type JsonObject } from '../json.js';

export type Direction = 'input' | 'output';
export type SdkLine = 'v1' | 'v2';
export type RegistryKey = '_registeredTools' | '_registeredPrompts';
export type RequestHandler = (...args: unknown[]) => unknown;

export interface RegisteredTool extends JsonObject {
  enabled: boolean;
  inputSchema?: object;
  outputSchema?: object;
  update(updates: JsonObject): void;
  remove(): void;
}

export interface RegisteredPrompt extends JsonObject {
  argsSchema?: object;
}

export interface ListedTool extends JsonObject {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
}

export interface ToolList {
  tools: ListedTool[];
}

export interface SdkMethods {
  setToolRequestHandlers(this: SdkServer): void;
  setPromptRequestHandlers(this: SdkServer): void;
  /** Takes the name, title, description, input schema and output schema, then more that varies by version. */
  _createRegisteredTool(this: SdkServer, ...args: unknown[]): RegisteredTool;
  validateToolInput(this: SdkServer, tool: RegisteredTool, args: unknown, name: string): Promise<unknown>;
  validateToolOutput(this: SdkServer, tool: RegisteredTool, result: JsonObject, name: string): Promise<void>;
  createToolError(this: SdkServer, message: string): JsonObject;
  registerTool(this: SdkServer, name: string, config: JsonObject, handler: () => void): RegisteredTool;
  toolInputSchemaJson?(this: SdkServer, name: string): JsonObject | undefined;
}

export interface SdkServer extends SdkMethods {
  _registeredTools: Record<string, RegisteredTool>;
  _registeredPrompts: Record<string, RegisteredPrompt>;
  _toolHandlersInitialized?: boolean;
  _promptHandlersInitialized?: boolean;
  server: {
    _requestHandlers: Map<string, RequestHandler>;
    _requestMiddleware?: { method: string }[];
    _extensionMiddleware?: { method: string }[];
    transport?: object;
    setRequestHandler(method: unknown, handler: RequestHandler): void;
  };
}

export interface SdkClass {
  new (info: JsonObject, options?: JsonObject): SdkServer;
  prototype: SdkMethods;
}

export const INPUT_ARGUMENT = 3;
export const OUTPUT_ARGUMENT = 4;
export const SCHEMA_KEYS = { input: 'inputSchema', output: 'outputSchema' } as const;

const REQUIRED_METHODS = [
  'setToolRequestHandlers',
  'setPromptRequestHandlers',
  '_createRegisteredTool',
  'validateToolInput',
  'validateToolOutput',
  'createToolError',
];

function hasMethods(object: unknown, names: string[]): boolean {
  return names.every(name => typeof (object as JsonObject | undefined)?.[name] === 'function');
}

export function hasExpectedMethods(object: unknown): boolean {
  return hasMethods(object, REQUIRED_METHODS);
}

export function hasExpectedFields(server: SdkServer): boolean {
  return !!server._registeredTools && !!server._registeredPrompts && server.server?._requestHandlers instanceof Map;
}

/** Tells an SDK that has changed from a test's stub, which has only the few methods that the test needs. */
export function looksLikeRealServer(object: unknown): boolean {
  return hasMethods(object, ['connect', 'close', 'isConnected', 'sendToolListChanged', 'sendPromptListChanged']);
}

/** Runs `install`, and passes the handler that it sets for `method` through `wrap`. */
export function wrappingHandler(
  { server }: SdkServer,
  method: string,
  wrap: (handler: RequestHandler) => RequestHandler,
  install: () => void,
): void {
  const wasPatched = hasOwn(server, 'setRequestHandler');
  const original = server.setRequestHandler;
  server.setRequestHandler = (key, handler) => {
    // v2 names the method; v1 passes the request's zod schema.
    const name = typeof key === 'string' ? key : (key as { shape?: { method?: JsonObject } }).shape?.method?.value;
    original.call(server, key, name === method ? wrap(handler) : handler);
  };
  try {
    install();
  } finally {
    if (wasPatched) server.setRequestHandler = original;
    else Reflect.deleteProperty(server, 'setRequestHandler');
  }
}

/** Runs the SDK's own list handler, which reads the tools synchronously, on other tools. */
export function withTools(server: SdkServer, tools: Record<string, JsonObject>, list: () => unknown): ToolList {
  const real = server._registeredTools;
  server._registeredTools = tools as typeof real;
  try {
    return list() as ToolList;
  } finally {
    server._registeredTools = real;
  }
}

interface Scratch {
  server: SdkServer;
  list: RequestHandler;
}

/** One copy of the SDK. It exports no converter on v2, so a private server of its own does the converting. */
export class Sdk {
  readonly line: SdkLine;
  readonly prototype: SdkMethods;
  readonly input: Converter;
  readonly output: Converter;
  private readonly scratches: Partial<Record<RegistryKey, Scratch>> = {};

  constructor(prototype: SdkMethods) {
    this.prototype = prototype;
    this.line = prototype.toolInputSchemaJson ? 'v2' : 'v1';
    this.input = this.converter('input');
    this.output = this.converter('output');
  }

  /** The entry that `tools/list` gives for a tool with these fields. */
  describe(name: string, tool: JsonObject): ListedTool {
    const { server, list } = this.scratch('_registeredTools');
    return withTools(server, { [name]: { ...tool, enabled: true } }, list).tools[0]!;
  }

  /** What the SDK stores for a schema or raw shape given at registration. */
  normalize(schema: unknown): object | undefined {
    if (this.line === 'v2') {
      // It is done by the time of this call, in which 2.0.0 would go on to convert the schema.
      const receiver = { _registeredTools: {}, _createRegisteredTool: (...args: unknown[]) => args[INPUT_ARGUMENT] };
      return this.prototype.registerTool.call(
        receiver as unknown as SdkServer,
        'scratch',
        { inputSchema: schema },
        noop,
      );
    }
    const tool = this.prototype.registerTool.call(
      this.scratch('_registeredTools').server,
      'scratch',
      { inputSchema: schema },
      noop,
    );
    tool.remove();
    if (tool.inputSchema && tool.inputSchema !== schema) markWithoutMetadata(tool.inputSchema);
    return tool.inputSchema;
  }

  /** A private server, and the SDK's bare handler that lists one of its registries. */
  scratch(key: RegistryKey): Scratch {
    if (this.scratches[key]) return this.scratches[key];
    const Server = this.prototype.constructor as unknown as SdkClass;
    const server = new Server({ name: 'mcp-aot', version: '0' }, { logger: {} });
    const keep = (list: RequestHandler): RequestHandler => (this.scratches[key] = { server, list }).list;
    if (key === '_registeredTools') wrappingHandler(server, 'tools/list', keep, () => server.setToolRequestHandlers());
    else wrappingHandler(server, 'prompts/list', keep, () => server.setPromptRequestHandlers());
    return this.scratches[key]!;
  }

  private converter(direction: Direction): Converter {
    const key = SCHEMA_KEYS[direction];
    return {
      id: `${this.line}:${direction}`,
      convert: schema => this.describe('scratch', { [key]: schema })[key] ?? null,
    };
  }
}

function noop(): void {}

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
