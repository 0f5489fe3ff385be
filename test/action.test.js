// The action's own script, run as GitHub runs it, on a pull request's merge commit.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLI, REPOSITORY, run, serverSource, TestProject } from './support/project.js';

const [step] = parse(fs.readFileSync(`${REPOSITORY}/action.yml`, 'utf8')).runs.steps;
const server = fields => ({
  'app/src/server.js': serverSource(`server.registerTool('find', { inputSchema: z.object({ ${fields} }) }, reply);`),
});

const project = new TestProject({
  ...server('word: z.string()'),
  'app/package.json': { type: 'module' },
  '.gitignore': 'node_modules',
});
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], {
    cwd: project.root,
    encoding: 'utf8',
  }).trim();
git('init', '-q', '-b', 'main');
git('add', '.');
git('commit', '-qm', 'Target');
git('checkout', '-qb', 'change');
project.write(server("word: z.string(), '<b>': z.string()"));
git('commit', '-qam', 'Break');
git('commit', '-qm', 'Later', '--allow-empty');
git('checkout', '-q', '--detach', 'main');
git('merge', '-q', '--no-ff', '--no-edit', 'change');
fs.mkdirSync(project.path('app/node_modules/.bin'), { recursive: true });
fs.symlinkSync(CLI, project.path('app/node_modules/.bin/mcp-aot'));

async function runAction(inputs, tip = git('rev-parse', 'change')) {
  project.write({ 'summary.md': '', 'event.json': { pull_request: { head: { sha: tip } } } });
  const github = { GITHUB_STEP_SUMMARY: project.path('summary.md'), GITHUB_EVENT_PATH: project.path('event.json') };
  const env = { PATH: process.env.PATH, FAIL_ON: 'breaking', ...github, ...inputs };
  const { status, stdout } = await run('bash', ['-eo', 'pipefail', '-c', step.run], { cwd: project.path('app'), env });
  return { status, stdout, summary: project.read('summary.md') };
}

test('it marks the break and the finding on their lines, and writes one summary in which text stays text', async () => {
  const { status, stdout, summary } = await runAction({});
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=app\/src\/server\.js,line=8,.*title=breaking /m);
  expect(stdout).toMatch(/^::warning file=app\/src\/server\.js,line=8,.*title=property-name::/m);
  expect(summary).toMatch(
    /^## Findings in the tools\n[^]*\*\*Warning\.\*\*[^]*^## Changes for MCP clients\n[^]*\*\*Breaking/m,
  );
  expect(summary).not.toContain('<b>');
});

test('its inputs reach the command', async () => {
  const { status, summary } = await runAction({ FAIL_ON: 'never', BASE: 'main', MAX_WARNINGS: '1' });
  expect([status, summary]).toEqual([0, expect.stringContaining('**Breaking')]);
});

test('it refuses to take the commit before the last for the target, and still gives the findings', async () => {
  const { status, stdout } = await runAction({}, git('rev-parse', 'HEAD'));
  expect([status, stdout]).toEqual([2, expect.stringMatching(/its parent is not the target[^]*property-name/)]);
});
