import { completable, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { paging, text } from '@lib/index.js';
import { registerTable } from './tools/table.js';

class CountingServer extends McpServer {
  registered = 0;

  constructor() {
    // With these capabilities, the base constructor installs the handlers before this class has its fields.
    super({ name: 'v2-features', version: '1.0.0' }, { capabilities: { tools: {}, prompts: {} } });
  }

  addEcho(name: string, inputSchema: z.ZodObject): void {
    this.registered++;
    this.registerTool(name, { inputSchema }, args => text(args));
  }

  addAll(): void {
    this.addEcho('echo_flag', z.object({ flag: z.boolean().meta({ 'x-mcp-header': 'Flag' }) }));
  }
}

function createServer(): McpServer {
  const server = new CountingServer();
  server.addAll();
  registerTable(server);

  const order = server.registerTool(
    'order',
    {
      title: 'Order',
      description: 'Orders an item.',
      annotations: { readOnlyHint: false },
      inputSchema: z.object({
        item: z.string().transform(name => name.toUpperCase()),
        count: z.coerce.number().int().default(1),
        code: z.string().refine(async code => code.startsWith('A'), 'must start with A'),
      }),
      outputSchema: z.object({ count: z.number().max(5) }),
    },
    // The handler keeps its inferred types.
    ({ item, count }) => ({ ...text(item.padEnd(count)), structuredContent: { count } }),
  );
  const search = server.registerTool('search', { inputSchema: { ...paging, query: z.string() } }, args => text(args));
  const names = server.registerTool('names', { outputSchema: z.array(z.string()) }, () => ({
    content: [],
    structuredContent: ['a'],
  }));

  server.registerTool('change', { inputSchema: z.object({ step: z.int() }) }, ({ step }) => {
    if (step === 1) order.disable();
    if (step === 2) order.enable();
    if (step === 3) names.remove();
    if (step === 4) search.update({ name: 'find', paramsSchema: z.object({ term: z.string() }), outputSchema: z.object({}) });
    return text(server.registered);
  });

  server.registerTool('confirm', {}, context => {
    if (context.mcpReq.inputResponses) return text(context.mcpReq.inputResponses);
    const requestedSchema = z.object({ confirm: z.boolean(), email: z.email().optional() });
    return inputRequired({ inputRequests: { sure: inputRequired.elicit({ message: 'Sure?', requestedSchema }) } });
  });

  server.registerPrompt(
    'review',
    { argsSchema: z.object({ language: completable(z.string().describe('Language'), start => ['go', 'rust'].filter(name => name.startsWith(start))) }) },
    ({ language }) => ({ messages: [{ role: 'user', content: { type: 'text', text: language } }] }),
  );
  return server;
}

await createServer().connect(new StdioServerTransport());
