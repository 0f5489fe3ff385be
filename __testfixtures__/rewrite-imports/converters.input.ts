import * as z from 'zod';
import zodToJsonSchema from 'zod-to-json-schema'; // for the old schemas
import * as z3 from 'zod/v3';

const precompiled = z.object({});

export const schemas: unknown[] = [zodToJsonSchema(z3.string()), z.toJSONSchema(precompiled, { io: 'input' }), precompiled.strict().toJSONSchema()];
