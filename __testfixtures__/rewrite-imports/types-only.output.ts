import { McpServer } from '@modelcontextprotocol/server';

export function isServer(value: unknown): value is McpServer {
  return value instanceof McpServer;
}
