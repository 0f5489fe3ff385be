// Wires a server to the store, by overriding a few of the SDK's methods in a subclass or on one instance.
import type { JsonObject } from '../json.js';
import type { Converter } from '../store/converted.js';
import { type Context, CONTEXT, type Core, type Line } from './context.js';
import { listTools } from './list.js';
import type { CreateTool, Direction, SdkClass, SdkMethods, SdkServer, ToolList } from './members.js';
import { registration } from './registration.js';
import { sdkOf } from './sdk.js';
import { layoutOf } from './tool-layout.js';
import { watch } from './watch.js';

export function subclass(core: Core, line: Line, Base: SdkClass): SdkClass {
  const McpServer = (core.store.mode !== 'off' && line.extend?.(Base)) || class extends Base {};
  install(core, line, McpServer.prototype, Base.prototype);
  Object.defineProperty(McpServer, 'name', { value: 'McpServer' });
  // A server that a framework built from the SDK's class is still an instance of the imported McpServer.
  Object.defineProperty(McpServer, Symbol.hasInstance, {
    value(this: SdkClass, value: unknown) {
      return Function.prototype[Symbol.hasInstance].call(this === McpServer ? Base : this, value);
    },
  });
  return McpServer;
}

export function adopt(core: Core, line: Line, server: SdkServer): void {
  // The methods as they are now, with any that a framework has put on the instance.
  install(
    core,
    line,
    server,
    Object.assign(Object.create(Object.getPrototypeOf(server) as object), server) as SdkMethods,
  );
  const handlers = server.server._requestHandlers;
  const installed = handlers.get('tools/list');
  const { rewrite, advertise } = core;
  if (!installed || !(rewrite || advertise) || watch(sdkOf(server).prototype).has(server)) return;
  // Nothing is known of this handler, so it converts as before. What the user has configured must still show.
  handlers.set('tools/list', async (...args) => {
    const list = (await installed(...args)) as ToolList;
    const tools = list.tools.map(tool => {
      const entry = { ...tool };
      if (rewrite) entry.inputSchema = rewrite.apply(entry.inputSchema, 'input');
      if (rewrite && entry.outputSchema) entry.outputSchema = rewrite.apply(entry.outputSchema, 'output');
      return advertise?.(entry, server._registeredTools[entry.name]) ?? entry;
    });
    return { ...list, tools };
  });
}

// The base constructor may install handlers before a subclass's fields exist, so the context is on the target itself.
function install(core: Core, line: Line, target: SdkMethods, base: SdkMethods): void {
  const sdk = sdkOf(base);
  watch(sdk.prototype);
  const stock = stockMethods(sdk.prototype);
  const create = stock._createRegisteredTool as CreateTool | undefined;
  const context: Context = {
    core,
    sdk,
    line,
    base,
    methods: {},
    stock,
    layout: create && layoutOf(create),
    converters: { input: listing(core, sdk.input, 'input'), output: listing(core, sdk.output, 'output') },
    list: (method, server, handler) =>
      method === 'tools/list'
        ? listTools(context, server, handler)
        : (line.listPrompts?.(context, server, handler) ?? handler()),
  };
  for (const overrides of [registration, line.overrides, ...core.overrides]) {
    Object.assign(
      context.methods,
      overrides?.(context, Object.assign(Object.create(base) as SdkMethods, context.methods)),
    );
  }
  for (const [name, value] of [...Object.entries(context.methods), [CONTEXT, context] as const]) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

function listing({ rewrite }: Core, converter: Converter, direction: Direction): Converter {
  if (!rewrite) return converter;
  const convert = (schema: object): JsonObject | null => {
    const json = converter.convert(schema);
    return json && rewrite.apply(json, direction);
  };
  return { ...converter, id: converter.id + rewrite.id, convert };
}

/** A method of a class bears its own name and cannot be constructed. What a patch assigns in its place is unlike that. */
function stockMethods(prototype: SdkMethods): JsonObject {
  const entries = ['registerTool', 'tool', '_createRegisteredTool'].map(name => {
    const method: unknown = Reflect.get(prototype, name);
    const isDeclared = typeof method === 'function' && method.name === name && !('prototype' in method);
    return [name, isDeclared ? method : undefined];
  });
  return Object.fromEntries(entries) as JsonObject;
}
