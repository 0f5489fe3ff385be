import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const COMMON = { trace: z.boolean().optional() };

function addTool(server: McpServer, name: string, shape: z.ZodRawShape): void {
  server.registerTool(name, { inputSchema: z.object({ ...shape, ...COMMON }) }, () => ({ content: [] }));
}

const searchInput = { query: z.string() };

const openInput = z.object({ path: z.string() });

const closeInput = z.object({ handle: z.int() });

export function register(server: McpServer): void {
  addTool(server, 'search', { ...searchInput });
  const tools = [
    { name: 'open', schema: openInput },
    { name: 'close', schema: closeInput },
  ];
  for (const tool of tools) server.registerTool(tool.name, { inputSchema: tool.schema }, () => ({ content: [] }));
}
