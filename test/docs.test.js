import { expect, test } from 'vitest';
import { serverSource, TestProject } from './support/project.js';

const README = '# Notes\n\n<!-- mcp-aot:tools -->\n<!-- /mcp-aot:tools -->\n';
const FIND =
  "server.registerTool('find', { description: 'Finds notes. Fast.', annotations: { readOnlyHint: true } }, reply);";

test('docs fills the README and the manifest, and --check tells whether they are stale', async () => {
  const project = new TestProject({
    'README.md': README,
    'manifest.json': { manifest_version: '0.3', server: {}, tools: [] },
    'src/server.js': serverSource(FIND),
  });
  const before = project.snapshot();
  expect(await project.cli('docs', '--check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('is stale'),
  });
  expect(project.snapshot()).toEqual(before);
  await project.succeeds('docs');
  expect(project.read('README.md')).toContain('| `find` | Finds notes. | Read-only |');
  expect(JSON.parse(project.read('manifest.json')).tools).toEqual([{ name: 'find', description: 'Finds notes.' }]);
  await project.succeeds('docs', '--check');
});

test.each([
  [
    'an incomplete list',
    { 'src/server.js': serverSource(`${FIND}\nserver.registerTool(process.env.TOOL, {}, reply);`) },
    'is incomplete',
  ],
  ['a README with no markers', { 'README.md': '# Notes\n' }, 'README.md: put the two lines'],
  [
    'a named file that is missing',
    { 'mcp-aot.config.json': { docs: ['tools.md'] } },
    'tools.md: mcp-aot.config.json names it',
  ],
])('docs writes nothing from %s', async (_, files, cause) => {
  const project = new TestProject({ 'README.md': README, 'src/server.js': serverSource(FIND), ...files });
  const before = project.snapshot();
  expect(await project.cli('docs')).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(project.snapshot()).toEqual(before);
});
