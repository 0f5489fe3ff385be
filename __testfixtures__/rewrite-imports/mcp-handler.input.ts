import type { McpServer } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'mcp-handler';

function register(server: McpServer): void {
  server.registerTool('ping', {}, () => ({ content: [] }));
}

export const POST = createMcpHandler(server => {
  register(server);
});
export const PUT = createMcpHandler(server => register(server));
