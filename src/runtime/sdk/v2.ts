// What is peculiar to @modelcontextprotocol/server 2.x. It converts through Standard Schema, in several places.
import { type Context, convertedSchema } from './context.js';
import { declaredSchema, setSchema } from '../defer/deferred.js';
import type { JsonObject } from '../json.js';
import { standIn, withoutSchemas } from './list.js';
import {
  type Direction,
  INPUT_ARGUMENT,
  OUTPUT_ARGUMENT,
  type RegisteredPrompt,
  type RegisteredTool,
  type RequestHandler,
  type SdkMethods,
  type SdkServer,
  wrappingHandler,
} from './sdk.js';
import { withViews } from './stock-reader.js';

export function v2Overrides(context: Context, base: SdkMethods): Partial<SdkMethods> {
  const { sdk } = context;
  return {
    // 2.0.0 converts at registration, and every version when `update` brings an output schema.
    _createRegisteredTool(...args) {
      const name = String(args[0]);
      const input = args[INPUT_ARGUMENT] as object | undefined;
      const output = args[OUTPUT_ARGUMENT] as object | undefined;
      args[INPUT_ARGUMENT] = lazyStandIn(context, input, 'input', name, 'shared');
      args[OUTPUT_ARGUMENT] = lazyStandIn(context, output, 'output', name, 'shared');
      const tool = base._createRegisteredTool.apply(this, args);
      setSchema(sdk, tool, 'input', input);
      setSchema(sdk, tool, 'output', output);
      const update = tool.update;
      tool.update = updates => {
        const outputSchema = updates.outputSchema as object | undefined;
        if (!outputSchema) return update(updates);
        update({ ...updates, outputSchema: lazyStandIn(context, outputSchema, 'output', name, 'shared') });
        tool.outputSchema = outputSchema;
      };
      return tool;
    },

    // Read on each HTTP call, to check the `Mcp-Param-*` headers.
    toolInputSchemaJson(name) {
      const tool = this._registeredTools[name];
      const schema = tool?.enabled ? declaredSchema(tool, 'input') : undefined;
      return schema ? jsonOrNothing(context, schema, 'input', name) : base.toolInputSchemaJson?.call(this, name);
    },

    // Right after this, the SDK reads `outputSchemaJson`, whose getter would convert.
    validateToolOutput(tool, result, name) {
      const schema = declaredSchema(tool, 'output');
      if (schema) tool.outputSchemaJson = jsonOrNothing(context, schema, 'output', name);
      return base.validateToolOutput.call(this, tool, result, name);
    },

    setPromptRequestHandlers() {
      const install = (): void => base.setPromptRequestHandlers.call(this);
      if (this._promptHandlersInitialized) return install();
      wrappingHandler(this, 'prompts/list', handler => listPrompts(context, this, handler), install);
    },
  };
}

export function listPrompts(context: Context, server: SdkServer, handler: RequestHandler): RequestHandler {
  const view = (prompt: RegisteredPrompt, name: string): JsonObject => ({
    ...prompt,
    argsSchema: lazyStandIn(context, prompt.argsSchema, 'input', name, 'shared'),
  });
  return (...args) =>
    withViews(context.sdk, server, '_registeredPrompts', handler, args, (prompts, reader) =>
      reader === 'foreign' ? prompts : mapValues(prompts, view),
    );
}

/** Takes over a list handler that was installed earlier. It may be someone's wrapper, so it gets whole copies. */
export function adoptV2List(context: Context, server: SdkServer, installed: RequestHandler): RequestHandler {
  const view = (tool: RegisteredTool, name: string): JsonObject => ({
    ...withoutSchemas(tool),
    inputSchema: lazyStandIn(context, declaredSchema(tool, 'input'), 'input', name, 'copy'),
    outputSchema: lazyStandIn(context, declaredSchema(tool, 'output'), 'output', name, 'copy'),
  });
  return (...args) =>
    withViews(context.sdk, server, '_registeredTools', installed, args, (tools, reader) =>
      reader === 'foreign' ? tools : mapValues(tools, view),
    );
}

function lazyStandIn(
  context: Context,
  schema: object | undefined,
  direction: Direction,
  name: string,
  access: 'shared' | 'copy',
): object | undefined {
  return schema && standIn(() => convertedSchema(context, schema, direction, name)[access]());
}

/** On a call the SDK ignores a failed conversion, which `tools/list` reports. */
function jsonOrNothing(context: Context, schema: object, direction: Direction, name: string): JsonObject | undefined {
  try {
    return convertedSchema(context, schema, direction, name).shared() ?? undefined;
  } catch {
    return undefined;
  }
}

function mapValues<Value>(
  record: Record<string, Value>,
  map: (value: Value, key: string) => JsonObject,
): Record<string, JsonObject> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}
