import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { otherVersions } from '../../src/drivers/diff/versions.js';

const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-test-'));
afterAll(() => fs.rmSync(parent, { recursive: true }));

function folderWith(files) {
  const folder = fs.mkdtempSync(path.join(parent, 'side-'));
  const installed = {
    'package.json': '{"dependencies":{"zod":"^4.0.0"}}',
    'node_modules/zod/package.json': '{"version":"4.6.7"}',
  };
  fs.mkdirSync(path.join(folder, 'node_modules/zod'), { recursive: true });
  for (const [name, text] of Object.entries({ ...installed, ...files }))
    fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

test.each([
  ['package-lock.json', version => `{"packages":{"node_modules/zod": {\r\n "version": "${version}"}}}`],
  ['pnpm-lock.yaml', version => `packages:\n  other@1.0.0: {}\n  zod@${version}:\n    resolution: {}\n`],
  ['yarn.lock', version => `zod@^4.0.0:\n  version "${version}"\n`],
  ['bun.lock', version => `{"packages":{"zod": ["zod@${version}", "", {}]}}`],
])('an upgrade is noted that shows only in %s', (name, lockfile) => {
  const head = folderWith({ [name]: lockfile('4.6.7') });
  expect(otherVersions(folderWith({ [name]: lockfile('4.1.0') }), head)).toEqual([
    { code: 'other-version', name: 'zod', base: '4.1.0', used: '4.6.7' },
  ]);
  expect(otherVersions(head, head)).toEqual([]);
  expect(otherVersions(folderWith({}), head)).toEqual([]);
});
