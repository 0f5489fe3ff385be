// Refuses an oversized batch. The SDK turns an error from `validateToolInput` into a result with `createToolError`.
import { Refusal } from '../arguments/refusal.js';
import { isZod3, zod3BeforeTransform } from '../fingerprint/zod3.js';
import { isZod4, zod4BeforeTransform } from '../fingerprint/zod4.js';
import { isJsonObject, type JsonObject } from '../json.js';
import type { Context, Feature } from '../sdk/context.js';
import { declaredSchema } from '../sdk/lazy-tool.js';
import type { RegisteredTool, SdkMethods, SdkServer } from '../sdk/members.js';
import { jsonOrNothing } from '../sdk/pending.js';
import { advertiseCaps, fieldLimit } from './listing.js';

type Fields = readonly string[];

export function batchCaps(limit: number, tools: readonly (readonly [tool: string, fields: Fields])[]): Feature {
  const byName = new Map(tools);
  /** A cap follows its tool through `update({ name })`. */
  const byTool = new WeakMap<object, Fields>();
  const fieldsOf = (name: string, tool: object | undefined): Fields | undefined =>
    byName.get(name) ?? (tool && byTool.get(tool));
  const follow = (name: string, tool: RegisteredTool): RegisteredTool => {
    if (byName.has(name)) byTool.set(tool, byName.get(name)!);
    return tool;
  };

  return core => {
    core.advertise = (entry, tool) => {
      const fields = fieldsOf(entry.name, tool);
      return fields ? advertiseCaps(entry, fields, limit) : entry;
    };
    core.stepAside = () => {
      throw new Error(
        '[mcp-aot] This version of the MCP SDK is not supported, so the configured batch caps cannot be enforced.',
      );
    };
    core.overrides.push((context, base) => {
      for (const [name, tool] of Object.entries((base as Partial<SdkServer>)._registeredTools ?? {}))
        follow(name, tool);
      return {
        _createRegisteredTool(...args) {
          return follow(String(args[0]), base._createRegisteredTool.apply(this, args));
        },
        ...refusing(context, base, limit, fieldsOf),
      };
    });
  };
}

function refusing(
  context: Context,
  base: SdkMethods,
  configured: number,
  fieldsOf: (name: string, tool: object) => Fields | undefined,
): Partial<SdkMethods> {
  /** Refusals on their way to `createToolError`, which gets only the text. */
  const structured: string[] = [];

  function refuseOversized(tool: RegisteredTool, name: string, args: unknown, fields: Fields): void {
    // The configured limit holds even for a schema that cannot be listed.
    const json = jsonOrNothing(context, declaredSchema(tool, 'inputSchema'), 'input') ?? {};
    for (const field of fields) {
      const received = isJsonObject(args) ? countItems(args[field]) : 0;
      const limit = fieldLimit(json, field, configured);
      if (received <= limit) continue;
      const message = `"${field}" has ${received} items, but ${name} takes at most ${limit}. Split the batch.`;
      const text = JSON.stringify({ code: 'INVALID_INPUT', message, retryable: false, limit, received });
      // v1 clients check structured content against the output schema, even on an error.
      if (!declaredSchema(tool, 'outputSchema')) structured.push(text);
      throw new Refusal(text);
    }
  }

  return {
    async validateToolInput(tool, args, name) {
      const fields = fieldsOf(name, tool);
      if (!fields) return base.validateToolInput.call(this, tool, args, name);
      refuseOversized(tool, name, args, fields);
      // `z.preprocess` can make an array out of anything, and a transform of the root can then put it anywhere.
      const isCounted = isJsonObject(args) && fields.every(field => Array.isArray(args[field]));
      const object = isCounted ? undefined : beforeTransforms(tool.inputSchema);
      if (object) refuseOversized(tool, name, (await object['~standard'].validate(args ?? {})).value, fields);
      const parsed = await base.validateToolInput.call(this, tool, args, name);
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

interface Validator {
  '~standard': { validate(value: unknown): Promise<JsonObject> | JsonObject };
}

/** Undefined for a root that transforms nothing. */
function beforeTransforms(root: object | undefined): Validator | undefined {
  const inner =
    root && (isZod4(root) ? zod4BeforeTransform(root) : isZod3(root) ? zod3BeforeTransform(root) : undefined);
  return inner && (beforeTransforms(inner) ?? (inner as Validator));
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
