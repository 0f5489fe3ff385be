// How a batch cap shows in `tools/list`. The build uses this too, for tools.json.
import { hasOwn, inlineRef, isJsonObject, type JsonObject } from '../json.js';
import type { ListedTool } from '../sdk/members.js';

/** A top-level field's schema, with references followed. */
export function fieldSchema(root: JsonObject, field: string): JsonObject | undefined {
  const { properties } = inlineRef(root, root);
  const schema = isJsonObject(properties) && hasOwn(properties, field) ? properties[field] : undefined;
  return isJsonObject(schema) ? inlineRef(root, schema) : undefined;
}

/** The ways in which a field may be an array: itself, or the branches of a union such as a nullable. */
export function arrayForms(root: JsonObject, schema: JsonObject | undefined, depth = 0): JsonObject[] {
  if (!schema || depth > 8) return [];
  if ([schema.type].flat().includes('array')) return [schema];
  const branches = [schema.anyOf, schema.oneOf].flat().filter(isJsonObject);
  return branches.flatMap(branch => arrayForms(root, inlineRef(root, branch), depth + 1));
}

/** The configured limit, or the field's own `maxItems` where that is lower. */
export function fieldLimit(root: JsonObject, field: string, limit: number): number {
  const own = arrayForms(root, fieldSchema(root, field)).map(({ maxItems }) =>
    typeof maxItems === 'number' ? maxItems : Infinity,
  );
  return own.length > 0 ? Math.min(limit, Math.max(...own)) : limit;
}

export function advertiseCaps(tool: ListedTool, fields: readonly string[], limit: number): ListedTool {
  let { inputSchema } = tool;
  const sentences = fields.map(field => {
    const most = fieldLimit(inputSchema, field, limit);
    inputSchema = withMaxItems(inputSchema, field, most);
    return `At most ${most} items in "${field}" per call.`;
  });
  return { ...tool, description: [tool.description, ...sentences].filter(Boolean).join(' '), inputSchema };
}

function withMaxItems(root: JsonObject, field: string, maxItems: number): JsonObject {
  const original = fieldSchema(root, field);
  if (!original) return root;
  // In zod 3, a sibling that shares the array refers to this field, and must not inherit its cap.
  const detached = inlineRef(root, replaceRefs(root, `#/properties/${field}`, original) as JsonObject);
  return { ...detached, properties: { ...(detached.properties as JsonObject), [field]: { ...original, maxItems } } };
}

function replaceRefs(node: unknown, ref: string, target: JsonObject): unknown {
  if (Array.isArray(node)) return node.map(item => replaceRefs(item, ref, target));
  if (!isJsonObject(node)) return node;
  const { $ref, ...siblings } = node;
  if ($ref === ref) return { ...target, ...siblings };
  return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, replaceRefs(child, ref, target)]));
}
