import { checkHeaders, DROPPED, isReachable } from '../headers.js';
import { quote, type Rule } from '../rule.js';

export const headerUnreachable: Rule = subject =>
  checkHeaders(subject, node => {
    if (isReachable(node)) return undefined;
    const place = node.detour === undefined ? 'on the root' : `under ${quote(node.detour)}`;
    const advice = /^(\$defs|definitions)$/.test(node.detour ?? '')
      ? 'Remove the `id` from its metadata, or annotate a field that is written in place.'
      : 'Put it on a plain field of the input object.';
    return `x-mcp-header is ${place}, but must be reached through "properties" alone. ${DROPPED} ${advice}`;
  });
