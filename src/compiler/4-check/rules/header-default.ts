import { removeDefault } from '../fixes/unsafe.js';
import { checkHeaders } from '../headers.js';
import { defineRule } from '../rule.js';

export const headerDefault = defineRule({
  name: 'header-default',
  level: 'warning',
  description: 'A field with x-mcp-header has a default.',
  help: 'No header is sent for an omitted field, so a proxy never sees the default. Require the field.',
  each: subject =>
    checkHeaders(
      subject,
      ({ schema }) =>
        'default' in schema &&
        'When this field is omitted no header is sent, so a proxy never sees its default. Remove the default and require the field.',
      removeDefault,
    ),
});
