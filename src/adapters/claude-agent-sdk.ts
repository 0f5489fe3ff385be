// The Agent SDK bundles an McpServer of its own, which no import can replace. Its tools are checked, but not compiled.
import type { Adapter } from './adapter.js';

export const claudeAgentSdk = {
  packages: ['@anthropic-ai/claude-agent-sdk'],
  framework: 'claude-agent-sdk',
  functions: {
    tool: { method: 'agentTool', kind: 'tool', arity: [4, 5], schemas: [{ role: 'input', argument: 2 }] },
  },
} satisfies Adapter;
