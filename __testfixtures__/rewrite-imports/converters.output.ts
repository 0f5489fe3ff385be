import * as z from 'zod';
import zodToJsonSchema from './mcp-aot/zod-to-json-schema.js'; // for the old schemas
import * as z3 from 'zod/v3';
import { precompiled as precompiled2 } from './mcp-aot/precompile.js';

const precompiled = z.object({});

export const schemas: unknown[] = [zodToJsonSchema(z3.string()), precompiled2(z.toJSONSchema)(precompiled, { io: 'input' }), precompiled2(precompiled.strict()).toJSONSchema()];
