import { type Adapter, CONVERTER_CALL } from './adapter.js';
import { MCP_SERVER, REGISTER_PROMPT, REGISTER_TOOL } from './sdk-v2.js';

export const sdkV1 = {
  packages: ['@modelcontextprotocol/sdk'],
  standIn: {
    id: 'v1',
    specifier: '@modelcontextprotocol/sdk/server/mcp.js',
    replacements: [MCP_SERVER],
    offersPrecompile: true,
  },
  methods: {
    registerTool: REGISTER_TOOL,
    registerToolTask: REGISTER_TOOL,
    registerPrompt: REGISTER_PROMPT,
    tool: { kind: 'tool', arity: [2, 5], schemas: 'between' },
    prompt: { kind: 'prompt', arity: [2, 4], schemas: 'between' },
  },
} satisfies Adapter;

/** The SDK's own converter, which some low-level servers call. */
export const sdkV1Converter = {
  packages: sdkV1.packages,
  standIn: {
    id: 'json-schema-compat',
    specifier: '@modelcontextprotocol/sdk/server/zod-json-schema-compat.js',
    replacements: [
      {
        name: 'toJsonSchemaCompat',
        uses: ['toJsonSchemaCompat'],
        wrap: original => `aot.converter('toJsonSchemaCompat', ${original})`,
      },
    ],
  },
  functions: { toJsonSchemaCompat: { ...CONVERTER_CALL, method: 'toJsonSchemaCompat' } },
} satisfies Adapter;
