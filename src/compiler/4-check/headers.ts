import type { Finding } from './rule.js';
import type { SchemaNode } from './schema-nodes.js';
import type { Code, Traced } from './source/code.js';
import type { Subject } from './subject.js';

export const HEADER_KEY = 'x-mcp-header';
export const DROPPED = 'Streamable HTTP clients will drop the tool.';

/** Asks about each annotation of the input schema. A message makes a finding, and `trace` gives its fix. */
export function checkHeaders(
  subject: Subject,
  check: (node: SchemaNode, header: unknown) => string | false | undefined,
  trace?: (code: Code, node: SchemaNode) => Traced | undefined,
): Finding[] {
  return subject.nodes('input').flatMap(node => {
    const message = HEADER_KEY in node.schema && check(node, node.schema[HEADER_KEY]);
    return message ? [{ message, role: 'input' as const, at: node, trace: (code: Code) => trace?.(code, node) }] : [];
  });
}

export function isReachable({ detour, pointer }: SchemaNode): boolean {
  return detour === undefined && pointer.length > 0;
}

/** A header name that is made of the words in a text. */
export function headerFrom(text: unknown): string | undefined {
  return typeof text === 'string' ? text.match(/[A-Za-z\d]+/g)?.join('-') : undefined;
}
