import * as z from 'zod';
import type { JsonObject } from '../model/json.js';
import { configSchema } from '../project/config.js';
import { RULES } from './4-check/rules/index.js';

/** The config's JSON Schema, with the names of the rules, from which an editor completes the file. */
export function editorSchema(): JsonObject {
  const { rules } = configSchema.shape;
  const levels = Object.fromEntries(Object.keys(RULES).map(name => [name, rules.unwrap().valueType]));
  const named = configSchema.extend({ rules: z.strictObject(levels).default({}).describe(rules.description!) });
  return z.toJSONSchema(named, { io: 'input', target: 'draft-7' });
}
