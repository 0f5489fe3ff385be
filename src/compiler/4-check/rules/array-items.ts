import { isJsonObject } from '../../../model/json.js';
import { tupleAsArray, typeItems } from '../fixes/fields.js';
import { defineRule, type Finding } from '../rule.js';
import { alternatives, isTyped, type SchemaNode } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const TUPLE_ADVICE = {
  zod: 'Write an object, or an array with .length().',
  json: 'Write an object, or one "items" schema with "minItems" and "maxItems".',
};
const ITEMS_ADVICE = {
  zod: 'Give the items a type.',
  zod3: 'Give the items a type, or write z.unknown() in place of z.any().',
  json: 'Add "items" with their type.',
};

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

function lacksItems({ schema: { type, items } }: SchemaNode): boolean {
  return [type].flat().includes('array') && (items === undefined || items === false || Array.isArray(items));
}

function checkInput(subject: Subject, node: SchemaNode): Finding[] {
  if (!lacksItems(node)) return [];
  const isTuple = Array.isArray(node.schema.items) || node.schema.prefixItems;
  const message = isTuple
    ? `This tuple has no single "items" schema, which VS Code or a 2020-12 validator refuses. ${subject.advise('input', TUPLE_ADVICE)}`
    : `This array has no "items" schema, which VS Code refuses. ${subject.advise('input', ITEMS_ADVICE)}`;
  const cure = subject.cure(['plainKeywords', 'dialect'], 'input', node, lacksItems);
  return [{ message: message + cure, role: 'input', at: node, trace: isTuple ? tupleAsArray : typeItems }];
}

/** A v1 client reads every schema as draft-07, which has no `prefixItems` and applies `items` to the whole array. */
function isMisread(subject: Subject, { schema: { items, prefixItems } }: SchemaNode): boolean {
  if (!Array.isArray(prefixItems) || prefixItems.length === 0) return false;
  const formsOf = (schema: unknown): ReturnType<typeof alternatives> => alternatives(subject.json('output')!, schema);
  const rest = formsOf(items);
  const fitsRest = ({ type }: Record<string, unknown>): boolean =>
    rest.some(form => !isTyped(form) || form.type === type || (form.type === 'number' && type === 'integer'));
  return items === false || (isJsonObject(items) && !prefixItems.flatMap(formsOf).every(fitsRest));
}

function checkOutput(subject: Subject, node: SchemaNode): Finding[] {
  if (!isMisread(subject, node)) return [];
  const problem = `Clients on SDK v1 apply this tuple's "items" to every element, and so refuse right results.`;
  const cure = subject.cure(['plainKeywords'], 'output', node, other => isMisread(subject, other));
  return [
    {
      message: `${problem} ${subject.advise('output', TUPLE_ADVICE)}${cure}`,
      role: 'output',
      at: node,
      trace: tupleAsArray,
    },
  ];
}
