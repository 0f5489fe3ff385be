import { describe, expect, test } from 'vitest';
import { serverSource, TestProject, V2 } from './support/project.js';

const BAD = "z.number().meta({ 'x-mcp-header': 'N' })";
const places = ({ diagnostics }) => diagnostics.map(({ rule, file, line, tool }) => `${rule} ${file}:${line} ${tool}`);

test('check writes nothing, reports every finding, and points at each field where it is written', async () => {
  const project = new TestProject({
    'src/fields.ts': `import * as z from 'zod';
export const common = {
  size: ${BAD},
};
export const base = z.object({
  size: z.int(),
  rows: z.array(z.object({
    at: z.date(),
  })),
});`,
    'src/server.ts': serverSource(
      `const add = (name, shape) => server.registerTool(name, { inputSchema: z.object(shape) }, reply);
  add('fine', { size: z.int() });
  add('spread', { ...common });
  add('own', {
    size: ${BAD},
  });
  server.registerTool('nested', { inputSchema: base }, reply);
  server.registerTool('extended', { inputSchema: base.omit({ rows: true }).extend({
    size: ${BAD},
  }) }, reply);`,
      { before: "import { base, common } from './fields.js';" },
    ),
  });
  const before = project.snapshot();
  const report = await project.report();
  expect(places(report)).toEqual([
    'header-type src/fields.ts:3 spread',
    'schema-unconvertible src/fields.ts:8 nested',
    'header-type src/server.ts:12 own',
    'header-type src/server.ts:16 extended',
  ]);
  expect(report.diagnostics[0]).toMatchObject({
    severity: 'error',
    column: 3,
    pointer: '/inputSchema/properties/size',
  });
  expect(report.summary).toMatchObject({ tools: { total: 5, checked: 5 }, errors: 4, warnings: 0 });
  expect((await project.cli('check')).stdout).toContain(`> 3 |   size: ${BAD},\n    |   ^`);
  expect(project.snapshot()).toEqual(before);
});

test('rules cover ArkType, Valibot and fromJsonSchema', async () => {
  const before = `import { fromJsonSchema } from '${V2}';
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import * as v from 'valibot';`;
  const body = `server.registerTool('ark', { inputSchema: type({ 'a b': 'string' }) }, reply);
  server.registerTool('valibot', { inputSchema: toStandardJsonSchema(v.object({ 'a b': v.string() })) }, reply);
  server.registerTool('json', { inputSchema: fromJsonSchema({ type: 'object', properties: { 'a b': {} } }) }, reply);`;
  const report = await new TestProject({ 'src/server.ts': serverSource(body, { before }) }).report();
  expect(places(report).filter(place => place.startsWith('property-name'))).toEqual(
    ['11 ark', '12 valibot', '13 json'].map(place => `property-name src/server.ts:${place}`),
  );
});

test('levels, --max-warnings and disable-next-line decide the exit code', async () => {
  const body = `server.registerTool('tool', { inputSchema: {
    // mcp-aot-disable-next-line header-name, header-type -- known
    a: ${BAD.replace("'N'", "'N N'")},
    // mcp-aot-disable-next-line header-name
    b: ${BAD.replace("'N'", "'M M'")},
  } }, reply);`;
  const project = new TestProject({ 'src/server.ts': serverSource(body) });
  expect(places(await project.report())).toEqual(['header-type src/server.ts:12 tool']);
  const status = async (...args) => (await project.cli(...args)).status;
  expect([await status('check'), await status('generate'), project.has('src/mcp-aot')]).toEqual([1, 1, false]);
  project.write({ 'mcp-aot.config.json': { rules: { 'header-type': 'warning' } } });
  expect([await status('check', '--max-warnings', '1'), await status('check', '--max-warnings', '0')]).toEqual([0, 1]);
});

test('a project with no tools does not pass', async () => {
  const { status, stderr } = await new TestProject({ 'src/index.ts': 'export {};' }).cli('check');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Not one tool could be checked')]);
});

