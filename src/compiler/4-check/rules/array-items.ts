import { isJsonObject } from '../../../model/json.js';
import { defineRule, type Finding } from '../rule.js';
import { alternatives, isTyped, type SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const TUPLE_ADVICE = 'Write an object, or an array with .length().';

export const arrayItems = defineRule({
  name: 'array-items',
  level: 'warning',
  description: 'An array has no single "items" schema.',
  help: 'Some clients refuse the tool, or its results. Give the items a type, and write an object in place of a tuple.',
  each: subject => [
    ...subject.nodes('input').flatMap(node => checkInput(subject, node)),
    ...subject.nodes('output').flatMap(node => checkOutput(subject, node)),
  ],
});

function checkInput(subject: Subject, node: SchemaNode): Finding[] {
  const { type, items, prefixItems } = node.schema;
  if (![type].flat().includes('array') || (items !== undefined && items !== false && !Array.isArray(items))) return [];
  const message =
    Array.isArray(items) || prefixItems
      ? `This tuple has no single "items" schema, which VS Code or a 2020-12 validator refuses. ${TUPLE_ADVICE}`
      : 'This array has no "items" schema, which VS Code refuses. Give the items a type.';
  const cure = subject.cure(Array.isArray(items) ? 'dialect' : 'plainKeywords');
  return [{ message: message + cure, role: 'input', at: node }];
}

/** A v1 client reads every schema as draft-07, which has no `prefixItems` and applies `items` to the whole array. */
function checkOutput(subject: Subject, node: SchemaNode): Finding[] {
  const { items, prefixItems } = node.schema;
  if (!Array.isArray(prefixItems) || prefixItems.length === 0) return [];
  const formsOf = (schema: unknown): ReturnType<typeof alternatives> => alternatives(subject.json('output')!, schema);
  const rest = formsOf(items);
  const fitsRest = ({ type }: Record<string, unknown>): boolean =>
    rest.some(form => !isTyped(form) || form.type === type || (form.type === 'number' && type === 'integer'));
  if (items !== false && (!isJsonObject(items) || prefixItems.flatMap(formsOf).every(fitsRest))) return [];
  const message = `Clients on SDK v1 apply this tuple's "items" to every element, and so refuse right results. ${TUPLE_ADVICE}`;
  return [{ message: message + subject.cure('plainKeywords'), role: 'output', at: node }];
}
