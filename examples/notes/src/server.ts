import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

interface Note {
  id: number;
  title: string;
  body: string;
  tags: string[];
}

const notes: Note[] = [];

function createServer(): McpServer {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });

  server.registerTool(
    'add_note',
    {
      description: 'Saves a note.',
      inputSchema: z.object({
        title: z.string().min(1).max(80).describe('Shown in lists'),
        body: z.string().describe('Markdown'),
        tags: z.array(z.string()).max(10).default([]),
      }),
      outputSchema: z.object({ id: z.int() }),
    },
    note => {
      const id = notes.push({ id: notes.length + 1, ...note });
      return { content: [{ type: 'text', text: `Saved note ${id}.` }], structuredContent: { id } };
    },
  );

  server.registerTool(
    'search_notes',
    {
      description: 'Finds notes by their text.',
      inputSchema: z.object({
        query: z.string().describe('Text to look for'),
        limit: z.int().min(1).max(50).default(10),
      }),
    },
    ({ query, limit }) => {
      const found = notes.filter(({ title, body }) => `${title} ${body}`.includes(query)).slice(0, limit);
      return { content: [{ type: 'text', text: JSON.stringify(found) }] };
    },
  );

  return server;
}

// Stateless: each request gets a server of its own.
export const handler = createMcpHandler(createServer);
