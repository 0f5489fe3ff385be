import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { cappedFields } from '../../../project/config.js';
import { arrayForms, fieldSchema, inlineRef } from '../../../runtime/build-time.js';
import { atFields, quote, type Rule, words } from '../rule.js';

const BATCH_WORD = /\b(batch(es|ed)?|bulk|calls|operations)\b/;

export const batchUncapped: Rule = (subject, config) => {
  const { name = '', sdk } = subject.registration;
  const json = subject.json('input') ?? {};
  const configured = cappedFields(config).find(([tool]) => tool === name)?.[1] ?? [];
  return Object.keys(inlineRef(json, json).properties ?? {}).flatMap(field => {
    if (configured.includes(field) || !BATCH_WORD.test(`${words(name)} ${words(field)}`)) return [];
    const schema = fieldSchema(json, field);
    const batches = arrayForms(json, schema).filter(({ items }) => holdsObjects(json, items));
    const isAdvertised = batches.every(({ maxItems }) => (maxItems ?? schema?.maxItems) !== undefined);
    const isEnforced = !subject.record('input')?.facts?.unboundedArrays.includes(field);
    if (batches.length === 0 || (isAdvertised && isEnforced)) return [];
    const setting = sdk ? `, or "batch": { "tools": { ${quote(name)}: ${quote(field)} } } to the config` : '';
    const message = `This batch has no enforced limit, so one request can occupy the server for as long as the caller likes. Add .max()${setting}.`;
    return [{ message, role: 'input' as const, at: atFields([field]) }];
  });
};

function holdsObjects(root: JsonObject, items: unknown, depth = 0): boolean {
  if (!isJsonObject(items) || depth > 8) return false;
  const { type, anyOf, oneOf, allOf } = inlineRef(root, items);
  return type === 'object' || [anyOf, oneOf, allOf].flat().some(branch => holdsObjects(root, branch, depth + 1));
}
