import * as z from 'zod';
import { isJsonObject } from '../../../model/json.js';
import { defineRule, quote } from '../rule.js';

const member = z.enum(['title', 'readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']);

export const toolAnnotations = defineRule({
  name: 'tool-annotations',
  level: 'off',
  description: 'A tool lacks a title or a safety hint.',
  help: 'App directories refuse a server whose tools lack them. Add them to its annotations.',
  options: z.strictObject({
    required: z
      .array(member)
      .default(['title', 'readOnlyHint', 'destructiveHint', 'openWorldHint'])
      .describe('What each tool must have.'),
  }),
  each(subject, { options: { required } }) {
    if (!subject.knows('annotations')) return [];
    const { annotations, title } = subject.served!;
    const given = isJsonObject(annotations) ? annotations : {};
    const hasTitle = title !== undefined || !subject.knows('title');
    const missing = required.filter(key => given[key] === undefined && !(key === 'title' && hasTitle));
    const message = `This tool lacks ${missing.map(quote).join(', ')}, which app directories ask for. Add that to its "annotations".`;
    return missing.length > 0 ? [{ message, at: { pointer: ['annotations'], fields: [] } }] : [];
  },
});
