// Streamable HTTP clients drop a tool that has an invalid `x-mcp-header`.
import { fromPointer } from '../model/pointer.js';
import type { Difference } from './changes.js';
import type { Schema, SchemaDocument } from './schema/parse.js';

export const HEADER_KEY = 'x-mcp-header';
/** A token, as RFC 9110 defines it. */
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ['string', 'integer', 'boolean'];

function invalidHeaders({ nodes }: SchemaDocument): Schema[] {
  const taken = new Set<string>();
  return [...nodes.values()].filter(({ json, pointer = '' }) => {
    if (!(HEADER_KEY in json)) return false;
    const header = json[HEADER_KEY];
    const isNamed = typeof header === 'string' && HEADER_NAME.test(header);
    const isFirst = isNamed && taken.size < taken.add(header.toLowerCase()).size;
    return !isFirst || !HEADER_TYPES.includes(json.type) || !/^(\/properties\/[^/]*)+$/.test(pointer);
  });
}

export function compareHeaders(before: SchemaDocument, after: SchemaDocument): Difference[] {
  return (invalidHeaders(before).length > 0 ? [] : invalidHeaders(after)).map(({ json, pointer = '' }) => {
    const steps = fromPointer(pointer);
    const path = steps.filter((_, index) => steps[index - 1] === 'properties');
    return { kind: 'header-invalid', level: 'breaking', header: json[HEADER_KEY], path, pointer };
  });
}
