import { expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { TestProject, V2 } from '../support/project.js';
import { testRules } from '../support/rules.js';

testRules({
  'disable-comment': {
    reported: [
      { code: "▸// mcp-aot-disable-next-line tool-name\nserver.registerTool('a', {}, handler);", says: 'nothing' },
      { code: "server.registerTool('a', {}, handler, ▸/* mcp-aot-disable-next-line */\n);", says: 'nothing' },
      {
        code: "▸// mcp-aot-disable-next-line tool-name, array-items\nserver.registerTool('a.b', {}, handler);",
        says: 'no finding of "array-items"',
      },
      {
        code: "▸// mcp-aot-disable-next-line tool-name is known\nserver.registerTool('a.b', {}, handler);",
        says: 'before a reason',
      },
    ],
    accepted: [
      { code: "server.registerTool('a', { description: `\n// mcp-aot-disable-next-line nope\n` }, handler);" },
      { code: "// mcp-aot-disable-next-line\nserver\n  .registerTool('a.b', {}, handler);" },
      { code: "// mcp-aot-disable-next-line schema-ref, not-compiled\nserver.registerTool('a', {}, handler);" },
    ],
  },
});

test('a finding covers its syntax, and code that several tools share is reported once', async () => {
  const source = `import { McpServer, fromJsonSchema } from '${V2}';
import * as z from 'zod';
const server = new McpServer({ name: 'places', version: '1' });
const anything = z.unknown();
server.registerTool('a.b', {}, handler);
server.registerTool('one', { inputSchema: { x: anything, 'y y': z.int() } }, handler);
server.registerTool('two', { inputSchema: { x: anything.describe('X') } }, handler);
const type = { type: 'array', items: { type: 'string', maxLength: '5' } };
server.registerTool('json', { inputSchema: fromJsonSchema({ type: 'object', properties: { type: { ...type } } }, unchecked) }, handler);
`.replace('unchecked', '{ getValidator: () => () => ({ valid: true }) }');
  const { diagnostics } = await compile({ root: new TestProject({ 'src/server.ts': source }).root });
  const found = diagnostics.filter(({ severity }) => severity !== 'info');
  const covered = ({ line, column, endColumn }) => source.split('\n')[line - 1].slice(column - 1, endColumn - 1);
  expect(found.map(finding => [finding.rule, covered(finding)])).toEqual([
    ['field-untyped', 'z.unknown()'],
    ['tool-name', 'registerTool'],
    ['property-name', "'y y': z.int()"],
    ['schema-invalid', "maxLength: '5'"],
  ]);
  expect(found[0]).toMatchObject({ tool: 'one', alsoIn: [{ tool: 'two', pointer: '/inputSchema/properties/x' }] });
});

test('a tool that only an entry finds is placed in the file that defines it', async () => {
  const { root } = new TestProject({
    'src/server.js': `import fs from 'node:fs';
import { McpServer } from '${V2}';
export async function build() {
  const server = new McpServer({ name: 'places', version: '1' });
  for (const name of fs.readdirSync(new URL('tools', import.meta.url))) {
    const tool = await import(new URL('tools/' + name, import.meta.url));
    server.registerTool(tool.method, { inputSchema: tool.parameters }, () => ({ content: [] }));
  }
  return server;
}`,
    'src/tools/one.js': "export const method = 'one';",
    'src/tools/two.js': `import * as z from 'zod';
export const method = 't.wo';
export const parameters = z.object({
  size: z.int().catch(1),
});`,
  });
  const { diagnostics } = await compile({ root, entries: [{ file: 'src/server.js', export: 'build' }] });
  expect(diagnostics.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { rule: 'tool-name', file: 'src/tools/two.js', line: 2, column: 23, endColumn: 29 },
    { rule: 'required-mismatch', file: 'src/tools/two.js', line: 4, column: 3, endColumn: 25 },
  ]);
});
