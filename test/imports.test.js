// The ways in which a project can reach the SDK. Each must type-check, answer as it does plain, and be undone.
import { expect, test } from 'vitest';
import { listTools } from './support/client.js';
import { TestProject, V2 } from './support/project.js';

const tsconfig = {
  compilerOptions: {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    verbatimModuleSyntax: true,
    types: ['node'],
  },
  include: ['src'],
};

const serverAfter = imports => `${imports}
export function createServer() {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' });
  server.registerTool('tool', { inputSchema: z.object({ word: z.string() }) }, ({ word }) => ({
    content: [{ type: 'text', text: word.trim() }],
  }));
  return server;
}
`;

/** Gives what `init` printed, and whether the list came from the generated code, with the plugin and after `init`. */
async function compileBothWays(files) {
  const project = new TestProject({ ...files, 'tsconfig.json': tsconfig });
  const isCompiled = [];
  const list = async settings => {
    const server = (await project.load('src/server.ts', settings)).createServer();
    isCompiled.push(Symbol.for('mcp-aot.context') in server);
    return listTools(server);
  };
  const plain = await list({ plugins: [] });
  const bundled = await list();
  const { stdout } = await project.succeeds('init', '--no-hoist');
  const generated = await list({ plugins: [] });
  expect([bundled, generated]).toEqual([plain, plain]);
  expect(await project.tsc()).toBe('');
  await project.succeeds('remove');
  for (const [name, text] of Object.entries(files)) expect(project.read(name)).toBe(text);
  return { stdout, isCompiled: isCompiled.slice(1) };
}

const ALL = `export * from '${V2}';`;
const MORE = "export * from './more.js';";
const ZOD = "export * as z from 'zod';";

test.each([
  ['the whole SDK twice', `${ALL} ${MORE} ${ZOD}`, ALL],
  ['the whole SDK and the class', `${ALL} ${MORE} ${ZOD}`, `export { McpServer } from '${V2}';`],
  ['the whole SDK and an import', `${ALL} ${MORE} ${ZOD}`, `import { McpServer } from '${V2}'; export { McpServer };`],
  ['the SDK before a source', `${MORE} export * from './zod.js';`, ALL],
  ['another package before the SDK', `export * from 'zod-to-json-schema'; ${MORE} export * from 'zod';`, ALL],
])('a barrel that passes on %s', async (_, barrel, more) => {
  const { stdout, isCompiled } = await compileBothWays({
    'src/server.ts': serverAfter("import { McpServer, z } from './barrel.js';"),
    'src/barrel.ts': barrel,
    'src/more.ts': more,
    'src/zod.ts': ZOD,
  });
  expect(stdout).toContain('Compiled 1 of 1 tool.');
  expect(isCompiled).toEqual([true, true]);
});

test('an SDK that is loaded through createRequire is left to run time, with the reason', async () => {
  const { stdout, isCompiled } = await compileBothWays({
    'src/server.ts': serverAfter(`import { createRequire } from 'node:module';
import * as z from 'zod';
const require = createRequire(import.meta.url);
const { McpServer } = require('${V2}') as typeof import('${V2}');`),
  });
  expect(stdout).toContain('Compiled 0 of 1 tool.');
  expect(stdout).toContain("is loaded at src/server.ts:4 by the file's own `require`");
  expect(isCompiled).toEqual([false, false]);
});
