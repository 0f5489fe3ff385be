import { type Client, isRoot, valuesOf } from './client.js';

export const gemini: Client = {
  title: 'Gemini',
  claims: [
    {
      role: 'input',
      what: 'an enum of numbers',
      finds: node => valuesOf(node).some(value => typeof value === 'number'),
      advice: {
        zod: 'Write z.number() with a .refine() that checks the values, and name them in the description.',
        json: 'Remove the values from the schema, name them in the description, and check them in the handler.',
      },
      source: { at: 'https://github.com/chrisdoc/hevy-mcp/issues/1161', date: '2026-09-18' },
    },
    {
      role: 'input',
      what: 'an empty string in an enum',
      finds: node => valuesOf(node).includes(''),
      advice: {
        zod: 'Leave it out, and make the field .optional().',
        json: 'Leave it out, and do not require the field.',
      },
      source: { at: 'https://github.com/sbroenne/mcp-server-excel/issues/607', date: '2026-04-24' },
    },
    {
      role: 'input',
      what: 'the keyword "propertyNames"',
      finds: ({ schema }) => 'propertyNames' in schema,
      advice: { zod: 'Write z.object({}).catchall(value) in place of z.record().', json: 'Remove it.' },
      cure: 'compact',
      source: { at: 'https://github.com/rikkahub/rikkahub/issues/1935', date: '2026-09-21' },
    },
    {
      role: 'input',
      what: '"type" beside "anyOf"',
      finds: node => !isRoot(node) && 'type' in node.schema && 'anyOf' in node.schema,
      advice: { zod: 'Leave "type" out of its metadata.', json: 'Move "type" into each branch.' },
      source: { at: 'processJsonSchema in @google/genai 2.32.0', date: '2026-12-27' },
    },
    {
      role: 'input',
      what: 'a name that starts with a digit or a hyphen',
      finds: (node, tool) => isRoot(node) && /^[\d-]/.test(tool),
      isOfName: true,
      advice: { zod: 'Start it with a letter.', json: 'Start it with a letter.' },
      source: { at: 'https://github.com/Finerestaurant/kicad-mcp-python/issues/2', date: '2026-01-25' },
    },
  ],
};
