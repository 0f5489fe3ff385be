import { type Adapter, type CallForm, keyed, type Replacement } from './adapter.js';

export const MCP_SERVER: Replacement = {
  name: 'McpServer',
  uses: ['McpServer'],
  wrap: original => `aot.serverClass(${original})`,
  isServerClass: true,
};

export const REGISTER_TOOL: CallForm = {
  kind: 'tool',
  arity: [3, 3],
  schemas: keyed(1, 'inputSchema', 'outputSchema'),
};
export const REGISTER_PROMPT: CallForm = { kind: 'prompt', arity: [3, 3], schemas: keyed(1, 'argsSchema') };

export const sdkV2 = {
  packages: ['@modelcontextprotocol/server'],
  standIn: {
    id: 'v2',
    specifier: '@modelcontextprotocol/server',
    replacements: [
      MCP_SERVER,
      {
        name: 'inputRequired',
        uses: ['inputRequired.elicit'],
        wrap: original => `aot.inputRequired(${original})`,
        isForElicitation: true,
      },
    ],
    offersPrecompile: true,
  },
  methods: { registerTool: REGISTER_TOOL, registerPrompt: REGISTER_PROMPT },
  functions: {
    'inputRequired.elicit': {
      method: 'elicit',
      kind: 'elicitation',
      arity: [1, 1],
      schemas: keyed(0, 'requestedSchema'),
    },
  },
} satisfies Adapter;
