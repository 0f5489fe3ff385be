import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const done = () => ({ content: [] });
const PROJECTS = ['home'];
let calls = 0;

function unique() {
  const seen = new Set<string>();
  return (value: string) => !seen.has(value) && seen.add(value);
}

function addTrace(shape: Record<string, z.ZodType>) {
  for (const field of Object.values(shape)) Object.assign(field.def, { traced: true });
}

export function addProject(name: string): void {
  PROJECTS.push(name);
}

export class Tools {
  limit = 5;

  async register(server: McpServer, user: string): Promise<void> {
    server.registerTool('parameter', { inputSchema: { a: z.string(), b: z.string().describe(user), c: z.int() } }, done);
    server.registerTool('callback', { inputSchema: { a: z.string().refine(name => name !== user) } }, done);
    server.registerTool('this', { inputSchema: { a: z.int().max(this.limit) } }, done);
    server.registerTool('await', { inputSchema: { a: z.int().max(await Promise.resolve(1)) } }, done);
    server.registerTool('env', { inputSchema: { a: z.string().describe(`${process.env['NAME']}`) } }, done);
    server.registerTool('clock', { inputSchema: { a: z.number().default(Date.now()) } }, done);
    server.registerTool('pushed', { inputSchema: { a: z.enum(PROJECTS) } }, done);
    server.registerTool('counter', { inputSchema: { a: z.int().max(++calls) } }, done);
    server.registerTool('closure', { inputSchema: { a: z.string().refine(unique()) } }, done);
    server.registerTool('fallback', { inputSchema: { a: z.array(z.string()).catch([]) } }, done);

    const extended = { a: z.string() };
    addTrace(extended);
    server.registerTool('mutated', { inputSchema: extended }, done);

    type Name = string;
    server.registerTool('local_type', { inputSchema: { a: z.string().transform(text => text as Name) } }, done);
    // mcp-aot-ignore
    server.registerTool('ignored', { inputSchema: { a: z.string() } }, done);
  }
}
