import { expect, test } from 'vitest';
import { discover, openProgram } from '../../src/compiler/1-discover/index.ts';
import { projectOf } from '../support/sources.js';

const OWN = 'server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));';

test.each([
  [OWN, true],
  [`const helper = () => { return 1; }; ${OWN}`, true],
  ['', false],
  [`if (isNew) ${OWN}`, false],
  [`if (isNew) return server; ${OWN}`, false],
  [`const stock = server.server._requestHandlers.get('tools/list'); ${OWN}`, false],
  [`const other = new McpServer({ name: 'b', version: '1' }); ${OWN}`, false],
  ['isNew.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));', false],
])("whether the SDK's list is sure to be replaced by: %s", (code, isReplaced) => {
  const source = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
export function create(isNew) {
  const server = new McpServer({ name: 'a', version: '1' });
  server.registerTool('tool', {}, () => ({ content: [] }));
  ${code}
  return server;
}`;
  expect(discover(openProgram(projectOf({ 'server.js': source }))).replacesV1Lists).toBe(isReplaced);
});
