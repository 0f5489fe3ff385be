import type { JsonObject } from '../../../model/json.js';
import { cappedFields } from '../../../project/config.js';
import { arrayForms } from '../../../runtime/build-time.js';
import { capBatch } from '../fixes/unsafe.js';
import { atFields, defineRule, type Finding, quote, words } from '../rule.js';
import { alternatives } from '../schema-nodes.js';

const BATCH_WORD = /\b(batch(es|ed)?|bulk|calls|operations)\b/;
const ADVICE = { zod: 'Add .max()', json: 'Add "maxItems", and see that the server checks it' };

export const batchUncapped = defineRule({
  name: 'batch-uncapped',
  level: 'warning',
  description: 'A batch has no limit that is both listed and enforced.',
  help: 'One request can occupy the server for as long as the caller likes. Add .max(), or a batch cap in the config.',
  each(subject, { config }) {
    const { name = '' } = subject.registration;
    const json = subject.json('input');
    if (!json || subject.evidence.hasInputLimit) return [];
    const configured = cappedFields(config).find(([tool]) => tool === name)?.[1] ?? [];
    const arrays = subject.fields().filter(([, schema]) => arrayForms(json, schema).length > 0);
    const required = arrays.map(([field]) => field).filter(field => subject.isRequired(field));
    // Beside a batch tool's required array, an optional one holds settings, such as the fields to return.
    const isMain = (field: string): boolean => required.length === 0 || required.includes(field);
    return arrays.flatMap(([field, schema]): Finding[] => {
      const isBatch = BATCH_WORD.test(words(field)) || (BATCH_WORD.test(words(name)) && isMain(field));
      if (!isBatch || configured.includes(field)) return [];
      const batches = arrayForms(json, schema).filter(({ items }) => !isChoice(json, items));
      const isAdvertised = batches.every(({ maxItems }) => (maxItems ?? schema?.maxItems) !== undefined);
      if (batches.length === 0 || (isAdvertised && !subject.fieldFacts(field)?.isUnbounded)) return [];
      const setting = `, or "batch": { "tools": { ${quote(name)}: ${quote(field)} } } to the config`;
      const advice = `${subject.advise('input', ADVICE)}${subject.isOnMcpServer ? setting : ''}.`;
      const message = `This batch has no enforced limit, so one request can occupy the server for as long as the caller likes. ${advice}`;
      return [
        {
          message,
          role: 'input',
          at: atFields([field]),
          isMinor: subject.evidence.isStdioOnly?.(),
          trace: code => capBatch(code, config.batch.limit),
        },
      ];
    });
  },
});

/** An array of an enum picks options, and is no list of work. */
function isChoice(root: JsonObject, items: unknown): boolean {
  const forms = alternatives(root, items);
  return forms.length > 0 && forms.every(form => 'enum' in form || 'const' in form);
}
