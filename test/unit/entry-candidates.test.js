// What may start a project's server is read from its syntax.
import { expect, test } from 'vitest';
import { candidatesIn } from '../../src/compiler/2-evaluate/find-entry/candidates.ts';
import { nextAttempts } from '../../src/compiler/2-evaluate/find-entry/next-attempt.ts';
import { Project } from '../../src/project/project.ts';
import { folderWith } from '../support/folder.js';

const candidatesOf = text => candidatesIn(new Project({ root: folderWith({ 'main.ts': text }) }));

test.for([
  ['export function createServer(options: { debug?: boolean } = {}) {}', 'createServer'],
  ['const buildNotesServer = async () => {};\nexport { buildNotesServer };', 'buildNotesServer'],
  ['exports.createServer = createServer;\nfunction createServer() {}', 'createServer'],
  ['export const app = new sdk.McpServer({});', 'app'],
  ['export default createMcpHandler(() => {});', 'default'],
  ['export default { limits: {}, async fetch() {} };', 'default'],
  ['export function registerTools(server: Server) {}', 'registerTools'],
  ['export function createServer(key: string) {}', undefined],
  ['// export function createServer() {}', undefined],
])('%s', ([text, name]) => {
  expect(candidatesOf(text).exported[0]?.export).toBe(name);
});

test('a transport counts in code, and not in a comment', () => {
  const line = 'server.connect(new StdioServerTransport());';
  expect([line, `// ${line}`].map(text => candidatesOf(text).stdio.length)).toEqual([1, 0]);
});

test('a setting gets another form where the complaint spells its name out', () => {
  const entry = { file: 'main.js', args: [], env: { ADS_ACCESS_TOKEN: 'fake', ADS_APP_ID: 'fake' } };
  const [next] = nextAttempts(entry, { output: 'Invalid access token format.', missed: [] }, () => true);
  expect(next.env).toEqual({ ADS_ACCESS_TOKEN: 'f'.repeat(64), ADS_APP_ID: 'fake' });
});
