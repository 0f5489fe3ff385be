import fs from 'node:fs';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { RULES } from '../src/compiler/4-check/rules/index.ts';
import plugin from '../dist/drivers/eslint/index.js';
import { installed, REPOSITORY, TestProject, V2 } from './support/project.js';

const tool = (name, field) =>
  `server.registerTool('${name}', { description: 'Finds.', inputSchema: z.object({ ${field}: z.string() }) }, () => ({ content: [] }));`;
const server = (...lines) => `import { McpServer } from '${V2}';
import * as z from 'zod';
export const server = new McpServer({ name: 'notes', version: '1' });
${lines.join('\n')}\n`;
const FAULTY = server(tool('find', "'word[0]'"));

function linter(files, ...configs) {
  const project = new TestProject(files);
  const overrideConfig = [plugin.configs.recommended, ...configs];
  const eslint = new ESLint({ cwd: project.root, overrideConfigFile: true, overrideConfig });
  const messages = async (name, text = project.read(name)) =>
    (await eslint.lintText(text, { filePath: project.path(name) }))[0].messages;
  const found = async (name, text) => (await messages(name, text)).map(({ ruleId, line }) => `${ruleId}:${line}`);
  return { project, eslint, messages, found };
}

test('there is a rule for each of ours, at its level', () => {
  const { rules } = plugin.configs.recommended;
  expect(Object.keys(plugin.rules)).toEqual([...RULES.map(({ name }) => name), 'cannot-check']);
  expect([rules['mcp-aot/header-type'], rules['mcp-aot/property-name']]).toEqual(['error', 'warn']);
});

test('unsaved text is judged, with the config, the comments and the baseline', async () => {
  const { project, messages, found } = linter({ 'src/server.js': server(tool('find', 'word')) });
  expect(await found('src/server.js')).toEqual([]);
  const [{ line, column, endColumn, message }] = await messages('src/server.js', `\uFEFF${FAULTY}`);
  expect(FAULTY.split('\n')[line - 1].slice(column - 1, endColumn - 1)).toContain("'word[0]'");
  expect(message).toContain('Tool "find"');
  expect(await found('src/server.js')).toEqual([]);

  const silenced = server('// mcp-aot-disable-next-line property-name', tool('find', "'word[0]'"));
  expect(await found('src/server.js', silenced)).toEqual([]);
  project.write({ 'src/server.js': FAULTY });
  expect(await found('src/server.js')).toEqual(['mcp-aot/property-name:4']);
  const findings = [{ rule: 'property-name', tool: 'find', pointer: '/inputSchema/properties/word[0]' }];
  project.write({ 'mcp-aot.baseline.json': { findings } });
  expect(await found('src/server.js')).toEqual([]);
  expect(await found('src/server.js', FAULTY + tool('more', "'n[0]'"))).toEqual(['mcp-aot/property-name:5']);
  project.write({ 'mcp-aot.config.json': { rules: { 'property-name': 'off' } } });
  expect(await found('src/server.js', FAULTY + tool('more', "'n[0]'"))).toEqual([]);
});

test('a safe fix is applied once it is proved, and an unsafe one is suggested', async () => {
  const register = (name, shape) =>
    `server.registerTool('${name}', { description: 'Finds.', inputSchema: ${shape} }, () => ({ content: [] }));`;
  const text = (pattern, name = 'find it') =>
    `\uFEFF${server(
      register('match', `{ a: z.string().regex(${pattern}) }`),
      'const loose = z.int().optional(), item = () => loose;',
      register('pair', '{ a: z.tuple([item(), item()]) }'),
      register(name, '{}'),
    )}`.replaceAll('\n', '\r\n');
  const { root } = new TestProject({ 'src/server.js': text('/^a$/i') });
  const overrideConfig = plugin.configs.recommended;
  const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig, fix: true });
  const [{ output, messages }] = await eslint.lintFiles('src');
  expect(output).toBe(text('/^[aA]$/'));
  expect(messages.map(({ ruleId, fix }) => [ruleId, fix])).toEqual([
    ['mcp-aot/array-items', undefined],
    ['mcp-aot/tool-name', undefined],
  ]);
  const { range, text: inserted } = messages[1].suggestions[0].fix;
  expect(output.slice(0, range[0] + 1) + inserted + output.slice(range[1] + 1)).toBe(text('/^[aA]$/', 'find_it'));
});

test('it works beside typescript-eslint', async () => {
  const typed = `${FAULTY}export const anything: any = 1;\n`;
  const { found } = linter({ 'src/server.ts': typed }, ...tseslint.configs.recommended);
  expect(await found('src/server.ts')).toEqual(['mcp-aot/property-name:4', '@typescript-eslint/no-explicit-any:5']);
});

test("at a workspace's root, a library's field is judged as the app registers it", async () => {
  const fields = "import * as z from 'zod';\n\nexport const shape = { word: z.string() };\n";
  const { project, found } = linter({
    'package.json': { workspaces: ['packages/*'] },
    'packages/kit/package.json': { name: 'kit', type: 'module', exports: './index.js' },
    'packages/kit/index.js': fields,
    'packages/app/package.json': { name: 'app', type: 'module', dependencies: { kit: '*' } },
    'packages/app/main.js': `import { shape } from 'kit';\n${FAULTY.replace(/\{ 'word.*?\}/, 'shape')}`,
  });
  fs.mkdirSync(project.path('node_modules'));
  fs.symlinkSync(project.path('packages/kit'), project.path('node_modules/kit'));
  expect(await found('packages/kit/index.js')).toEqual([]);
  expect(await found('packages/kit/index.js', fields.replace('word', "'word[0]'"))).toEqual([
    'mcp-aot/property-name:3',
  ]);
});

test('what keeps the project from being checked is said once', async () => {
  const { eslint } = linter({ 'a.js': FAULTY, 'b.js': '', 'mcp-aot.config.json': { outdir: 'x' } });
  const messages = (await eslint.lintFiles('.')).flatMap(result => result.messages);
  expect(messages).toMatchObject([{ ruleId: 'mcp-aot/cannot-check', message: expect.stringContaining('"outDir"') }]);
});

test('an entry runs only where a setting asks for it', async () => {
  const files = {
    'src/server.js': FAULTY,
    'src/main.js': "throw new Error('ran');",
    'mcp-aot.config.json': { entries: [{ file: 'src/main.js' }] },
  };
  expect(await linter(files).found('src/server.js')).toEqual(['mcp-aot/property-name:4']);
  const { messages } = linter(files, { settings: { 'mcp-aot': { runEntries: true } } });
  expect(await messages('src/server.js')).toMatchObject([{ message: expect.stringContaining('the entry threw') }]);
});

test("ESLint's command ends, with a CommonJS config and the config's levels", async () => {
  const project = new TestProject({
    'src/server.js': FAULTY,
    'mcp-aot.config.json': { include: ['src'], rules: { 'property-name': 'error' } },
    'eslint.config.cjs': "module.exports = [require('mcp-aot/eslint').configs.recommended];",
  });
  fs.mkdirSync(project.path('node_modules'));
  fs.symlinkSync(REPOSITORY, project.path('node_modules/mcp-aot'));
  const { status, stdout } = await project.node([installed('eslint/bin/eslint.js'), '.']);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/4:\d+ +error .* mcp-aot\/property-name/)]);
});
