// What is peculiar to @modelcontextprotocol/sdk 1.x. It converts in `tools/list` only, and takes only real zod.
import type { Context } from './context.js';
import { Deferred, setSchema } from '../defer/deferred.js';
import { markWithoutMetadata } from '../fingerprint/zod4.js';
import { type ListPlan, planList } from './list.js';
import {
  type Direction,
  INPUT_ARGUMENT,
  OUTPUT_ARGUMENT,
  type RegisteredTool,
  type RequestHandler,
  SCHEMA_KEYS,
  type SdkMethods,
  type SdkServer,
  type ToolList,
} from './sdk.js';
import { withViews } from './stock-reader.js';

export function v1Overrides({ sdk }: Context, base: SdkMethods): Partial<SdkMethods> {
  function finish(tool: RegisteredTool, direction: Direction, given: unknown): void {
    if (given instanceof Deferred) return setSchema(sdk, tool, direction, given);
    const stored = tool[SCHEMA_KEYS[direction]];
    if (stored && stored !== given) markWithoutMetadata(stored);
  }
  return {
    _createRegisteredTool(...args) {
      const input = args[INPUT_ARGUMENT];
      const output = args[OUTPUT_ARGUMENT];
      if (input instanceof Deferred) args[INPUT_ARGUMENT] = undefined;
      if (output instanceof Deferred) args[OUTPUT_ARGUMENT] = undefined;
      const tool = base._createRegisteredTool.apply(this, args);
      finish(tool, 'input', input);
      finish(tool, 'output', output);
      const update = tool.update;
      tool.update = updates => {
        update(updates);
        if (updates.paramsSchema) finish(tool, 'input', updates.paramsSchema);
        if (updates.outputSchema) finish(tool, 'output', updates.outputSchema);
      };
      return tool;
    },
  };
}

/**
 * Takes over a list handler that was installed earlier. The JSON can be filled in only after it has answered, which is
 * too late for a wrapper, so anything but the SDK's bare handler gets the real tools and converts them.
 */
export function adoptV1List(context: Context, server: SdkServer, installed: RequestHandler): RequestHandler {
  return async (...args) => {
    let plan = undefined as ListPlan | undefined;
    const list = await withViews(context.sdk, server, '_registeredTools', installed, args, (tools, reader) =>
      reader === 'stock' ? (plan = planList(context, tools)).registry : tools,
    );
    if (!plan || plan.fill(list as ToolList, 'copy')) return list;
    context.stepAside();
    return installed(...args);
  };
}
