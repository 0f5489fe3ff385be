import { checkHeaders, DROPPED } from '../headers.js';
import { quote, type Rule } from '../rule.js';

export const headerDuplicate: Rule = subject => {
  const owners = new Map<string, string>();
  return checkHeaders(subject, ({ fields }, header) => {
    if (typeof header !== 'string') return undefined;
    const owner = owners.get(header.toLowerCase());
    if (owner === undefined) return void owners.set(header.toLowerCase(), fields.join('.'));
    const problem = `x-mcp-header ${quote(header)} is also used by ${quote(owner)}, and header names ignore case.`;
    return `${problem} ${DROPPED} Give each field its own name.`;
  });
};
