import { expect, test } from 'vitest';
import { serverSource, TestProject } from './support/project.js';

const PAINT = "server.registerTool('paint', { inputSchema: { colour: z.enum(['red']) } }, reply);";
const HTTP = "import { createMcpHandler } from '@modelcontextprotocol/server';";

test.each([
  [[], '', false],
  [['--hoist'], '', true],
  [[], HTTP, true],
  [['--no-hoist'], HTTP, false],
])('init %j hoists by default only where the project serves HTTP: %s', async (flags, before, isHoisted) => {
  const project = new TestProject({ 'src/server.js': serverSource(PAINT, { before }) });
  await project.succeeds('init', ...flags);
  expect(project.read('src/server.js').includes('const paintInput')).toBe(isHoisted);
});

test('init leaves a schema that throws behind a flag, and says so', async () => {
  const broken =
    "if (options.never) server.registerTool('broken', { inputSchema: { a: z.string().regex(new RegExp('(')) } }, reply);";
  const project = new TestProject({ 'src/server.js': serverSource(`${PAINT}\n${broken}`) });
  const { stdout } = await project.succeeds('init', '--hoist');
  expect(stdout).toMatch(/src\/server\.js:\d+ "broken": it may throw while it is built\./);
  expect(project.read('src/server.js').match(/const \w+Input/g)).toEqual(['const paintInput']);
});
