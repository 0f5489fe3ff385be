// Refuses an oversized batch. The SDK turns an error from `validateToolInput` into a result with `createToolError`.
import { fieldLimit } from './listing.js';
import { type Context, convertedSchema } from '../sdk/context.js';
import { declaredSchema } from '../defer/deferred.js';
import { isJsonObject, type JsonObject } from '../json.js';
import type { RegisteredTool, SdkMethods } from '../sdk/sdk.js';

export function batchOverrides(context: Context, base: SdkMethods): Partial<SdkMethods> {
  /** Refusals on their way to `createToolError`, which gets only the text. */
  const structured: string[] = [];

  function refuseOversized(tool: RegisteredTool, name: string, args: unknown, fields: readonly string[]): void {
    for (const field of fields) {
      const received = isJsonObject(args) ? countItems(args[field]) : 0;
      const limit = fieldLimit(inputJson(context, tool, name), field, context.batchLimit);
      if (received <= limit) continue;
      const message = `"${field}" has ${received} items, but ${name} takes at most ${limit}. Split the batch.`;
      const text = JSON.stringify({ code: 'INVALID_INPUT', message, retryable: false, limit, received });
      // v1 clients check structured content against the output schema, even on an error.
      if (!declaredSchema(tool, 'output')) structured.push(text);
      throw new Error(text);
    }
  }

  return {
    async validateToolInput(tool, args, name) {
      const fields = context.batchTools.get(name) ?? [];
      refuseOversized(tool, name, args, fields);
      const parsed = await base.validateToolInput.call(this, tool, args, name);
      // `z.preprocess` can make an array out of anything.
      refuseOversized(tool, name, parsed, fields);
      return parsed;
    },

    createToolError(message) {
      const result = base.createToolError.call(this, message);
      const position = structured.indexOf(message);
      if (position === -1) return result;
      structured.splice(position, 1);
      return { ...result, structuredContent: JSON.parse(message) as JsonObject };
    },
  };
}

/** Models often send an array as JSON text; counting it here spares validating its items. */
function countItems(value: unknown): number {
  if (typeof value !== 'string') return Array.isArray(value) ? value.length : 0;
  try {
    return value.trimStart().startsWith('[') ? countItems(JSON.parse(value)) : 0;
  } catch {
    return 0;
  }
}

function inputJson(context: Context, tool: RegisteredTool, name: string): JsonObject {
  const schema = declaredSchema(tool, 'input');
  try {
    return (schema && convertedSchema(context, schema, 'input', name).shared()) ?? {};
  } catch {
    // The configured limit holds even for a schema that cannot be listed.
    return {};
  }
}
