// The SDK still builds each entry of `tools/list`, from tools without schemas; the JSON is filled in afterwards.
import { type Context, convertedSchema } from './context.js';
import type { Converted } from '../store/converted.js';
import { declaredSchema } from '../defer/deferred.js';
import { hasOwn, type JsonObject } from '../json.js';
import type { RegisteredTool, RequestHandler, SdkServer, ToolList } from './sdk.js';

export interface ListPlan {
  registry: Record<string, JsonObject>;
  /** False if the list is not the one that the registry should have given. */
  fill(list: ToolList, access: 'shared' | 'copy'): boolean;
}

export function planList(context: Context, registered: Record<string, RegisteredTool>): ListPlan {
  const registry = Object.create(null) as Record<string, JsonObject>;
  const rows: { name: string; input?: Converted; output?: Converted }[] = [];
  for (const [name, tool] of Object.entries(registered)) {
    if (!tool.enabled) continue;
    const inputSchema = declaredSchema(tool, 'input');
    const outputSchema = declaredSchema(tool, 'output');
    const input = inputSchema && convertedSchema(context, inputSchema, 'input', name);
    const output = outputSchema && convertedSchema(context, outputSchema, 'output', name);
    const view = withoutSchemas(tool);
    // v2 scans each schema for a bad `x-mcp-header`. That is skipped only where the build has done it.
    if (input && !input.generated && context.sdk.line === 'v2') view.inputSchema = standIn(() => input.shared());
    registry[name] = view;
    rows.push({ name, input, output });
  }

  function fill({ tools }: ToolList, access: 'shared' | 'copy'): boolean {
    if (tools?.length !== rows.length || rows.some((row, index) => tools[index]!.name !== row.name)) return false;
    rows.forEach(({ input, output }, index) => {
      const entry = tools[index]!;
      if (input) entry.inputSchema = input[access]()!;
      const outputSchema = output?.[access]();
      if (outputSchema) entry.outputSchema = outputSchema;
    });
    return true;
  }
  return { registry, fill };
}

/** Copies by key, since reading a schema field could build or convert it. */
export function withoutSchemas(tool: RegisteredTool): JsonObject {
  const view: JsonObject = {};
  for (const key in tool) {
    if (key !== 'inputSchema' && key !== 'outputSchema' && key !== 'outputSchemaJson') view[key] = tool[key];
  }
  return view;
}

/** A Standard Schema that only converts. It is shown to SDK code and never to the user's. */
export function standIn(json: () => JsonObject | null): object {
  return { '~standard': { jsonSchema: { input: json, output: json } } };
}

/** Whether code other than the SDK's handles the list on its way out, and so might edit it. */
export function isListWrapped({ server }: SdkServer, installed: RequestHandler | undefined): boolean {
  const middleware = [...(server._requestMiddleware ?? []), ...(server._extensionMiddleware ?? [])];
  return (
    server._requestHandlers.get('tools/list') !== installed ||
    middleware.some(entry => entry.method === 'tools/list') ||
    (server.transport !== undefined && isTransportWrapped(server.transport))
  );
}

/** Fields in which the SDK's own transports keep another transport. */
const STOCK_INNER_TRANSPORTS = new Set(['_webStandardTransport', '_otherTransport']);

function isTransportWrapped(transport: object): boolean {
  let senders = 0;
  for (let above: object | null = transport; above; above = Object.getPrototypeOf(above) as object | null) {
    if (hasOwn(above, 'send')) senders++;
  }
  const holdsTransport = ([key, value]: [string, unknown]): boolean =>
    typeof (value as JsonObject | undefined)?.send === 'function' &&
    typeof (value as JsonObject).start === 'function' &&
    !STOCK_INNER_TRANSPORTS.has(key);
  return senders > 1 || hasOwn(transport, 'send') || Object.entries(transport).some(holdsTransport);
}
