// Writes config.schema.json, which editors use, from the schema that validates the config. Run it after a build.
import { writeFileSync } from 'node:fs';
import { editorSchema } from '../dist/compiler/editor-schema.js';

writeFileSync('config.schema.json', `${JSON.stringify(editorSchema(), undefined, 2)}\n`);
