// Lists every schema inside a JSON Schema. Values under `default`, `const`, `enum` and the like are data, and left out.
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { inlineRef, resolveRef } from '../../runtime/build-time.js';

export interface SchemaNode {
  schema: JsonObject;
  pointer: string[];
  /** The property names on the way here. For a definition, those of its first use. */
  fields: string[];
  /** The first keyword on the way here that is not `properties`. */
  detour?: string;
}

const HOLDS_SCHEMAS = `items prefixItems additionalItems contains unevaluatedItems additionalProperties
  unevaluatedProperties propertyNames contentSchema allOf anyOf oneOf not if then else`.split(/\s+/);
const NAMES_SCHEMAS = ['properties', 'patternProperties', 'dependentSchemas', 'dependencies', '$defs', 'definitions'];

export function schemaNodes(root: JsonObject | undefined): SchemaNode[] {
  const nodes: SchemaNode[] = [];
  const firstUses = new Map<JsonObject | undefined, string[]>();

  function visit(schema: unknown, pointer: string[], inherited: string[], detour?: string): void {
    if (!isJsonObject(schema)) return;
    const fields = (detour && firstUses.get(schema)) || inherited;
    nodes.push({ schema, pointer, fields, detour });
    const target = resolveRef(root!, schema.$ref);
    if (target && !firstUses.has(target) && /^#\/(\$defs|definitions)\//.test(String(schema.$ref)))
      firstUses.set(target, fields);

    for (const keyword of [...HOLDS_SCHEMAS, ...NAMES_SCHEMAS]) {
      const value = schema[keyword];
      if (typeof value !== 'object' || value === null) continue;
      const isProperties = keyword === 'properties';
      const next = isProperties ? detour : (detour ?? keyword);
      if (!Array.isArray(value) && HOLDS_SCHEMAS.includes(keyword)) visit(value, [...pointer, keyword], fields, next);
      else {
        for (const [key, child] of Object.entries(value)) {
          visit(child, [...pointer, keyword, key], isProperties ? [...fields, key] : fields, next);
        }
      }
    }
  }

  visit(root, [], []);
  return nodes;
}

/** The place of the innermost schema on the way to a keyword. */
export function placeIn(nodes: SchemaNode[], pointer: string[]): Pick<SchemaNode, 'pointer' | 'fields'> {
  const owner = nodes.findLast(node => node.pointer.every((segment, index) => segment === pointer[index]));
  return { pointer, fields: owner?.fields ?? [] };
}

/** The alternatives of a union, however they are spelt or nested. Any other schema is its only alternative. */
export function alternatives(root: JsonObject, schema: unknown, depth = 0): JsonObject[] {
  if (!isJsonObject(schema) || depth > 8) return [];
  const node = inlineRef(root, schema);
  const branches = node.anyOf ?? node.oneOf;
  if (Array.isArray(node.type)) return node.type.map((type: unknown) => ({ ...node, type }));
  if (node.type !== undefined || !Array.isArray(branches)) return [node];
  return branches.flatMap(branch => alternatives(root, branch, depth + 1));
}

/** Whether a schema is `{ not: {} }`, which nothing passes. */
export function isNever({ not }: JsonObject): boolean {
  return isJsonObject(not) && Object.keys(not).length === 0;
}

/** Whether a schema says anything about the type of its value. */
export function isTyped(schema: JsonObject): boolean {
  return ['type', 'enum', 'const', '$ref', 'allOf', 'not', 'properties', 'items'].some(keyword => keyword in schema);
}

/** Whether it is what `JSON.stringify` makes of a zod schema. */
export function isSerializedZod(json: JsonObject): boolean {
  return isJsonObject(json._def ?? json.def) && json.properties === undefined;
}
