import { type Adapter, converterCall } from './adapter.js';
import { MCP_SERVER } from './sdk-v2.js';

export const sdkV1 = {
  name: 'sdk-v1',
  packages: ['@modelcontextprotocol/sdk'],
  standIn: {
    id: 'v1',
    specifier: '@modelcontextprotocol/sdk/server/mcp.js',
    replacements: [MCP_SERVER],
    offersPrecompile: true,
  },
} satisfies Adapter;

/** The SDK's own converter, which some low-level servers call. */
export const sdkV1Converter = {
  name: 'sdk-v1-converter',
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
  forms: [converterCall('toJsonSchemaCompat')],
} satisfies Adapter;
