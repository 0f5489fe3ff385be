import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

// The test sets the clock, so that two runs can be compared.
let elapsed = 0;
if (process.env['START']) Date.now = () => Number(process.env['START']) + elapsed;

const REGIONS = (process.env['REGIONS'] ?? 'eu').split(',');
const done = () => ({ content: [] });

function createServer(isAdmin: boolean): McpServer {
  const server = new McpServer({ name: 'varying', version: '1.0.0' });
  server.registerTool('steady', { inputSchema: z.object({ word: z.string() }) }, done);
  server.registerTool('by_env', { inputSchema: z.object({ region: z.enum(REGIONS) }) }, done);
  server.registerTool('by_flag', { inputSchema: z.object({ id: z.string(), ...(isAdmin && { force: z.boolean() }) }) }, done);
  server.registerTool('by_clock', { inputSchema: z.object({ since: z.number().default(() => Date.now()) }) }, done);
  server.registerTool('by_start', { inputSchema: z.object({ until: z.number().max(Date.now()) }) }, done);

  const perUser = server.registerTool('by_request', { inputSchema: z.object({ word: z.string() }) }, done);
  server.registerTool('sign_in', { inputSchema: z.object({ user: z.string() }) }, ({ user }) => {
    elapsed += 1000;
    perUser.update({ paramsSchema: z.object({ word: z.string().describe(`For ${user}`) }) });
    return done();
  });
  return server;
}

await createServer(process.env['ROLE'] === 'admin').connect(new StdioServerTransport());
