// The private members that McpServer has on both SDK lines. What only one has is in v1.ts or v2.ts.
import { hasOwn, type JsonObject } from '../json.js';

export type Direction = 'input' | 'output';
export type SdkLine = 'v1' | 'v2';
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
  sendToolListChanged(this: SdkServer): void;
  createToolError(this: SdkServer, message: string): JsonObject;
  registerTool(this: SdkServer, name: string, config: JsonObject, handler: () => void): RegisteredTool;
  toolInputSchemaJson?(this: SdkServer, name: string): JsonObject | undefined;
}

export type CreateTool = SdkMethods['_createRegisteredTool'];

export interface SdkServer extends SdkMethods {
  _registeredTools: Record<string, RegisteredTool>;
  _registeredPrompts: Record<string, RegisteredPrompt>;
  _toolHandlersInitialized?: boolean;
  _promptHandlersInitialized?: boolean;
  server: {
    _requestHandlers: Map<string, RequestHandler>;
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

const noop = (): void => {};

/** All that `_createRegisteredTool` uses of its server, with no effect on any. */
export function registrar(): JsonObject {
  return { _registeredTools: {}, _toolInputSchemaJson: {}, setToolRequestHandlers: noop, sendToolListChanged: noop };
}

/** Makes a tool that belongs to the server, without filing it there or telling a client. */
export function unannounced(server: SdkServer, create: () => RegisteredTool): RegisteredTool {
  const members = server as unknown as JsonObject;
  const quiet = registrar();
  const own = Object.keys(quiet).map(key => [key, hasOwn(server, key), members[key]] as const);
  Object.assign(server, quiet);
  try {
    return create();
  } finally {
    // The last one first, which an engine undoes most cheaply.
    for (const [key, wasOwn, value] of own.reverse()) {
      if (wasOwn) members[key] = value;
      else Reflect.deleteProperty(server, key);
    }
  }
}

/** The methods that install the list handlers, and the registry that each of those reads. */
export const LISTS = {
  'tools/list': { install: 'setToolRequestHandlers', registry: '_registeredTools', flag: '_toolHandlersInitialized' },
  'prompts/list': {
    install: 'setPromptRequestHandlers',
    registry: '_registeredPrompts',
    flag: '_promptHandlersInitialized',
  },
} as const;

export type ListMethod = keyof typeof LISTS;

/** Runs `install`, and passes the first handler that it sets for `method` through `wrap`. */
export function wrappingHandler(
  { server }: SdkServer,
  method: ListMethod,
  wrap: (handler: RequestHandler) => RequestHandler,
  install: () => void,
): void {
  const wasPatched = hasOwn(server, 'setRequestHandler');
  const original = server.setRequestHandler;
  let isFirst = true;
  server.setRequestHandler = (key, handler) => {
    // v2 names the method; v1 passes the request's zod schema.
    const name = typeof key === 'string' ? key : (key as { shape?: { method?: JsonObject } }).shape?.method?.value;
    const isWanted = isFirst && name === method;
    if (isWanted) isFirst = false;
    original.call(server, key, isWanted ? wrap(handler) : handler);
  };
  try {
    install();
  } finally {
    if (wasPatched) server.setRequestHandler = original;
    else Reflect.deleteProperty(server, 'setRequestHandler');
  }
}

/** Runs one of the SDK's own list handlers, which read their registry synchronously, on other entries. */
export function listingOnly(
  server: SdkServer,
  method: ListMethod,
  entries: Record<string, JsonObject>,
  list: () => unknown,
): ToolList {
  const registries = server as unknown as Record<string, object>;
  const { registry } = LISTS[method];
  const real = server[registry];
  registries[registry] = entries;
  try {
    return list() as ToolList;
  } finally {
    registries[registry] = real;
  }
}
