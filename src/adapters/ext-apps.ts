// `registerAppTool(server, name, config, handler)` completes `_meta`, and then calls the server's `registerTool`.
// `registerAppResource` does the like for a resource's MIME type.
import type { JsonObject } from '../model/json.js';
import { type Adapter, keyed } from './adapter.js';
import { toolConfig } from './mcp-server.js';

export const extApps = {
  name: 'ext-apps',
  packages: ['@modelcontextprotocol/ext-apps'],
  forms: [
    {
      syntax: 'function',
      name: 'registerAppTool',
      kind: 'tool',
      arity: [3, 3],
      takesServer: true,
      handler: -1,
      schemas: keyed(1, 'inputSchema', 'outputSchema'),
      onlyReads: true,
      evaluate(run) {
        run.readName(() => run.argument(0));
        const config = toolConfig(run, 1);
        const server = { registerTool: (_: string, completed: JsonObject) => completed };
        return run.registerTool('registerTool', [config._meta ? run.callee()(server, '', config) : config]);
      },
    },
    {
      syntax: 'function',
      name: 'registerAppResource',
      kind: 'resource',
      arity: [4, 4],
      takesServer: true,
      handler: -1,
      evaluate(run) {
        const name = run.readName(() => run.argument(0));
        const [uri, given] = [run.argument(1), run.argument(2) as JsonObject];
        let metadata = run.members(given, Object.getOwnPropertyNames(given));
        const server = { registerResource: (...args: unknown[]) => (metadata = args[2] as JsonObject) };
        run.callee()(server, name, uri, metadata);
        return run.registerResource('registerResource', uri, metadata);
      },
    },
  ],
} satisfies Adapter;
