import * as z from 'zod';
import { defineRule } from '../rule.js';

export const descriptionLength = defineRule({
  name: 'description-length',
  level: 'warning',
  description: "A tool's description is blank, or so long that clients cut it.",
  help: 'Bedrock refuses a blank description, and Claude Code cuts a long one. Say what the tool does, briefly.',
  options: z.strictObject({ max: z.int().positive().default(4096).describe('The most characters.') }),
  each({ served }, { options: { max } }) {
    const description: unknown = served?.description;
    if (typeof description !== 'string') return [];
    const at = { pointer: ['description'], fields: [] };
    if (description.trim() === '')
      return [{ at, message: 'The description is blank, which Bedrock refuses. Say what the tool does.' }];
    const problem = `The description has ${description.length} characters, and clients such as Claude Code cut it after ${max}.`;
    return description.length > max ? [{ at, message: `${problem} Shorten it, or move details to its fields.` }] : [];
  },
});
