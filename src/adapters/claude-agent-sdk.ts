// The Agent SDK bundles an McpServer of its own, which no import can replace. Its tools are checked, but not compiled.
import type { Adapter } from './adapter.js';
import type { Callable, Evaluation, Found } from './evaluation.js';

function agentTool(run: Evaluation): Found {
  const name = run.readName(() => run.argument(0));
  const description = run.optional('description', () => run.argument(1));
  const extras = run.optional('annotations', () => run.argument(3));
  const config = run.callee()(name, description, run.force(run.argument(2)), () => {}, extras);
  const { instance } = (run.load('createSdkMcpServer') as Callable)({ name: 'mcp-aot' }) as { instance: object };
  const found = run.registerTool('registerTool', [config], instance.constructor);
  return { ...found, sdk: 'v1', schemas: found.schemas.map(schema => ({ ...schema, fingerprint: undefined })) };
}

export const claudeAgentSdk = {
  name: 'claude-agent-sdk',
  packages: ['@anthropic-ai/claude-agent-sdk'],
  framework: '@anthropic-ai/claude-agent-sdk',
  forms: [
    {
      syntax: 'function',
      name: 'tool',
      method: 'agentTool',
      kind: 'tool',
      arity: [4, 5],
      handler: 3,
      schemas: [{ role: 'input', argument: 2 }],
      onlyReads: true,
      evaluate: agentTool,
    },
  ],
} satisfies Adapter;
