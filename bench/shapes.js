// The ways in which real stateless servers declare their tools, each beside the memo that its maintainer could write.
import { FIELDS, range, SDKS } from './projects.js';

const FIELD_COUNT = 8;
const HANDLER = '() => ({ content: [] })';

const shapeOf = tool =>
  `{ ${range(FIELD_COUNT)
    .map(n => `field${n}: ${FIELDS[n % FIELDS.length]}.optional().describe('Field ${n} of tool ${tool}')`)
    .join(', ')} }`;
const lines = (tools, line) => range(tools).map(line).join('\n');
const register = (name, schema) =>
  `server.registerTool(${name}, { description: 'A tool', inputSchema: ${schema} }, ${HANDLER});`;
const table = (tools, schemaOf) =>
  `const tools = [${lines(tools, tool => `{ name: 'tool${tool}', schema: ${schemaOf(tool)} },`)}];`;

/** Each gives the code above `createServer` and the code inside it. In a memo, `memo(schema)` converts once. */
export const SHAPES = {
  'Raw shapes': {
    plain: tools => ['', lines(tools, tool => register(`'tool${tool}'`, shapeOf(tool)))],
    memo: tools => [
      lines(tools, tool => `const input${tool} = memo(z.object(${shapeOf(tool)}));`),
      lines(tools, tool => register(`'tool${tool}'`, `input${tool}`)),
    ],
  },
  'A wrapper': {
    plain: tools => [
      '',
      `const shapes = new Map();
      const add = (name, shape) => { shapes.set(name, shape); ${register('name', 'shape')} };
      ${lines(tools, tool => `add('tool${tool}', ${shapeOf(tool)});`)}`,
    ],
    memo: tools => [
      lines(tools, tool => `const input${tool} = memo(z.object(${shapeOf(tool)}));`),
      `const shapes = new Map();
      const add = (name, schema) => { shapes.set(name, schema); ${register('name', 'schema')} };
      ${lines(tools, tool => `add('tool${tool}', input${tool});`)}`,
    ],
  },
  'A table with extend': {
    plain: tools => [
      table(tools, tool => `z.object(${shapeOf(tool)})`),
      `for (const tool of tools) ${register('tool.name', 'tool.schema.extend({ account: z.string().optional() })')}`,
    ],
    memo: tools => [
      `${table(tools, tool => `z.object(${shapeOf(tool)})`)}
      const extended = new WeakMap();
      function schemaOf(tool) {
        if (!extended.has(tool)) extended.set(tool, memo(tool.schema.extend({ account: z.string().optional() })));
        return extended.get(tool);
      }`,
      `for (const tool of tools) ${register('tool.name', 'schemaOf(tool)')}`,
    ],
  },
  'Filtered fields': {
    plain: tools => [
      `${table(tools, shapeOf)}\n${VISIBLE}`,
      `for (const tool of tools) ${register('tool.name', 'z.object(visible(tool.schema))')}`,
    ],
    // What is hidden depends on the caller, so the memo must still filter, to learn its key.
    memo: tools => [
      `${table(tools, shapeOf)}\n${VISIBLE}
      const filtered = new Map();
      function schemaOf(tool) {
        const shape = visible(tool.schema);
        const key = tool.name + Object.keys(shape);
        if (!filtered.has(key)) filtered.set(key, memo(z.object(shape)));
        return filtered.get(key);
      }`,
      `for (const tool of tools) ${register('tool.name', 'schemaOf(tool)')}`,
    ],
  },
  'A list handler that converts': {
    plain: (tools, sdk) => [ownTable(tools, sdk), ownHandlers(sdk, 'describe()')],
    memo: (tools, sdk) => [`${ownTable(tools, sdk)}\nlet described;`, ownHandlers(sdk, '(described ??= describe())')],
    isLowLevel: true,
  },
};

const VISIBLE = `const hidden = new Set(['field1']);
const visible = shape => Object.fromEntries(Object.entries(shape).filter(([key]) => !hidden.has(key)));`;

function ownTable(tools, sdk) {
  const convert = sdk === 'v1' ? 'zodToJsonSchema(tool.schema)' : "z.toJSONSchema(tool.schema, { io: 'input' })";
  return `${sdk === 'v1' ? "import { zodToJsonSchema } from 'zod-to-json-schema';" : ''}
${table(tools, tool => `z.object(${shapeOf(tool)})`)}
const describe = () => tools.map(tool => ({ name: tool.name, description: 'A tool', inputSchema: ${convert} }));`;
}

function ownHandlers(sdk, listed) {
  const [list, call] =
    sdk === 'v1' ? ['ListToolsRequestSchema', 'CallToolRequestSchema'] : ["'tools/list'", "'tools/call'"];
  return `server.server.registerCapabilities({ tools: {} });
  server.server.setRequestHandler(${list}, () => ({ tools: ${listed} }));
  server.server.setRequestHandler(${call}, ${HANDLER});`;
}

/** The limit: as many tools with no schemas, and the same bytes in the list. */
export function limitOf({ isLowLevel }, sdk, tools) {
  const above = `const listed = JSON.parse(${JSON.stringify(JSON.stringify(tools))});`;
  if (isLowLevel) return [above, ownHandlers(sdk, 'listed')];
  return [
    above,
    `for (const { name, description } of listed) server.registerTool(name, { description }, ${HANDLER});
    const handlers = server.server._requestHandlers;
    const stock = handlers.get('tools/list');
    handlers.set('tools/list', async (...args) => ({ ...(await stock(...args)), tools: listed }));`,
  ];
}

export function sourceOf(sdk, [above, inside], usesMemo) {
  const { imports, zod, handler, memo, afterRegistering = '' } = SDKS[sdk];
  return `${imports}
${sdk === 'v1' ? "import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';" : ''}
import * as z from '${zod}';
${usesMemo ? memo : ''}
${above}
function createServer() {
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
  ${inside}
  ${usesMemo ? afterRegistering : ''}
  return server;
}
${handler}
`;
}
