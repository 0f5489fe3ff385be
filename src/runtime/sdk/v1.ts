// What is peculiar to @modelcontextprotocol/sdk 1.x. It converts in `tools/list` only, and takes only real zod.
import { isZod4, markWithoutMetadata } from '../fingerprint/zod4.js';
import type { JsonObject } from '../json.js';
import type { Line } from './context.js';
import { withLazyAjv } from './lazy-ajv.js';
import { INPUT_ARGUMENT, OUTPUT_ARGUMENT } from './members.js';
import { Pending } from './pending.js';
import { pendingShape } from './raw-shape.js';

export const v1: Line = {
  name: 'v1',
  extend: withLazyAjv,
  takesField: (field, first) =>
    typeof (field as JsonObject).safeParse === 'function' && isZod4(field) === isZod4(first),

  prepareTool(context, server, args) {
    args[INPUT_ARGUMENT] = pendingShape(context, server, args[INPUT_ARGUMENT]);
    args[OUTPUT_ARGUMENT] = pendingShape(context, server, args[OUTPUT_ARGUMENT]);
    return isTakenAsItIs(args[INPUT_ARGUMENT]) && isTakenAsItIs(args[OUTPUT_ARGUMENT]);
  },

  createTool(_, create, server, args) {
    const tool = create.apply(
      server,
      args.map(argument => (argument instanceof Pending ? undefined : argument)),
    );
    const [input, output] = [args[INPUT_ARGUMENT], args[OUTPUT_ARGUMENT]];
    if (input instanceof Pending) tool.inputSchema = input;
    if (output instanceof Pending) tool.outputSchema = output;
    noteRoot(tool.inputSchema, input);
    noteRoot(tool.outputSchema, output);
    const { update } = tool;
    tool.update = updates => {
      update(updates);
      if (updates.paramsSchema) noteRoot(tool.inputSchema, updates.paramsSchema);
      if (updates.outputSchema) noteRoot(tool.outputSchema, updates.outputSchema);
    };
    return tool;
  },
};

function isTakenAsItIs(schema: unknown): boolean {
  if (schema === undefined || schema instanceof Pending) return true;
  return typeof schema === 'object' && schema !== null && ('_def' in schema || '_zod' in schema);
}

/** What the SDK has stored in place of what it was given is a root that it built from a raw shape. */
function noteRoot(stored: object | undefined, given: unknown): void {
  if (stored && stored !== given) markWithoutMetadata(stored);
}
