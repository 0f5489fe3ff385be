import { expect, test } from 'vitest';
import { compile } from '../dist/index.js';
import { call, LIST, serve } from './support/client.js';
import { TestProject, V2 } from './support/project.js';

test('FastMCP lists and validates as before, with no conversion, whether or not a schema has a converter', async () => {
  const project = new TestProject({
    'src/main.js': `import { FastMCP } from 'fastmcp';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import { takeCoverage } from 'node:v8';
class Counter {
  #step = 2;
  name = 'count';
  parameters = z3.object({ n: z3.number().default(1), box: z3.object({ a: z3.string() }).optional() });
  async execute({ n }) { takeCoverage(); return String(n + this.#step); }
}
const server = new FastMCP({ name: 'a', version: '1.0.0' });
server.addTool(Object.freeze({
  name: 'greet',
  parameters: z.object({ who: z.string().describe('A name') }).describe('Root'),
  outputSchema: z.object({ text: z.string() }),
  execute: async ({ who }) => ({ text: who }),
}));
server.addTools([new Counter()]);
if (process.env.FIELD) server.addTool({ name: 'unseen', parameters: z3.object({ [process.env.FIELD]: z3.string() }).describe('Root'), execute() {} });
await server.start({ transportType: 'stdio' });
process.stdin.on('end', () => process.exit());`,
  }).link('fastmcp');
  const requests = [LIST, call('greet', { who: 'a' }), call('greet', {}), call('count', {})];
  const both = () => Promise.all([{}, { FIELD: 'b' }].map(env => serve(project, 'src/main.js', requests, env)));
  const plain = await both();
  expect((await project.succeeds('init')).stdout).toContain('Compiled 2 of 3 tools');
  const compiled = await both();
  expect(compiled.map(({ answers }) => answers)).toEqual(plain.map(({ answers }) => answers));
  expect([plain, compiled].flat().map(({ conversions }) => conversions)).toEqual([3, 4, 0, 1]);
  const listed = JSON.parse(plain[0].answers.find(text => text.includes('"tools"'))).result.tools;
  expect(project.tools().slice(0, 2)).toEqual(listed.toReversed());
});

test("ext-apps' tools are listed with their completed metadata, and the Agent SDK's are checked", async () => {
  const project = new TestProject({
    'src/app.js': `import { McpServer } from '${V2}';
import { registerAppTool } from '@modelcontextprotocol/ext-apps/server';
import * as z from 'zod';
const server = new McpServer({ name: 'a', version: '1' });
registerAppTool(server, 'chart', { inputSchema: z.object({ a: z.string() }), _meta: { ui: { resourceUri: 'ui://a' } } }, () => {});`,
    'src/agent.js': `import { tool } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
export const tools = [
  tool('look', 'Looks.', { b: z.string().describe('A word') }, async () => {}, { annotations: { readOnlyHint: true } }),
  tool('when', 'Tells when.', { at: z.date() }, async () => {}),
];`,
  }).link('@modelcontextprotocol/ext-apps', '@anthropic-ai/claude-agent-sdk');
  const { files, diagnostics } = await compile({ root: project.root });
  expect(JSON.parse(files['tools.json']).tools).toMatchObject([
    { name: 'chart', inputSchema: { required: ['a'] }, _meta: { 'ui/resourceUri': 'ui://a' } },
    {
      name: 'look',
      inputSchema: { properties: { b: { description: 'A word' } } },
      annotations: { readOnlyHint: true },
    },
    { name: 'when' },
  ]);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([
    { rule: 'schema-unconvertible', tool: 'when', line: 5 },
  ]);
});
