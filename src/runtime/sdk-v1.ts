// What is peculiar to @modelcontextprotocol/sdk 1.x. It converts in `tools/list` only, and takes only real zod.
import type { Context } from './context.js';
import { Deferred, setSchema } from './deferred.js';
import { markWithoutMetadata } from './fingerprint/zod4.js';
import { planList } from './list.js';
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
  withRegistry,
} from './sdk.js';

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
 * Takes over a list handler that was installed earlier, and so may be someone's wrapper around the SDK's. The SDK's own
 * returns a settled promise. One that does not may read the schemas, so from then on it gets the real tools.
 */
export function adoptV1List(context: Context, server: SdkServer, installed: RequestHandler): RequestHandler {
  let isForeign = false;
  return async (...args) => {
    if (isForeign) return installed(...args);
    const plan = planList(context, server);
    const answer = withRegistry(server, '_registeredTools', plan.registry, () => installed(...args));
    const settled = await Promise.race([answer, Promise.resolve(undefined)]);
    if (settled && plan.fill(settled as ToolList, 'copy')) return settled;
    isForeign = true;
    return installed(...args);
  };
}
