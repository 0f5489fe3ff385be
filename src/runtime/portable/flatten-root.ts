// Turns a union of objects at the root into one object that accepts whatever a branch did.
import { isJsonObject, type JsonObject } from '../json.js';
import { copyOf, listOf, propertiesOf, reachedFrom, textOf, valuesOf } from './graph.js';

export function flattenRoot(root: JsonObject): void {
  const keyword = root.anyOf ? 'anyOf' : 'oneOf';
  const parts = [...reachedFrom(listOf(root[keyword]).map(asNode), partsOf)];
  const branches = parts.filter(part => partsOf(part).length === 0);
  if (branches.length === 0 || parts.includes(root) || branches.some(({ type }) => type !== 'object')) return;

  const names = new Set(branches.flatMap(branch => [...propertiesOf(branch).keys()]));
  const fields = [...names].map(name => [name, unite(branches.map(branch => schemaOfField(branch, name)))] as const);
  const required = listOf(branches[0]!.required).filter(name =>
    branches.every(branch => listOf(branch.required).includes(name)),
  );
  delete root[keyword];
  root.type = 'object';
  root.properties = Object.fromEntries([...fields, ...propertiesOf(root)]);
  if (required.length > 0) root.required = [...new Set([...listOf(root.required), ...required])];
  if (branches.every(branch => otherFields(branch) === false)) root.additionalProperties = false;
}

function asNode(schema: unknown): JsonObject {
  return isJsonObject(schema) ? schema : {};
}

/** What a branch stands for, if it is only a reference or a further union. */
function partsOf(branch: JsonObject): JsonObject[] {
  if (branch.properties) return [];
  return (branch.$ref ? [branch.$ref] : listOf(branch.anyOf ?? branch.oneOf)).map(asNode);
}

function otherFields(branch: JsonObject): unknown {
  return branch.patternProperties ? {} : (branch.additionalProperties ?? {});
}

function schemaOfField(branch: JsonObject, name: string): unknown {
  return propertiesOf(branch).get(name) ?? otherFields(branch);
}

function unite(schemas: unknown[]): JsonObject {
  const allowed = schemas.filter(schema => schema !== false).map(asNode);
  const distinct = [...new Map(allowed.map(schema => [textOf(schema) ?? schema, copyOf(schema)])).values()];
  const [first = { not: {} }] = distinct;
  if (distinct.length < 2) return first;
  const description = [...new Set(distinct.map(schema => schema.description))].filter(Boolean).join(' ') || undefined;
  // The tags of a discriminated union become one list.
  const values = distinct.flatMap(schema => valuesOf(schema) ?? [{}]);
  if (values.every(value => typeof value === 'string'))
    return { type: 'string', enum: [...new Set(values)], description };
  return { anyOf: distinct.map(schema => ({ ...schema, description: undefined })), description };
}
