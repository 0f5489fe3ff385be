import type { Subject } from './subject.js';

/** The sum over all tools, and the tool with which the running sum passes the limit, if it does. */
export function overflow(
  tools: Subject[],
  limit: number,
  sizeOf: (tool: Subject) => number,
): { total: number; about: Subject } | undefined {
  let total = 0;
  let about: Subject | undefined;
  for (const tool of tools) {
    total += sizeOf(tool);
    if (total > limit) about ??= tool;
  }
  return about && { total, about };
}
