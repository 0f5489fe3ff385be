// `registerAppTool(server, name, config, handler)` completes `_meta`, and then calls the server's `registerTool`.
import { type Adapter, keyed } from './adapter.js';

export const extApps = {
  packages: ['@modelcontextprotocol/ext-apps'],
  functions: {
    registerAppTool: {
      method: 'registerAppTool',
      kind: 'tool',
      arity: [4, 4],
      takesServer: true,
      schemas: keyed(2, 'inputSchema', 'outputSchema'),
    },
  },
} satisfies Adapter;
