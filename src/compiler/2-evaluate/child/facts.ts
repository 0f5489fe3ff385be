import type { SchemaFacts } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { LIMITS } from '../../../model/limits.js';
import { fieldSchema, isZod4, zodVersion } from '../../../runtime/build-time.js';
import { type Child, childrenOf, hasMaxLength, isZod, kindOf, metadataOf, patternsOf } from './zod-tree.js';

const COLLECTIONS = new Set(['object', 'array', 'record', 'tuple', 'map', 'set']);
/** Converters drop or rename these on purpose. */
const UNLISTED_METADATA = new Set(['id', 'default', 'examples']);

export function factsOf(schema: object, json: JsonObject | null): SchemaFacts {
  if (!isZod(schema)) return { library: 'other', hasFields: false, droppedRegexFlags: [], unboundedArrays: [] };
  const fields = cores(schema)
    .flatMap(childrenOf)
    .filter(({ key }) => key !== undefined);
  const isUnbounded = ({ schema: field }: Child): boolean => {
    const arrays = cores(field).filter(core => kindOf(core) === 'array');
    return arrays.length > 0 && !arrays.some(hasMaxLength);
  };
  return {
    library: isZod4(schema) ? 'zod4' : 'zod3',
    zodVersion: zodVersion(fields[0]?.schema ?? schema),
    hasFields: fields.length > 0,
    droppedRegexFlags: regexFlags(schema, [], new Set()),
    unboundedArrays: fields.filter(isUnbounded).map(({ key }) => key!),
    lostMetadata: json ? lostMetadata(fields, json) : undefined,
  };
}

/** The objects and arrays that a schema stands for, inside wrappers, unions and pipes. */
function cores(schema: object, depth = 0): object[] {
  if (COLLECTIONS.has(kindOf(schema))) return [schema];
  return depth > 12 ? [] : childrenOf(schema).flatMap(child => cores(child.schema, depth + 1));
}

function regexFlags(schema: object, path: string[], visited: Set<object>): SchemaFacts['droppedRegexFlags'] {
  if (visited.has(schema) || path.length > LIMITS.schemaDepth) return [];
  visited.add(schema);
  const own = patternsOf(schema).map(({ flags }) => ({ path, flags: flags.replace(/[^ims]/g, '') }));
  const inner = childrenOf(schema).flatMap(child =>
    regexFlags(child.schema, child.key === undefined ? path : [...path, child.key], visited),
  );
  return [...own.filter(({ flags }) => flags), ...inner];
}

function lostMetadata(fields: Child[], json: JsonObject): SchemaFacts['lostMetadata'] {
  const lost = fields.find(({ key, schema }) => {
    const listed = fieldSchema(json, key!);
    const isLost = ([name, value]: [string, unknown]): boolean =>
      !UNLISTED_METADATA.has(name) && typeof value === 'string' && listed?.[name] === undefined;
    return listed && Object.entries(metadataOf(schema)).some(isLost);
  });
  return lost && { path: [lost.key!], version: zodVersion(lost.schema) };
}
