import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import * as v from 'valibot';
import * as z from 'zod';

const text = (value: unknown) => ({ content: [{ type: 'text' as const, text: JSON.stringify(value) }] });
let page = 1;

const server = new McpServer({ name: 'other-libraries', version: '1.0.0' });
server.registerTool('zod', { inputSchema: z.object({ word: z.string() }) }, args => text(args));
server.registerTool('ark', { inputSchema: type({ word: 'string', size: 'number = 3' }) }, args => text(args));
server.registerTool('json', { inputSchema: fromJsonSchema({ type: 'object', required: ['word'] }) }, args => text(args));
server.registerTool('valibot', { inputSchema: toStandardJsonSchema(v.object({ page: v.optional(v.number(), () => page) })) }, () =>
  text(++page),
);
await server.connect(new StdioServerTransport());
