import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const MAX_TITLE = 80;

// Keep in step with the database.
const addNoteInput = z.object({
  title: z.string().max(MAX_TITLE), // shown in lists
  body: z.string().describe(`The text.
          Markdown is allowed.`),
  tags: z.array(z.string()).default([]),
});

const addNoteOutput = z.object({ id: z.int() });

const summarizeNotesArgs = z.object({ topic: z.string() });

/** Builds a server for one request. */
export function createServer(): McpServer {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  server.registerTool(
    'add_note',
    {
      description: 'Adds a note.',
      inputSchema: addNoteInput,
      outputSchema: addNoteOutput,
    },
    ({ title }) => ({ content: [], structuredContent: { id: title.length } }),
  );
  server.registerPrompt('summarize-notes', { argsSchema: summarizeNotesArgs }, () => ({ messages: [] }));
  return server;
}
