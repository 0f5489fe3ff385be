import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const PAGE = 20; // the API's own limit

const listInput = z.object({ limit: z.int().max(PAGE) });

// Every note has one.
const id2 = z.string().uuid();

export function registerNotes(server: McpServer): void {
  server.registerTool('get_note', { inputSchema: { id: id2 } }, () => ({ content: [] }));
  server.registerTool('list_notes', { inputSchema: listInput }, () => ({ content: [] }));
}

const id = z.int();

export function registerTags(server: McpServer): void {
  server.registerTool('get_tag', { inputSchema: { id } }, () => ({ content: [] }));
}
