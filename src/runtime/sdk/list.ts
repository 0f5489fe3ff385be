// The SDK still builds each entry of `tools/list`, from views of the tools without schemas. The JSON is filled in after.
import type { JsonObject } from '../json.js';
import type { Context } from './context.js';
import { lazyToolOf } from './lazy-tool.js';
import { listingOnly, type RegisteredTool, type SdkServer, type ToolList } from './members.js';
import { lookUpListed, standIn } from './pending.js';

interface Listed {
  name: string;
  tool: RegisteredTool;
  input?: JsonObject | null;
  output?: JsonObject | null;
}

/** `stock` is the SDK's own handler, with nobody's wrapper around it. */
export function listTools(context: Context, server: SdkServer, stock: () => unknown): ToolList {
  const keys = (context.listedKeys ??= keysReadBy(server, stock));
  const views = Object.create(null) as Record<string, JsonObject>;
  const rows: Listed[] = [];
  const registry = server._registeredTools;
  for (const name of Object.keys(registry)) {
    const tool = registry[name]!;
    const lazy = lazyToolOf(tool);
    if (!(lazy ? lazy.peek('enabled') : tool.enabled)) continue;
    const inputSchema = (lazy ? lazy.peek('inputSchema') : tool.inputSchema) as object | undefined;
    const outputSchema = (lazy ? lazy.peek('outputSchema') : tool.outputSchema) as object | undefined;
    const converted = inputSchema && lookUpListed(context, inputSchema, 'input', name);
    const input = converted?.json();
    const view: JsonObject = (views[name] = {});
    for (const key of keys) view[key] = lazy ? lazy.peek(key) : tool[key];
    // v2 scans each schema for a bad `x-mcp-header`. That is skipped only where the build has done it.
    if (input && converted!.origin !== 'build' && context.sdk.line === 'v2') view.inputSchema = standIn(() => input);
    rows.push({
      name,
      tool,
      input,
      output: outputSchema && lookUpListed(context, outputSchema, 'output', name).json(),
    });
  }

  const list = listingOnly(server, 'tools/list', views, stock);
  const { tools } = list;
  if (tools?.length !== rows.length || rows.some((row, index) => tools[index]!.name !== row.name)) {
    context.core.stepAside();
    return stock() as ToolList;
  }
  const { advertise } = context.core;
  rows.forEach(({ tool, input, output }, index) => {
    const entry = tools[index]!;
    if (input) entry.inputSchema = input;
    if (output) entry.outputSchema = output;
    if (advertise) tools[index] = advertise(entry, tool);
  });
  return list;
}

/** Asks the handler itself, so that a field which a later SDK adds is not lost. */
function keysReadBy(server: SdkServer, stock: () => unknown): string[] {
  const keys = new Set<string>();
  const spy = new Proxy({}, { get: (_, key: string) => (keys.add(key), key === 'enabled' || undefined) });
  listingOnly(server, 'tools/list', { spy }, stock);
  return [...keys].filter(key => !/^(in|out)putSchema/.test(key));
}
