import { type Adapter, CONVERTER_CALL } from './adapter.js';

const CALL = { ...CONVERTER_CALL, method: 'zodToJsonSchema' } as const;

export const zodToJsonSchema = {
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
  functions: { zodToJsonSchema: CALL, default: CALL },
} satisfies Adapter;
