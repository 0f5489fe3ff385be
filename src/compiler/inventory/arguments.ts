// Reads an input schema as a table of arguments.
import { tokensOfJson } from '../../contract/sizes.js';
import type { Argument } from '../../model/inventory.js';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { inlineRef } from '../../runtime/build-time.js';
import { alternatives, isNever } from '../4-check/schema-nodes.js';

const MOST_LEVELS = 3;

export function argumentsOf(root: unknown): Argument[] {
  return isJsonObject(root) ? fieldsOf(root, root, '', 1) : [];
}

function fieldsOf(root: JsonObject, schema: unknown, prefix: string, level: number): Argument[] {
  const forms = alternatives(root, schema);
  const objects = forms.filter(({ properties }) => isJsonObject(properties));
  const names = new Set(objects.flatMap(({ properties }) => Object.keys(properties as JsonObject)));
  return [...names].flatMap(name => {
    // In a union of objects, a field has the types of all branches, and is required only if each requires it.
    const written = objects.flatMap(({ properties }) => (properties as JsonObject)[name] ?? []).filter(isJsonObject);
    const field: JsonObject = written.length === 1 ? inlineRef(root, written[0]!) : { anyOf: written };
    const annotated = [field, ...alternatives(root, field)];
    const argument: Argument = {
      name: prefix + name,
      isNested: level > 1,
      type: typeOf(root, field, 0),
      required: objects.every(({ required }) => Array.isArray(required) && required.includes(name)),
      description: annotated.map(({ description }) => description).find(text => typeof text === 'string'),
      default: field.default,
      tokens: tokensOfJson({ [name]: written.length === 1 ? written[0] : written }),
    };
    return [argument, ...(level < MOST_LEVELS ? nestedIn(root, field, argument.name, level + 1) : [])];
  });
}

function nestedIn(root: JsonObject, field: JsonObject, name: string, level: number): Argument[] {
  const items = alternatives(root, field).map(form => form.items);
  return [...fieldsOf(root, field, `${name}.`, level), ...fieldsOf(root, { anyOf: items }, `${name}[].`, level)];
}

function typeOf(root: JsonObject, schema: unknown, depth: number): string {
  const forms = alternatives(root, schema).filter(form => !isNever(form));
  const names = forms.flatMap(form => {
    const values = 'const' in form ? [form.const] : form.enum;
    if (Array.isArray(values)) return values.map(value => JSON.stringify(value));
    if (form.type !== 'array' || depth >= MOST_LEVELS) return typeof form.type === 'string' ? form.type : 'any';
    const tuple = form.prefixItems ?? form.items;
    if (Array.isArray(tuple)) return `[${tuple.map(item => typeOf(root, item, depth + 1)).join(', ')}]`;
    const item = typeOf(root, form.items, depth + 1);
    return item.includes(' | ') ? `(${item})[]` : `${item}[]`;
  });
  return [...new Set(names)].join(' | ') || 'any';
}
