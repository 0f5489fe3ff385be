import type { FieldFacts, Mistake, SchemaFacts } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { fieldSchema, isZod4, zodVersion } from '../../../runtime/build-time.js';
import { mayBeOmitted, refusesStrings, unsatisfiableKind } from './acceptance.js';
import { mistakeAmong } from './mistakes.js';
import {
  type Child,
  childrenOf,
  descendantsOf,
  hasMaxLength,
  isCoerced,
  isDescribed,
  isZod,
  kindOf,
  metadataOf,
  patternsOf,
  stepsOf,
} from './zod-tree.js';

const COLLECTIONS = new Set(['object', 'array', 'record', 'tuple', 'map', 'set']);
/** Converters drop or rename these on purpose. */
const UNLISTED_METADATA = new Set(['id', 'default', 'examples']);
const NO_FACTS: SchemaFacts = { library: 'other', fields: [], patterns: [], coercedBooleans: [], unsatisfiable: [] };

export function factsOf(schema: object, json: JsonObject | null): SchemaFacts {
  const { vendor } = (schema as { '~standard'?: { vendor: string } })['~standard'] ?? {};
  if (!isZod(schema)) return vendor === 'mcp' ? { ...NO_FACTS, isFromJson: true } : NO_FACTS;
  const descendants = descendantsOf(schema);
  const raw = descendants.filter(({ getsRawValue }) => getsRawValue);
  const fields = layersOf(schema)
    .flatMap(childrenOf)
    .filter(({ key }) => key !== undefined);
  return {
    library: isZod4(schema) ? 'zod4' : 'zod3',
    zodVersion: zodVersion(fields[0]?.schema ?? schema),
    fields: fields.map(factsOfField),
    hasBranches: layersOf(schema).some(layer => kindOf(layer).endsWith('union')) || undefined,
    patterns: descendants.flatMap(({ schema: node, path }) =>
      patternsOf(node).map(({ source, flags }) => ({ path, source, flags })),
    ),
    coercedBooleans: raw.filter(node => kindOf(node.schema) === 'boolean' && isCoerced(node.schema)).map(n => n.path),
    unsatisfiable: raw.flatMap(({ schema: node, key, path }) => {
      const kind = key === undefined ? undefined : unsatisfiableKind(node);
      return kind ? [{ path, kind }] : [];
    }),
    filledOptionals: raw.filter(({ key, schema: node }) => key !== undefined && isFilled(node)).map(n => n.path),
    lostMetadata: json ? lostMetadata(fields, json) : undefined,
    mistake: mistakeAmong(descendants),
  };
}

export function factsOfMistake(mistake: Mistake): SchemaFacts {
  return { ...NO_FACTS, mistake };
}

function factsOfField({ key, schema }: Child): FieldFacts {
  const layers = layersOf(schema);
  const arrays = layers.filter(layer => kindOf(layer) === 'array');
  return {
    name: key!,
    // zod 3's converter really parses a missing value, so what it lists is right.
    mayBeOmitted: isZod4(schema) ? mayBeOmitted(schema) : undefined,
    refusesStrings: refusesStrings(schema) || undefined,
    isUnbounded: (arrays.length > 0 && !arrays.some(hasMaxLength)) || undefined,
    isTransformed: layers.some(stepsOf) || undefined,
    isCaught: (layers.some(layer => kindOf(layer) === 'catch') && !layers.some(hasDefault)) || undefined,
    isDescribed: layers.some(isDescribed) || undefined,
  };
}

function hasDefault(schema: object): boolean {
  return /^(default|prefault)$/.test(kindOf(schema));
}

function isFilled(field: object): boolean {
  return isZod4(field) && kindOf(field) === 'optional' && layersOf(field).some(hasDefault);
}

/** A schema, and all inside its wrappers, unions and pipes, down to the first objects and arrays. */
function layersOf(schema: object, depth = 0): object[] {
  if (COLLECTIONS.has(kindOf(schema)) || depth > 12) return [schema];
  return [schema, ...childrenOf(schema).flatMap(child => layersOf(child.schema, depth + 1))];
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
