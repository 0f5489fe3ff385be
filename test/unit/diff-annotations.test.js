import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { annotationLines, workflowPath } from '../../src/report/workflow-command.js';

test('GitHub gets ten annotations of a level, of which the last counts those that are only in the log', () => {
  const some = (command, length) =>
    Array.from({ length }, (_, n) => ({
      command,
      title: 't',
      message: `##[error]${n}\n::error::`,
      place: { file: 'a' },
    }));
  const lines = annotationLines([...some('warning', 10), ...some('error', 12)], 'mcp-aot');
  const starting = start => lines.filter(line => line.startsWith(start));
  expect([starting('::error').length, starting('::warning').length]).toEqual([10, 10]);
  expect(starting('::error').at(-1)).toBe("::error title=mcp-aot::3 more errors are in this step's log.");
  expect(starting('error')).toEqual([9, 10, 11].map(n => `error a t: ## [error]${n} ::error::`));
});

test("a path starts at the repository, also under checkout's path: and in a submodule", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-test-'));
  onTestFinished(() => (vi.unstubAllEnvs(), fs.rmSync(workspace, { recursive: true })));
  vi.stubEnv('GITHUB_WORKSPACE', workspace);
  const root = path.join(workspace, 'main/packages/app');
  fs.mkdirSync(root, { recursive: true });
  expect(workflowPath(root, 'src/a.ts')).toBe('main/packages/app/src/a.ts');
  fs.mkdirSync(path.join(workspace, 'main/.git'));
  fs.writeFileSync(path.join(root, '.git'), 'gitdir: ../../.git/modules/app');
  expect(workflowPath(root, 'src/a.ts')).toBe('packages/app/src/a.ts');
});
