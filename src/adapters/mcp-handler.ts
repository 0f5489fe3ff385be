// Vercel's handler builds an McpServer for each request, so the callback that receives it calls `precompile`.
import type { Adapter } from './adapter.js';

export const mcpHandler = {
  packages: ['mcp-handler', '@vercel/mcp-adapter'],
  handlerFactory: 'createMcpHandler',
} satisfies Adapter;
