import { setKeyword } from '../fixes/unsafe.js';
import { checkHeaders, DROPPED, HEADER_KEY, headerFrom } from '../headers.js';
import { quote, defineRule } from '../rule.js';

/** A token, as RFC 9110 defines it. */
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export const headerName = defineRule({
  name: 'header-name',
  level: 'error',
  description: 'An x-mcp-header value is not a valid header name.',
  help: 'Streamable HTTP clients drop the tool. Use only letters, digits and hyphens.',
  each: subject =>
    checkHeaders(
      subject,
      (_, header) => {
        if (typeof header === 'string' && TOKEN.test(header)) return undefined;
        const advice = `Write letters, digits and hyphens, such as ${quote(headerFrom(header) ?? 'Region')}.`;
        return `x-mcp-header is ${quote(header)}, which is not a header name. ${DROPPED} ${advice}`;
      },
      (code, { schema, fields }) =>
        setKeyword(code, HEADER_KEY, headerFrom(schema[HEADER_KEY]) ?? headerFrom(fields.join()) ?? ''),
    ),
});
