import { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const pingInput = z.object({ host: z.string() });

export const early = build();

function build(): McpServer {
  const server = new McpServer({ name: 'early', version: '1.0.0' });
  server.registerTool('ping', { inputSchema: pingInput }, () => ({ content: [] }));
  return server;
}

export function extend(server: McpServer): void {
  server.registerTool('paint', { inputSchema: paintInput }, () => ({ content: [] }));
}

const COLOURS = ['red', 'green'] as const;

const paintInput = z.object({ colour: z.enum(COLOURS) });
