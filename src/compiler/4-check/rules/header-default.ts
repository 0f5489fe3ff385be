import { checkHeaders } from '../headers.js';
import type { Rule } from '../rule.js';

export const headerDefault: Rule = subject =>
  checkHeaders(
    subject,
    ({ schema }) =>
      'default' in schema &&
      'When this field is omitted no header is sent, so a proxy never sees its default. Remove the default and require the field.',
  );
