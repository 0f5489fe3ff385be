import { setKeyword } from '../fixes/unsafe.js';
import { checkHeaders, DROPPED, HEADER_KEY, headerFrom } from '../headers.js';
import { quote, defineRule } from '../rule.js';

export const headerDuplicate = defineRule({
  name: 'header-duplicate',
  level: 'error',
  description: 'Two fields of one tool have the same x-mcp-header.',
  help: 'Header names ignore case, and Streamable HTTP clients drop the tool. Give each field its own name.',
  each: subject => {
    const owners = new Map<string, string>();
    return checkHeaders(
      subject,
      ({ fields }, header) => {
        if (typeof header !== 'string') return undefined;
        const owner = owners.get(header.toLowerCase());
        if (owner === undefined) return void owners.set(header.toLowerCase(), fields.join('.'));
        const problem = `x-mcp-header ${quote(header)} is also used by ${quote(owner)}, and header names ignore case.`;
        return `${problem} ${DROPPED} Give each field its own name.`;
      },
      (code, { schema, fields }) =>
        setKeyword(code, HEADER_KEY, headerFrom(`${fields.join()} ${String(schema[HEADER_KEY])}`)!),
    );
  },
});
