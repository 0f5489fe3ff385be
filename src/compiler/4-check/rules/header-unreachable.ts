import { checkHeaders, DROPPED, isReachable } from '../headers.js';
import { quote, defineRule } from '../rule.js';

export const headerUnreachable = defineRule({
  name: 'header-unreachable',
  level: 'error',
  description: 'An x-mcp-header is not reached through "properties" alone.',
  help: 'Streamable HTTP clients drop the tool. Put the annotation on a plain field of the input object.',
  each: subject =>
    checkHeaders(subject, node => {
      if (isReachable(node)) return undefined;
      const place = node.detour === undefined ? 'on the root' : `under ${quote(node.detour)}`;
      const advice = /^(\$defs|definitions)$/.test(node.detour ?? '')
        ? subject.advise('input', {
            zod: 'Remove the `id` from its metadata.',
            json: 'Write the field in place of its "$ref".',
          })
        : 'Put it on a plain field of the input object.';
      return `x-mcp-header is ${place}, but must be reached through "properties" alone. ${DROPPED} ${advice}`;
    }),
});
