// Writes config.schema.json, which editors use, from the schema that validates the config. Run it after a build.
import { writeFileSync } from 'node:fs';
import * as z from 'zod';
import { configSchema } from '../dist/project/config.js';

const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
writeFileSync('config.schema.json', `${JSON.stringify(schema, undefined, 2)}\n`);
