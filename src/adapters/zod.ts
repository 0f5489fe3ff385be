// zod has no stand-in, since a project imports it everywhere. Each converter call is wrapped in `precompiled`.
import { type Adapter, converterCall, type Form } from './adapter.js';

/** The method that a zod 4 schema has. The schema is the receiver. */
export const SCHEMA_METHOD: Form = {
  ...converterCall('toJSONSchema', 'schema.toJSONSchema'),
  syntax: 'method',
  arity: [0, 1],
  schemas: undefined,
};

export const zod = {
  name: 'zod',
  packages: ['zod'],
  forms: [converterCall('toJSONSchema'), SCHEMA_METHOD],
} satisfies Adapter;
