// Both real clients list and call a portable server of each SDK line, with a batch cap and a header.
import { Client as ClientV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as TransportV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { serverSource, TestProject, V1, V2 } from './support/project.js';

const BODY = `const point = z.object({ x: z.int().positive() }).meta({ id: 'point' });
  const inputSchema = z.object({
    shard: z.int().meta({ 'x-mcp-header': 'Shard' }),
    points: z.array(point).nullable(),
    owner: z.email().optional(),
  });
  const outputSchema = z.object({ pair: z.tuple([z.string(), z.number()]), row: z.tuple([z.string()], z.number()) });
  const structuredContent = { pair: ['a', 1], row: ['b', 2, 3] };
  server.registerTool('plot', { inputSchema, outputSchema }, async () => ({ content: [], structuredContent }));`;

describe.each([
  ['v1', V1, '@modelcontextprotocol/sdk/server/stdio.js'],
  ['v2', V2, '@modelcontextprotocol/server/stdio'],
])('a portable %s server', (_, sdk, stdio) => {
  let project;

  beforeAll(async () => {
    const source = serverSource(BODY, { sdk, before: `import { StdioServerTransport } from '${stdio}';` });
    project = new TestProject({
      'src/index.js': `${source}await createServer().connect(new StdioServerTransport());\n`,
      'mcp-aot.config.json': { portable: true, batch: { limit: 2, tools: { plot: 'points' } } },
    });
    const { stdout } = await project.succeeds('init');
    expect(stdout).toMatch(/saved about \d+ tokens/);
  });

  test.each([
    ['v1', ClientV1, TransportV1, {}],
    ['v2', ClientV2, TransportV2, {}],
    ['v2, where every schema is missed,', ClientV2, TransportV2, { MCP_AOT: 'off' }],
  ])('the client of %s lists and calls it', async (_, Client, Transport, env) => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new Transport({ command: process.execPath, args: ['src/index.js'], cwd: project.root, env }));
    try {
      const { tools } = await client.listTools();
      expect(tools).toEqual(project.tools());
      expect(JSON.stringify(tools)).not.toMatch(/draft-07|\$ref|exclusiveMinimum|"pattern"/);
      const { shard, points } = tools[0].inputSchema.properties;
      expect([shard.type, shard['x-mcp-header'], points.maxItems]).toEqual(['integer', 'Shard', 2]);

      const plot = args => client.callTool({ name: 'plot', arguments: { shard: 1, points: [{ x: 1 }], ...args } });
      expect((await plot()).structuredContent).toEqual({ pair: ['a', 1], row: ['b', 2, 3] });
      expect((await plot({ points: [{ x: 1 }, { x: 2 }, { x: 3 }] })).isError).toBe(true);
      // The list has lost the pattern, but zod still judges the call.
      expect((await plot({ owner: 'nobody' })).isError).toBe(true);
    } finally {
      await client.close();
    }
  });
});
