// What is peculiar to @modelcontextprotocol/sdk 1.x. It converts in `tools/list` only, and takes only real zod.
import { isZod4, markWithoutMetadata } from '../fingerprint/zod4.js';
import type { JsonObject } from '../json.js';
import type { Line } from './context.js';
import { type Direction, INPUT_ARGUMENT, OUTPUT_ARGUMENT, type RegisteredTool, SCHEMA_KEYS } from './members.js';
import { Pending, setSchema } from './pending.js';
import { pendingShape } from './raw-shape.js';

export const v1: Line = {
  name: 'v1',
  takesField: (field, first) =>
    typeof (field as JsonObject).safeParse === 'function' && isZod4(field) === isZod4(first),

  overrides(context, base) {
    function finish(tool: RegisteredTool, direction: Direction, given: unknown): void {
      if (given instanceof Pending) return setSchema(context, tool, direction, given);
      const stored = tool[SCHEMA_KEYS[direction]];
      if (stored && stored !== given) markWithoutMetadata(stored);
    }
    return {
      _createRegisteredTool(...args) {
        const isStock = base._createRegisteredTool === context.stock._createRegisteredTool;
        const input = isStock ? pendingShape(context, args[INPUT_ARGUMENT]) : args[INPUT_ARGUMENT];
        const output = isStock ? pendingShape(context, args[OUTPUT_ARGUMENT]) : args[OUTPUT_ARGUMENT];
        if (input instanceof Pending) args[INPUT_ARGUMENT] = undefined;
        if (output instanceof Pending) args[OUTPUT_ARGUMENT] = undefined;
        const tool = base._createRegisteredTool.apply(this, args);
        finish(tool, 'input', input);
        finish(tool, 'output', output);
        const { update } = tool;
        tool.update = updates => {
          update(updates);
          if (updates.paramsSchema) finish(tool, 'input', updates.paramsSchema);
          if (updates.outputSchema) finish(tool, 'output', updates.outputSchema);
        };
        return tool;
      },
    };
  },
};
