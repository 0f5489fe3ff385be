import type { McpServer } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'mcp-handler';
import { precompile } from './mcp-aot/precompile.js';

function register(server: McpServer): void {
  server.registerTool('ping', {}, () => ({ content: [] }));
}

export const POST = createMcpHandler(server => {
  precompile(server);
  register(server);
});
export const PUT = createMcpHandler(server => register(precompile(server)));
