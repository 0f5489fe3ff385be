import * as z from 'zod';
import { bytesOf } from '../../../contract/sizes.js';
import { isJsonObject } from '../../../model/json.js';
import { defineRule } from '../rule.js';

// Codex measures a schema after it has dropped all keywords but these, and has turned `const` into `enum`.
const HOLDS_DATA = new Set(['$ref', 'type', 'description', 'enum', 'minItems', 'required']);
const HOLDS_SCHEMAS = new Set(['items', 'additionalProperties', 'anyOf', 'oneOf', 'allOf']);
const NAMES_SCHEMAS = new Set(['properties', '$defs', 'definitions']);

export const schemaSize = defineRule({
  name: 'schema-size',
  level: 'warning',
  description: 'An input schema is so large that Codex strips its descriptions.',
  help: 'The model then sees only names and types. Shorten the descriptions, or split the tool.',
  options: z.strictObject({ maxBytes: z.int().positive().default(5000).describe('The most bytes, as Codex counts.') }),
  each(subject, { options: { maxBytes } }) {
    const json = subject.json('input');
    const bytes = json && bytesOf(json) > maxBytes ? bytesOf(counted(json) as object) : 0;
    if (bytes <= maxBytes) return [];
    const problem = `The input schema has ${bytes} bytes as Codex counts them. Over ${maxBytes}, it strips every description from it.`;
    return [{ role: 'input', message: `${problem} Shorten the descriptions, or split the tool.` }];
  },
});

function counted(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(counted);
  if (!isJsonObject(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (keyword === 'const') return [['enum', [value]]];
    if (HOLDS_SCHEMAS.has(keyword)) return [[keyword, counted(value)]];
    if (!NAMES_SCHEMAS.has(keyword) || !isJsonObject(value)) return HOLDS_DATA.has(keyword) ? [[keyword, value]] : [];
    return [[keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, counted(child)]))]];
  });
  return Object.fromEntries(entries);
}
