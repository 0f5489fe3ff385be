import { type Client, isRoot } from './client.js';

export const openai: Client = {
  title: 'OpenAI',
  claims: [
    {
      role: 'input',
      what: 'the format "uri"',
      finds: ({ schema }) => schema.format === 'uri',
      advice: {
        zod: 'Write z.string().refine(text => URL.canParse(text)).',
        json: 'Remove "format", and say in the description that it is a URL.',
      },
      source: { at: 'https://github.com/tailcallhq/forgecode/issues/2974', date: '2026-04-12' },
    },
    {
      role: 'input',
      what: 'an input schema with no "properties"',
      finds: node => isRoot(node) && !['properties', 'anyOf', 'oneOf', 'allOf', '$ref'].some(key => key in node.schema),
      advice: { zod: 'Make the root a z.object().', json: 'Add "properties": {}.' },
      source: { at: 'https://github.com/containers/kubernetes-mcp-server/issues/717', date: '2026-02-02' },
    },
  ],
};
