import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { toJsonSchemaCompat } from '@modelcontextprotocol/sdk/server/zod-json-schema-compat.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { toJSONSchema as convert } from 'zod';
import { zodToJsonSchema } from 'zod-to-json-schema';
import * as z3 from 'zod/v3';

const id = z3.string().uuid();
const link = z3.object({ from: id, to: id });
const page = z.object({ size: z.number().default(10) });

let edits = 0;
function edited(json: object): object {
  const standard = (json as { '~standard'?: { vendor: string } })['~standard'];
  return Object.assign(json, { [`x-edit-${++edits}`]: standard?.vendor ?? 'none' });
}

const server = new Server({ name: 'low-level', version: '1.0.0' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [
    { name: 'refs', inputSchema: zodToJsonSchema(link) },
    { name: 'no_refs', inputSchema: edited(zodToJsonSchema(link, { $refStrategy: 'none' })) },
    { name: 'function', inputSchema: edited(z.toJSONSchema(page)) },
    { name: 'renamed', inputSchema: convert(page, { io: 'input', target: 'draft-7' }) },
    { name: 'method', inputSchema: page.toJSONSchema({ io: 'input' }) },
    { name: 'compat', inputSchema: toJsonSchemaCompat(page, { pipeStrategy: 'output' }) },
  ],
}));
await server.connect(new StdioServerTransport());
