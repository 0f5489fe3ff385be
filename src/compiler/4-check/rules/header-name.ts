import { checkHeaders, DROPPED } from '../headers.js';
import { quote, type Rule } from '../rule.js';

/** A token, as RFC 9110 defines it. */
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export const headerName: Rule = subject =>
  checkHeaders(subject, (_, header) => {
    if (typeof header === 'string' && TOKEN.test(header)) return undefined;
    const repaired = typeof header === 'string' ? header.match(/[A-Za-z\d]+/g)?.join('-') : undefined;
    const advice = `Write letters, digits and hyphens, such as ${quote(repaired ?? 'Region')}.`;
    return `x-mcp-header is ${quote(header)}, which is not a header name. ${DROPPED} ${advice}`;
  });
