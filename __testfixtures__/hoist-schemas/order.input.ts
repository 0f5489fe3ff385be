import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

export const early = build();

function build(): McpServer {
  const server = new McpServer({ name: 'early', version: '1.0.0' });
  server.registerTool('ping', { inputSchema: z.object({ host: z.string() }) }, () => ({ content: [] }));
  return server;
}

export function extend(server: McpServer): void {
  server.registerTool('paint', { inputSchema: z.object({ colour: z.enum(COLOURS) }) }, () => ({ content: [] }));
}

const COLOURS = ['red', 'green'] as const;
