// Rewrites that say the same in other keywords.
import { isJsonObject, type JsonObject } from '../json.js';
import { childrenOf, conjoin, copyOf, HEADER_KEY, listOf, nodesOf, reachedFrom, textOf } from './graph.js';

const NUMERIC = /^(minimum|maximum|exclusiveM..imum|multipleOf)$/;
const KEYWORDS_OF = new Map<unknown, RegExp>([
  ['string', /^(m..Length|pattern|format)$/],
  ['number', NUMERIC],
  ['integer', NUMERIC],
  ['array', /^(.*[iI]tems|.*[cC]ontains)$/],
  ['object', /^(.*[pP]roperties|propertyNames|required)$/],
]);

/** Turns draft 6 or 7 into 2020-12. A schema with no label is 2020-12 in MCP, and keeps having none. */
export function upgradeDialect(root: JsonObject): void {
  if ('$schema' in root) {
    if (!/draft-0[67]/.test(String(root.$schema))) return;
    root.$schema = 'https://json-schema.org/draft/2020-12/schema';
  }
  for (const node of nodesOf(root)) {
    if (Array.isArray(node.items)) {
      if (node.items.length > 0) node.prefixItems = node.items;
      node.items = node.additionalItems ?? {};
    }
    if (node.definitions) node.$defs = { ...node.definitions, ...(node.$defs as JsonObject) };
    for (const [name, need] of Object.entries(node.dependencies ?? {})) {
      const keyword = Array.isArray(need) ? 'dependentRequired' : 'dependentSchemas';
      node[keyword] = { ...(node[keyword] as JsonObject), [name]: need };
    }
    for (const keyword of ['additionalItems', 'definitions', 'dependencies']) delete node[keyword];
  }
}

export function plainKeywords(node: JsonObject): void {
  if (Array.isArray(node.type)) splitTypes(node, node.type);
  describeNullable(node);
  if ('const' in node) {
    const value = node.const;
    delete node.const;
    conjoin(node, { enum: [value] });
  }
  if (node.type === 'integer') {
    includeBound(node, 'exclusiveMinimum', 'minimum', 1);
    includeBound(node, 'exclusiveMaximum', 'maximum', -1);
  }
  if (node.type === 'array' && (node.items ?? true) === true) node.items = {};
}

function splitTypes(node: JsonObject, types: unknown[]): void {
  if (types.length === 1) node.type = types[0];
  // A header must be reached through `properties` alone, so it cannot move into a branch.
  const holdsHeader = [...reachedFrom(childrenOf(node), childrenOf)].some(part => HEADER_KEY in part);
  if (types.length < 2 || holdsHeader) return;
  const anyOf = types.map(type => ({
    type,
    ...Object.fromEntries(Object.entries(node).filter(([key]) => KEYWORDS_OF.get(type)?.test(key))),
  }));
  for (const key of anyOf.flatMap(Object.keys)) delete node[key];
  conjoin(node, { anyOf });
}

/** Gemini's client replaces a nullable field by its other branch, and so loses a description that is only beside it. */
function describeNullable({ anyOf, description }: JsonObject): void {
  const others = listOf(anyOf).filter(branch => !isJsonObject(branch) || branch.type !== 'null');
  if (listOf(anyOf).length === 2 && others.length === 1 && isJsonObject(others[0]) && description !== undefined)
    others[0].description ??= description;
}

/** `sign` is 1 for a lower bound, and -1 for an upper one. */
function includeBound(node: JsonObject, exclusive: string, inclusive: string, sign: number): void {
  const { [exclusive]: bound, [inclusive]: other } = node;
  if (typeof bound !== 'number' || Math.abs(bound) >= Number.MAX_SAFE_INTEGER) return;
  const nearest = Math.floor(sign * bound) + 1;
  node[inclusive] = sign * (typeof other === 'number' ? Math.max(nearest, sign * other) : nearest) || 0;
  delete node[exclusive];
}

/**
 * A reader that knows only draft 7, such as the v1 client's validator, skips `prefixItems` and holds every item to
 * `items`. So `items` must not refuse the first ones.
 */
export function plainTuple(node: JsonObject, isOutput: boolean): void {
  const prefix = listOf(node.prefixItems);
  const rest = node.items;
  if (prefix.length === 0) return;
  const fitsAll = (schema: unknown): boolean =>
    textOf(schema) !== undefined && prefix.every(item => textOf(item) === textOf(schema));
  const maxItems = typeof node.maxItems === 'number' ? node.maxItems : Infinity;
  if (rest === false || maxItems <= prefix.length) {
    node.maxItems = Math.min(maxItems, prefix.length);
    node.items = anyOfThese(prefix);
  } else if (isOutput && isJsonObject(rest) && textOf(rest) !== '{}' && !fitsAll(rest)) {
    node.items = {};
    node.allOf = [...listOf(node.allOf), { prefixItems: prefix.map(() => ({})), unevaluatedItems: rest }];
  }
}

function anyOfThese(schemas: unknown[]): JsonObject {
  if (!schemas.every(isJsonObject) || schemas.some(schema => textOf(schema) === '{}')) return {};
  const distinct = [...new Map(schemas.map(schema => [textOf(schema) ?? schema, copyOf(schema)])).values()];
  return distinct.length === 1 ? distinct[0]! : { anyOf: distinct };
}
