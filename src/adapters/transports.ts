// What shows how a server is reached.
export type Transport = 'stdio' | 'http';

/** Exports of the SDKs and of frameworks. */
export const TRANSPORT_EXPORTS: ReadonlyMap<string, Transport> = new Map([
  ['StdioServerTransport', 'stdio'],
  ['serveStdio', 'stdio'],
  ['SSEServerTransport', 'http'],
  ['StreamableHTTPServerTransport', 'http'],
  ['WebStandardStreamableHTTPServerTransport', 'http'],
  ['createMcpHandler', 'http'],
  ['McpAgent', 'http'],
]);

/** Packages that are there to serve HTTP. */
export const HTTP_PACKAGES: ReadonlySet<string> = new Set([
  '@hono/mcp',
  '@modelcontextprotocol/express',
  '@modelcontextprotocol/fastify',
  '@modelcontextprotocol/hono',
  '@modelcontextprotocol/node',
  'mcp-handler',
  'mcp-http-server',
  'mcp-proxy',
]);

/** The option by which FastMCP is told its transport. */
export const TRANSPORT_OPTION = 'transportType';
