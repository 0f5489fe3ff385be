import { expect, test } from 'vitest';
import { serverSource, TestProject } from './support/project.js';

const tool = (name, field) => `server.registerTool('${name}', { inputSchema: z.object({ ${field} }) }, reply);`;
const [DATED, BRACKETED] = [tool('dated', 'at: z.date()'), tool('bracketed', "'a[0]': z.string()")];
const server = (...tools) => ({ 'src/server.js': serverSource(tools.join('\n')) });

test('only new findings fail, a cured one is named, and no build gets through', async () => {
  const project = new TestProject(server(DATED, BRACKETED));
  await project.succeeds('check', '--update-baseline');
  expect((await project.cli('generate')).status).toBe(1);

  const { status, stdout, stderr } = await project
    .write(server(tool('new', "'b[0]': z.string()"), tool('bracketed', ''), DATED))
    .cli('check', '--format', 'json', '--max-warnings', '0');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { diagnostics: [{ tool: 'new' }], summary: { errors: 0, warnings: 1, baselined: 1 } },
  ]);
  expect(stderr).toContain('no longer needs 1 of its entries: property-name in "bracketed"');
});

test('an update keeps the entry of a tool that may only be out of sight', async () => {
  const findings = [{ rule: 'property-name', tool: 'hidden', pointer: '/inputSchema/properties/a[0]' }];
  const project = new TestProject({
    ...server(tool('plain', ''), 'server.registerTool(process.env.TOOL, {}, reply);'),
    'mcp-aot.baseline.json': { findings },
  });
  expect((await project.succeeds('check', '--update-baseline')).output).not.toContain('no longer');
  expect(JSON.parse(project.read('mcp-aot.baseline.json')).findings).toEqual(findings);
});
