import { type Adapter, keyed, type Replacement } from './adapter.js';

export const MCP_SERVER: Replacement = {
  name: 'McpServer',
  uses: ['McpServer'],
  wrap: original => `aot.serverClass(${original})`,
  isServerClass: true,
};

export const sdkV2 = {
  name: 'sdk-v2',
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
  forms: [
    {
      syntax: 'function',
      name: 'inputRequired.elicit',
      method: 'elicit',
      kind: 'elicitation',
      arity: [1, 1],
      schemas: keyed(0, 'requestedSchema'),
      onlyReads: true,
      evaluate: run => run.conversion(),
    },
  ],
} satisfies Adapter;
