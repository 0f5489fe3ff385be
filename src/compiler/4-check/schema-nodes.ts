// Lists every schema inside a JSON Schema. Values under `default`, `const`, `enum` and the like are data, and left out.
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { resolveRef } from '../../runtime/build-time.js';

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