describe("users' text stays text", () => {
  const name = 'a\n::error::b\u001b[2J\u009b%0A,[c](d)';
  const file = 'src/a,b 100%.ts';
  const project = new TestProject({
    [file]: serverSource(`server.registerTool(${JSON.stringify(name)}, {}, reply); // \u001b[2J`),
  });
  const print = async format => {
    const { stdout } = await project.succeeds('check', '--format', format);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    return stdout;
  };

  test('pretty', async () => expect(await print('pretty')).not.toMatch(/^\s*::/m));

  test('json', async () =>
    expect(JSON.parse(await print('json')).diagnostics).toMatchObject([{ rule: 'tool-name', tool: name, file }]));

  test('github', async () => {
    const commands = (await print('github')).split('\n').filter(line => line.startsWith('::'));
    expect(commands).toEqual([
      expect.stringMatching(
        /^::warning file=src\/a%2Cb 100%25\.ts,line=8,col=10,endColumn=22,title=tool-name::.*%250A/,
      ),
    ]);
  });

  test('sarif', async () => {
    const { version, runs } = JSON.parse(await print('sarif'));
    const physicalLocation = {
      artifactLocation: { uri: 'src/a%2Cb%20100%25.ts' },
      region: { startLine: 8, startColumn: 10 },
    };
    expect(version).toBe('2.1.0');
    expect(runs[0].results).toMatchObject([
      { ruleId: 'tool-name', level: 'warning', locations: [{ physicalLocation }] },
    ]);
  });
});

test('a batch cap on a tool that does not exist is an error in the config', async () => {
  const project = new TestProject({
    'src/server.ts': serverSource("server.registerTool('run_batch', {}, reply);"),
    'mcp-aot.config.json': { batch: { tools: { run_btach: 'calls' } } },
  });
  const { diagnostics } = await project.report();
  expect(diagnostics).toMatchObject([
    { rule: 'batch-config', severity: 'error', file: 'mcp-aot.config.json', line: 4 },
  ]);
  expect(diagnostics[0].message).toContain('Did you mean "run_batch"?');
});

describe('one cause in many tools', () => {
  const tools = [1, 2, 3, 4].map(n => `server.registerTool('t${n}', { inputSchema: { a: z.never() } }, reply);`);
  const project = new TestProject({
    '.git/HEAD': '',
    'apps/notes/package.json': { type: 'module' },
    'apps/notes/server.ts': serverSource(tools.join('\n')),
  });

  test('is printed once, with a count', async () => {
    const { stdout } = await project.succeeds('check', 'apps/notes');
    expect(stdout.match(/schema-not/g)).toHaveLength(1);
    expect(stdout).toContain('The same holds 3 more times: server.ts:9 (t2), server.ts:10 (t3), server.ts:11 (t4).');
    expect(stdout).toContain('4 warnings');
  });

  test("is in SARIF for each tool, with its rule's help and a path from the repository's root", async () => {
    const [{ tool, results }] = JSON.parse(
      (await project.succeeds('check', 'apps/notes', '--format', 'sarif')).stdout,
    ).runs;
    expect(results).toHaveLength(4);
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('apps/notes/server.ts');
    expect(results[0].message.text).toContain('"not": {{}}');
    expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
      id: 'schema-not',
      shortDescription: { text: 'An input schema has "not": {{}}.' },
      help: { text: expect.stringContaining('z.never()') },
    });
  });
});

test('a tools/call handler of the project is named, since "arguments" cannot work behind it', async () => {
  const project = new TestProject({
    'mcp-aot.config.json': { arguments: { repair: true } },
    'src/server.js': serverSource(`server.registerTool('a', {}, reply);
  server.server.setRequestHandler('tools/call', ({ params }) => reply(params.arguments));`),
  });
  expect((await project.report()).diagnostics).toMatchObject([
    { rule: 'arguments-config', message: expect.stringContaining('handler at src/server.js:9') },
  ]);
});

test('so are the tools whose arguments cannot be repaired', async () => {
  const body = `server.registerTool('a', { inputSchema: z.object({ n: z.int() }) }, reply);
  server.registerTool('b', { inputSchema: fromJsonSchema({ type: 'object' }) }, reply);
  server.registerTool('c', { inputSchema: z.object({ n: z.int() }), scopeChallenge: requireScopes('all') }, reply);`;
  const project = new TestProject({
    'mcp-aot.config.json': { arguments: { repair: true } },
    'src/server.js': serverSource(body, { before: `import { fromJsonSchema, requireScopes } from '${V2}';` }),
  });
  expect((await project.report()).diagnostics).toMatchObject([
    { tool: 'b', message: expect.stringContaining('"repair" has no effect on this tool, since the validator') },
    { tool: 'c', message: expect.stringContaining('since a scopeChallenge') },
  ]);
});
