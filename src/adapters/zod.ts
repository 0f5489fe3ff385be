// zod has no stand-in, since a project imports it everywhere. Each converter call is wrapped in `precompiled`.
import { type Adapter, CONVERTER_CALL } from './adapter.js';

export const zod = {
  packages: ['zod'],
  functions: { toJSONSchema: { ...CONVERTER_CALL, method: 'toJSONSchema' } },
} satisfies Adapter;
