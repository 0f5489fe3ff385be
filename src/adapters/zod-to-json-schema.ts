import { type Adapter, converterCall } from './adapter.js';

export const zodToJsonSchema = {
  name: 'zod-to-json-schema',
  packages: ['zod-to-json-schema'],
  standIn: {
    id: 'zod-to-json-schema',
    specifier: 'zod-to-json-schema',
    replacements: [
      {
        name: 'zodToJsonSchema',
        uses: ['zodToJsonSchema', 'default'],
        wrap: original => `aot.converter('zodToJsonSchema', ${original})`,
        isAlsoDefault: true,
      },
    ],
  },
  forms: [converterCall('zodToJsonSchema'), converterCall('default', 'zodToJsonSchema')],
} satisfies Adapter;
