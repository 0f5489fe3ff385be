import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const COMMON = { trace: z.boolean().optional() };

function addTool(server: McpServer, name: string, shape: z.ZodRawShape): void {
  server.registerTool(name, { inputSchema: z.object({ ...shape, ...COMMON }) }, () => ({ content: [] }));
}

export function register(server: McpServer): void {
  addTool(server, 'search', { query: z.string() });
  const tools = [
    { name: 'open', schema: z.object({ path: z.string() }) },
    { name: 'close', schema: z.object({ handle: z.int() }) },
  ];
  for (const tool of tools) server.registerTool(tool.name, { inputSchema: tool.schema }, () => ({ content: [] }));
}
