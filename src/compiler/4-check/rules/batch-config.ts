import { closest } from 'fastest-levenshtein';
import type { Registration } from '../../../model/catalog.js';
import { isCuredByWiring } from '../../../model/reasons.js';
import { cappedFields, type Config } from '../../../project/config.js';
import { arrayForms, fieldSchema, inlineRef } from '../../../runtime/build-time.js';
import { atFields, type Finding, quote, type Rule } from '../rule.js';

export const batchConfig: Rule = (subject, config) => {
  const { kind, name, sdk, unwired, unreached } = subject.registration;
  const fields = kind === 'tool' ? cappedFields(config).find(([tool]) => tool === name)?.[1] : undefined;
  if (!fields) return [];
  if (!sdk) {
    return [
      {
        message:
          'Its batch cap cannot be enforced, since it is not registered on an McpServer. Remove it from "batch.tools", and add .max().',
      },
    ];
  }
  const findings: Finding[] = [];
  if (unwired) {
    const { cause, remedy } = subject.explain(unwired);
    // The plugin may yet wire it.
    findings.push({
      message: `Its batch cap is not enforced, since ${cause}. ${remedy}`,
      isDoubtful: isCuredByWiring(unwired),
    });
  }
  if (unreached) {
    const message = `Its schema is unknown at build time, so the capped field ${fields.map(quote).join(', ')} could not be confirmed. ${subject.explain(unreached).remedy}`;
    return [...findings, { message, isDoubtful: true }];
  }
  const json = subject.json('input');
  return [...findings, ...(json ? fields.flatMap(field => checkField(json, field)) : [])];
};

function checkField(json: Record<string, unknown>, field: string): Finding[] {
  const schema = fieldSchema(json, field);
  if (arrayForms(json, schema).length > 0) return [];
  const arrays = Object.keys(inlineRef(json, json).properties ?? {}).filter(
    name => arrayForms(json, fieldSchema(json, name)).length > 0,
  );
  const advice =
    arrays.length > 0
      ? `Write ${quote(closest(field, arrays))}.`
      : 'Remove the tool from it, as it has no top-level array.';
  const message = `"batch.tools" names this field, which ${schema ? 'is not an array' : 'does not exist'}, so nothing would be capped. ${advice}`;
  return [{ message, role: 'input', at: atFields([field]) }];
}

/** Findings for the tools in `batch.tools` that no registration has, by name. */
export function missingBatchTools(registrations: Registration[], config: Config): [name: string, Finding][] {
  const tools = registrations.filter(({ kind }) => kind === 'tool');
  const names = tools.flatMap(({ name }) => name ?? []);
  const isDoubtful = tools.some(({ name, unreached }) => name === undefined && unreached);
  return cappedFields(config)
    .filter(([name]) => !names.includes(name))
    .map(([name]) => {
      const guess = names.length > 0 ? `Did you mean ${quote(closest(name, names))}?` : 'Remove it.';
      const advice = isDoubtful ? 'It may be among those that were not reached: name an entry.' : guess;
      return [
        name,
        {
          message: `"batch.tools" names this tool, which was not found, so nothing would be capped. ${advice}`,
          isDoubtful,
        },
      ];
    });
}
