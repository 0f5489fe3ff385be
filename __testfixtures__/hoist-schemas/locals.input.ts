import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

export function registerNotes(server: McpServer): void {
  // Every note has one.
  const id = z.string().uuid();
  const PAGE = 20; // the API's own limit

  const listInput = z.object({ limit: z.int().max(PAGE) });

  server.registerTool('get_note', { inputSchema: { id } }, () => ({ content: [] }));
  server.registerTool('list_notes', { inputSchema: listInput }, () => ({ content: [] }));
}

export function registerTags(server: McpServer): void {
  const id = z.int();
  server.registerTool('get_tag', { inputSchema: { id } }, () => ({ content: [] }));
}
