// FastMCP lists tools on a low-level server, once for each session. It converts through `~standard.jsonSchema`.
import { type Adapter, keyed } from './adapter.js';

/** Earlier versions may convert a zod schema without asking it, and must be given the schema itself. */
export const FASTMCP_COMPILED_FROM = '4.0.0';

/** What it passes to a schema's converter, for inputs and outputs alike. */
export const FASTMCP_OPTIONS = { target: 'draft-07' };

export const fastMcp = {
  packages: ['fastmcp'],
  framework: 'fastmcp',
  standIn: {
    id: 'fastmcp',
    specifier: 'fastmcp',
    replacements: [
      {
        name: 'FastMCP',
        uses: ['FastMCP'],
        wrap: original => `aot.fastMcp(${original})`,
        isServerClass: true,
        typeParameters: {
          declared: 'Auth extends Record<string, unknown> | undefined = Record<string, unknown> | undefined',
          used: 'Auth',
        },
      },
    ],
  },
  methods: {
    addTool: { kind: 'tool', arity: [1, 1], schemas: keyed(0, 'parameters', 'outputSchema') },
    addTools: { kind: 'tool', arity: [1, 1], schemas: [] },
  },
} satisfies Adapter;
