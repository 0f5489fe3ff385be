import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { env } from 'cloudflare:workers';
import * as z from 'zod';

function createServer(): McpServer {
  const server = new McpServer({ name: 'greeter', version: '1.0.0' });
  server.registerTool(
    'greet',
    {
      description: 'Greets someone.',
      inputSchema: z.object({ name: z.string().min(1), times: z.int().min(1).max(3).default(1) }),
    },
    ({ name, times }) => ({ content: [{ type: 'text', text: `${env.GREETING}, ${name}! `.repeat(times).trim() }] }),
  );
  return server;
}

const handler = createMcpHandler(createServer);

export default {
  fetch: (request: Request): Promise<Response> => handler.fetch(request),
};
