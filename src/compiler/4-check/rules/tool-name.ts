import { conventionOption, breaksConvention } from '../conventions.js';
import { renameTool } from '../fixes/unsafe.js';
import { quote, defineRule } from '../rule.js';

export const toolName = defineRule({
  name: 'tool-name',
  level: 'warning',
  description: 'A tool has a name that some model providers refuse.',
  help: 'OpenAI and Bedrock accept at most 64 letters, digits, underscores and hyphens. Rename the tool.',
  options: conventionOption,
  each: ({ registration: { kind, name } }, { options: { pattern } }) => {
    if (kind !== 'tool' || name === undefined) return [];
    if (pattern !== undefined) return breaksConvention(name, pattern);
    if (/^[\w-]{1,64}$/.test(name)) return [];
    const repaired = name.replace(/[^\w-]+/g, '_').slice(0, 64) || 'tool';
    return [
      {
        message: `OpenAI and Bedrock refuse a name outside [A-Za-z0-9_-]{1,64}. Write ${quote(repaired)}.`,
        trace: code => renameTool(code, repaired),
      },
    ];
  },
});
