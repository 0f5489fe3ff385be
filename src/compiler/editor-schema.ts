import * as z from 'zod';
import type { JsonObject } from '../model/json.js';
import { configSchema } from '../project/config.js';
import type { Rule } from './4-check/rule.js';
import { RULES } from './4-check/rules/index.js';

const level = z.enum(['error', 'warning', 'off']);

function settingOf({ description, options }: Rule): z.ZodType {
  return (options ? z.union([level, z.tuple([level, options])]) : level).optional().describe(description);
}

/** The config's JSON Schema, with the names and options of the rules, from which an editor completes the file. */
export function editorSchema(): JsonObject {
  const settings = z.strictObject(Object.fromEntries(RULES.map(rule => [rule.name, settingOf(rule)])));
  const named = configSchema.extend({ rules: settings.default({}).describe(configSchema.shape.rules.description!) });
  return z.toJSONSchema(named, { io: 'input', target: 'draft-7' });
}
