import { isDeepStrictEqual } from 'node:util';
import { closest } from 'fastest-levenshtein';
import type { JsonObject } from '../../../model/json.js';
import { isCuredByWiring } from '../../../model/reasons.js';
import { cappedFields, type Config } from '../../../project/config.js';
import { arrayForms, fieldSchema, inlineRef } from '../../../runtime/build-time.js';
import { atFields, defineRule, type Finding, type FindingAmongMany, quote } from '../rule.js';
import { alternatives, isNever } from '../schema-nodes.js';
import type { Subject } from '../subject.js';

const COUNTABLE: unknown[] = ['array', 'null', 'boolean', 'number', 'integer'];

export const batchConfig = defineRule({
  name: 'batch-config',
  level: 'error',
  bindsEveryVariant: true,
  description: 'A batch cap in the config would not be enforced.',
  help: 'Name an array field of a tool that is registered on an McpServer, or remove the cap and add .max().',
  each: (subject, { config }) => checkTool(subject, config),
  project: (subjects, { config }) => missingTools(subjects, config),
});

function checkTool(subject: Subject, config: Config): Finding[] {
  const { kind, name, unwired, unreached } = subject.registration;
  const fields = kind === 'tool' ? cappedFields(config).find(([tool]) => tool === name)?.[1] : undefined;
  if (!fields) return [];
  if (!subject.isOnMcpServer) {
    const instead = subject.advise('input', { zod: 'add .max()', json: 'add "maxItems" and a check' });
    const problem = 'Its batch cap cannot be enforced, since it is not registered on an McpServer.';
    return [{ message: `${problem} Remove it from "batch.tools", and ${instead}.` }];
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
  return [...findings, ...(json ? fields.flatMap(field => checkField(subject, json, field)) : [])];
}

function checkField(subject: Subject, json: JsonObject, field: string): Finding[] {
  const schema = fieldSchema(json, field);
  if (arrayForms(json, schema).length > 0) return checkBranches(subject, json, field);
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

function checkBranches(subject: Subject, json: JsonObject, field: string): Finding[] {
  const branches = alternatives(json, fieldSchema(json, field));
  const items = branches.flatMap(branch => alternatives(json, branch.items));
  const isOneItem = (branch: JsonObject): boolean => items.some(item => isDeepStrictEqual(item, branch));
  const canHoldMany = (branch: JsonObject): boolean =>
    branch.type === 'object'
      ? !isOneItem(branch)
      : !COUNTABLE.includes(branch.type) && !('enum' in branch || 'const' in branch || isNever(branch));
  const branch = branches.find(canHoldMany);
  if (!branch) return [];
  const what = branch.type === 'string' ? 'a string' : branch.type === 'object' ? 'an object' : 'any value';
  const message = `"batch.tools" caps this field, but it may also be ${what}, whose items cannot be counted, so a caller could get round the cap. Make it an array, and turn other forms into one with z.preprocess().`;
  // The cap is checked again after parsing, so it holds if the transform gives an array.
  return [{ message, role: 'input', at: atFields([field]), isDoubtful: subject.fieldFacts(field)?.isTransformed }];
}

function missingTools(subjects: Subject[], config: Config): FindingAmongMany[] {
  const tools = subjects.map(({ registration }) => registration).filter(({ kind }) => kind === 'tool');
  const names = tools.flatMap(({ name }) => name ?? []);
  const isDoubtful = tools.some(({ name, isUpdate }) => name === undefined && !isUpdate);
  return cappedFields(config)
    .filter(([name]) => !names.includes(name))
    .map(([name]) => {
      const guess = names.length > 0 ? `Did you mean ${quote(closest(name, names))}?` : 'Remove it.';
      const advice = isDoubtful ? 'It may be among those that were not reached: name an entry.' : guess;
      const message = `"batch.tools" names this tool, which was not found, so nothing would be capped. ${advice}`;
      return { about: name, message, isDoubtful };
    });
}
