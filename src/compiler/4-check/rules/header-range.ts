import { addSafeBounds } from '../fixes/unsafe.js';
import { checkHeaders } from '../headers.js';
import { defineRule } from '../rule.js';

export const headerRange = defineRule({
  name: 'header-range',
  level: 'warning',
  description: 'An integer with x-mcp-header has no safe bounds.',
  help: 'A header cannot carry a larger integer exactly. Give it a minimum and a maximum.',
  each: subject =>
    checkHeaders(
      subject,
      ({ schema }) => {
        if (schema.type !== 'integer') return undefined;
        const listed = [schema.enum ?? schema.const ?? []].flat();
        const bounds = [schema.minimum ?? schema.exclusiveMinimum, schema.maximum ?? schema.exclusiveMaximum];
        const isSafe = (value: unknown): boolean =>
          typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
        if ((listed.length > 0 ? listed : bounds).every(isSafe)) return undefined;
        return 'This integer may exceed ±(2^53 − 1), which a header cannot carry exactly. Give it a minimum and a maximum.';
      },
      addSafeBounds,
    ),
});
