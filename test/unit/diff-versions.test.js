import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { neededPackages } from '../../src/drivers/diff/versions.js';

const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'mcp-aot-test-'));
afterAll(() => fs.rmSync(parent, { recursive: true }));

function folderWith(files, dependencies = { zod: '^4.0.0' }) {
  const folder = fs.mkdtempSync(path.join(parent, 'side-'));
  const installed = {
    'package.json': JSON.stringify({ dependencies }),
    'node_modules/zod/package.json': '{"version":"4.6.7"}',
  };
  for (const name of ['zod', 'api']) fs.mkdirSync(path.join(folder, 'node_modules', name), { recursive: true });
  for (const [name, text] of Object.entries({ ...installed, ...files }))
    fs.writeFileSync(path.join(folder, name), text);
  return folder;
}

test.each([
  ['package-lock.json', version => `{"packages":{"node_modules/zod": {\r\n "version": "${version}"}}}`],
  ['pnpm-lock.yaml', version => `packages:\n  other@1.0.0: {}\n  zod@${version}:\n    resolution: {}\n`],
  ['yarn.lock', version => `zod@^4.0.0:\n  version "${version}"\n`],
  ['yarn.lock', version => `__metadata:\r\n  version: 8\r\n\r\n"zod@npm:^4.0.0":\r\n  version: ${version}\r\n`],
  ['bun.lock', version => `{"packages":{"zod": ["zod@${version}", "", {}],},}`],
])('an upgrade is seen that shows only in %s', (name, lockfile) => {
  const head = folderWith({ [name]: lockfile('4.6.7') });
  expect(neededPackages(folderWith({ [name]: lockfile('4.1.0') }), head)).toEqual({ zod: '4.1.0' });
  expect(neededPackages(head, head)).toEqual({});
  expect(neededPackages(folderWith({}), head)).toEqual({});
});

test.each([
  ['a range that the installed version fits', { zod: '^4.2.0' }, {}],
  ['another major version', { zod: '^3.25.0' }, { zod: '^3.25.0' }],
  ['a package that is gone', { zod: '^4.0.0', lodash: '^4.0.0' }, { lodash: '^4.0.0' }],
  [
    'another SDK',
    { zod: '^4.0.0', '@modelcontextprotocol/sdk': '^1.0.0' },
    { zod: '4.6.7', '@modelcontextprotocol/sdk': '^1.0.0' },
  ],
  ['packages that npm would build', { a: 'github:a/b', b: 'a/b', c: 'file:../c', d: 'workspace:*', e: 'e.tgz' }, {}],
])('a base with %s', (_, dependencies, needed) => {
  expect(neededPackages(folderWith({}, dependencies), folderWith({}))).toEqual(needed);
});

test('another version of a package is needed only if the lists may load it', () => {
  const folder = range => folderWith({ 'node_modules/api/package.json': '{"version":"2.0.0"}' }, { api: range });
  expect(neededPackages(folder('1.0.0'), folder('2.0.0'), () => true)).toEqual({ api: '1.0.0' });
  expect(neededPackages(folder('1.0.0'), folder('2.0.0'), () => false)).toEqual({});
});
