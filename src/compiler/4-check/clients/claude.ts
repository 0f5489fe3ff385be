import { type Client, isRoot } from './client.js';

export const claude: Client = {
  title: 'Claude Desktop',
  claims: [
    {
      role: 'output',
      what: 'an output schema that is labelled draft-07',
      finds: node => isRoot(node) && String(node.schema.$schema).includes('draft-07'),
      advice: {
        zod: 'List it as 2020-12, which SDK v2 does.',
        json: 'Remove "$schema" from it.',
      },
      cure: 'dialect',
      source: { at: 'https://github.com/anthropics/claude-code/issues/86142', date: '2026-08-15' },
    },
  ],
};
