import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { text } from '@lib/text.js';

const Tree = z.object({
  name: z.string(),
  get children() {
    return z.array(Tree).optional();
  },
});

const TOOLS: { name: string; schema: z.ZodObject }[] = [
  { name: 'plant', schema: Tree },
  { name: 'graft', schema: z.object(Tree.shape) },
  { name: 'label', schema: z.strictObject({ tag: z.string().meta({ id: 'Tag' }).describe('A tag') }) },
];

export function registerTable(server: McpServer): void {
  for (const { name, schema } of TOOLS) server.registerTool(name, { inputSchema: schema }, args => text(args));
}
