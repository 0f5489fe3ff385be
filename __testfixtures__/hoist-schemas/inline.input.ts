import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const MAX_TITLE = 80;

/** Builds a server for one request. */
export function createServer(): McpServer {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  server.registerTool(
    'add_note',
    {
      description: 'Adds a note.',
      // Keep in step with the database.
      inputSchema: z.object({
        title: z.string().max(MAX_TITLE), // shown in lists
        body: z.string().describe(`The text.
          Markdown is allowed.`),
        tags: z.array(z.string()).default([]),
      }),
      outputSchema: z.object({ id: z.int() }),
    },
    ({ title }) => ({ content: [], structuredContent: { id: title.length } }),
  );
  server.registerPrompt('summarize-notes', { argsSchema: z.object({ topic: z.string() }) }, () => ({ messages: [] }));
  return server;
}
