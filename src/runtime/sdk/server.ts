// Wires a server to the store, by overriding a few of the SDK's methods in a subclass or on one instance.
import { batchOverrides } from '../batch/calls.js';
import { advertiseCaps } from '../batch/listing.js';
import type { Context } from './context.js';
import { hasOwn } from '../json.js';
import { isListWrapped, planList } from './list.js';
import {
  hasExpectedFields,
  type RequestHandler,
  type Sdk,
  type SdkClass,
  type SdkMethods,
  type SdkServer,
  type ToolList,
  withTools,
  wrappingHandler,
} from './sdk.js';
import { adoptV1List, v1Overrides } from './v1.js';
import { adoptV2List, listPrompts, v2Overrides } from './v2.js';

/** What lies behind each `_createRegisteredTool` that this runtime has installed. */
export const wired = new WeakMap<object, { sdk: Sdk; base: SdkMethods }>();

export function subclass(context: Context, Base: SdkClass): SdkClass {
  const McpServer = class extends Base {};
  install(context, McpServer.prototype, Base.prototype);
  Object.defineProperty(McpServer, 'name', { value: 'McpServer' });
  // A server that a framework built from the SDK's class is still an instance of the imported McpServer.
  Object.defineProperty(McpServer, Symbol.hasInstance, {
    value(this: SdkClass, value: unknown) {
      return Function.prototype[Symbol.hasInstance].call(this === McpServer ? Base : this, value);
    },
  });
  return McpServer;
}

export function adopt(context: Context, server: SdkServer): void {
  // The methods as they are now, with any that a framework has put on the instance.
  const base = Object.assign(Object.create(Object.getPrototypeOf(server) as object), server) as SdkMethods;
  install(context, server, base);

  if (server._toolHandlersInitialized) adoptList(context, server);
  const handlers = server.server._requestHandlers;
  const prompts = context.sdk.line === 'v2' && server._promptHandlersInitialized && handlers.get('prompts/list');
  if (prompts) handlers.set('prompts/list', listPrompts(context, server, prompts));
}

function adoptList(context: Context, server: SdkServer): void {
  const handlers = server.server._requestHandlers;
  const installed = handlers.get('tools/list');
  if (!installed) return;
  const list = (context.sdk.line === 'v2' ? adoptV2List : adoptV1List)(context, server, installed);
  handlers.set('tools/list', async (...args) => withCaps(context, (await list(...args)) as ToolList));
}

function install(context: Context, target: SdkMethods, base: SdkMethods): void {
  const methods = {
    ...listOverride(context, base),
    ...(context.sdk.line === 'v2' ? v2Overrides : v1Overrides)(context, base),
    ...(context.batchTools.size > 0 && batchOverrides(context, base)),
  };
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
  wired.set(target._createRegisteredTool, { sdk: context.sdk, base });
}

// The base constructor may call this before a subclass's fields exist, so no state lives on the instance.
function listOverride(context: Context, base: SdkMethods): Partial<SdkMethods> {
  return {
    setToolRequestHandlers() {
      const installStock = (): void => base.setToolRequestHandlers.call(this);
      if (this._toolHandlersInitialized) return installStock();
      if (!hasExpectedFields(this)) {
        context.stepAside();
        return installStock();
      }
      // A framework's override may install a handler of its own.
      if (base.setToolRequestHandlers !== context.sdk.prototype.setToolRequestHandlers) {
        const before = this.server._requestHandlers.get('tools/list');
        installStock();
        if (this.server._requestHandlers.get('tools/list') !== before) adoptList(context, this);
        return;
      }
      // A patched `setRequestHandler` wraps what it is given, so then no handler counts as unwrapped.
      const isPatched = hasOwn(this.server, 'setRequestHandler');
      const wrap =
        (stock: RequestHandler): RequestHandler =>
        (...args) =>
          listTools(context, this, () => stock(...args) as ToolList, isListWrapped(this, unwrapped));
      wrappingHandler(this, 'tools/list', wrap, installStock);
      const unwrapped = isPatched ? undefined : this.server._requestHandlers.get('tools/list');
    },
  };
}

function listTools(context: Context, server: SdkServer, stock: () => ToolList, isWrapped: boolean): ToolList {
  const plan = planList(context, server._registeredTools);
  const list = withTools(server, plan.registry, stock);
  if (plan.fill(list, isWrapped ? 'copy' : 'shared')) return withCaps(context, list);
  context.stepAside();
  return stock();
}

function withCaps({ batchTools, batchLimit }: Context, list: ToolList): ToolList {
  if (batchTools.size === 0) return list;
  const tools = list.tools.map(tool => {
    const fields = batchTools.get(tool.name);
    return fields ? advertiseCaps(tool, fields, batchLimit) : tool;
  });
  return { ...list, tools };
}
