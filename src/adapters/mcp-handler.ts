// Vercel's handler builds an McpServer for each request, so the callback that receives it calls `precompile`.
import { type Adapter, instructionsOption } from './adapter.js';

export const mcpHandler = {
  name: 'mcp-handler',
  packages: ['mcp-handler', '@vercel/mcp-adapter'],
  handlerFactory: 'createMcpHandler',
  forms: [instructionsOption('createMcpHandler', 1)],
} satisfies Adapter;
