import { estimateTokenCount } from 'tokenx';
import { describe, expect, test } from 'vitest';
import { serverSource, TestProject } from './support/project.js';

const BODY = `const owner = z.string().describe('Who owns the note: a login, or "me" for the caller.');
  server.registerTool('find', {
    title: 'Find notes',
    description: 'Finds <b>notes</b> by \`a<b\`.\\n# Not a heading',
    annotations: { readOnlyHint: true },
    inputSchema: z.object({
      owner,
      order: z.enum(['new', 'old']).default('new').describe('One | or\\nthe other'),
      tags: z.array(z.object({ label: z.string() })).optional(),
    }),
    outputSchema: z.object({ count: z.int() }),
  }, reply);
  server.registerTool('drop', { inputSchema: z.object({ owner, ids: z.array(z.int()) }) }, reply);
  server.registerTool('stamp', { inputSchema: z.object({ at: z.number().default(() => Date.now()) }) }, reply);
  server.registerTool('later\\u001b[2J', { inputSchema: unknownSchema }, reply);`;

describe('list', () => {
  const project = new TestProject({
    'src/server.ts': serverSource(BODY),
    'mcp-aot.config.json': { batch: { limit: 5, tools: { drop: 'ids' } } },
  });
  const print = async format => (await project.succeeds('list', '--format', format)).stdout;

  test('json gives each tool as clients get it, with its cost, and writes nothing', async () => {
    const before = project.snapshot();
    const { tools, totals, heaviestFields } = JSON.parse(await print('json'));
    expect(
      tools.map(({ name, line, status, reason }) => [name, line, status === 'not-compiled', reason?.code]),
    ).toEqual([
      ['find', 9, false, undefined],
      ['drop', 20, false, undefined],
      ['stamp', 21, true, 'varies'],
      ['later\u001b[2J', 22, true, expect.stringMatching(/threw|unresolved/)],
    ]);
    const [find, drop, stamp] = tools;
    const { name, description, inputSchema } = find.tool;
    expect(find.tokens).toBe(estimateTokenCount(JSON.stringify({ name, description, inputSchema })));
    expect(find.bytes).toBe(JSON.stringify(find.tool).length);
    expect(drop.tool.inputSchema.properties.ids.maxItems).toBe(5);
    expect(totals).toEqual({
      tools: 4,
      unmeasured: 1,
      tokens: find.tokens + drop.tokens + stamp.tokens,
      bytes: find.bytes + drop.bytes + stamp.bytes,
      isTotalKnown: true,
      isComplete: false,
    });
    expect(heaviestFields[0]).toEqual({
      field: 'owner',
      tools: ['find', 'drop'],
      tokens: 2 * find.arguments[0].tokens,
    });
    expect(project.snapshot()).toEqual(before);
  });

  test('pretty puts the most costly first, and says why a tool is not compiled', async () => {
    const text = await print('pretty');
    expect(text).toMatch(/^Tool .*\nfind +\d+ {2}█{16} +\d+ {2}\w+ +src\/server\.ts:9\n/);
    expect(text).toMatch(/^stamp .* not compiled \[1\] .*[^]*^\[1\] Not compiled: its JSON differs/m);
    expect(text).toMatch(/^4 tools: about \d+ tokens.* 1 tool could not be measured\.$/m);
    expect(text).toMatch(/\d+ {2}owner in 2 tools/);
    expect(text).not.toContain('\u001b');
  });

  test("markdown is a reference in which users' text stays text", async () => {
    expect(await print('markdown')).toContain(`## Tools

### \`find\`

**Find notes**

Finds &lt;b>notes&lt;/b> by <code>a&#60;b</code>.
**Not a heading**

Read-only.

| Argument | Type | Required | Description |
| --- | --- | --- | --- |
| \`owner\` | string | yes | Who owns the note: a login, or "me" for the caller. |
| \`order\` | "new" \\| "old" | no | One \\| or<br>the other<br>Default: \`"new"\`. |
| \`tags\` | object[] | no |  |
| \`tags[].label\` | string | yes |  |
`);
  });
});

test('list covers each package of a workspace, with paths from its root', async () => {
  const app = name => ({
    [`apps/${name}/package.json`]: { name, type: 'module', dependencies: { '@modelcontextprotocol/server': '2' } },
    [`apps/${name}/server.ts`]: serverSource(`server.registerTool('${name}', {}, reply);`),
  });
  const project = new TestProject({
    'package.json': { name: 'root', workspaces: ['apps/*'] },
    ...app('a'),
    ...app('b'),
  });
  const { tools } = JSON.parse((await project.succeeds('list', '--format', 'json')).stdout);
  expect(tools).toMatchObject(
    ['a', 'b'].map(name => ({ name, package: `apps/${name}`, file: `apps/${name}/server.ts` })),
  );
});

test('list places each tool of a loop at its definition, and names what is never offered', async () => {
  const before = `const tools = [
  { name: 'find', input: z.object({}) },
  { name: 'count', input: z.object({}) },
];
function unused(server) { server.registerTool('dead', {}, reply); }`;
  const body = `for (const { name, input } of tools) server.registerTool(name, { inputSchema: input }, reply);
  if (process.env.ADMIN) server.registerTool('drop', {}, reply);`;
  const { stdout } = await new TestProject({ 'server.js': serverSource(body, { before }) }).succeeds('list');
  expect(stdout).toMatch(/^find .* server\.js:4$/m);
  expect(stdout).toMatch(/^count .* server\.js:5$/m);
  expect(stdout).toMatch(/^drop \[1\] [^]*^\[1\] Conditional: .*ADMIN[^]*^3 tools/m);
  expect(stdout).toContain('Defined, but not offered to clients: "dead" (server.js:7).');
});

test('list has one row for a tool that two builds define alike', async () => {
  const source = serverSource(`server.registerTool('find', {}, reply);`);
  const project = new TestProject({ 'node/server.js': source, 'edge/server.js': source });
  expect(JSON.parse((await project.succeeds('list', '--format', 'json')).stdout).tools).toHaveLength(1);
});

test('list says once why a project caches nothing', async () => {
  const tool = name => `server.registerTool('${name}', { inputSchema: z.object({ word: z.string() }) }, reply);`;
  const project = new TestProject({
    'server.js': serverSource(tool('find') + tool('count')),
    'mcp-aot.config.json': { share: false },
  });
  expect((await project.succeeds('list')).stdout.match(/^.*cached.*$/gm)).toEqual([
    'Each schema is left uncached, since it is in a project that sets "share": false.',
  ]);
});

test('list fails where it finds no tool', async () => {
  const { status, stdout } = await new TestProject({ 'src/index.ts': 'export {};' }).cli('list');
  expect([status, stdout]).toEqual([2, '']);
});
