// Ajv, the validator of the SDK's clients, set up as they do it.
import { createRequire } from 'node:module';
import type { Ajv, Options } from 'ajv';
import type { JsonObject } from '../model/json.js';

// Ajv takes long to load, and many runs validate nothing.
const require = createRequire(import.meta.url);

export const DIALECTS = {
  'draft-07': { load: (): unknown => require('ajv'), id: 'http://json-schema.org/draft-07/schema' },
  '2019-09': { load: (): unknown => require('ajv/dist/2019.js'), id: 'https://json-schema.org/draft/2019-09/schema' },
  '2020-12': { load: (): unknown => require('ajv/dist/2020.js'), id: 'https://json-schema.org/draft/2020-12/schema' },
};

export type Dialect = keyof typeof DIALECTS;

/** Unlike a client's, it logs nothing, and compiles quickly since each schema runs only a few times. */
export function createAjv(dialect: Dialect, options: Options = {}): Ajv {
  const Engine = DIALECTS[dialect].load() as typeof Ajv;
  const addFormats = require('ajv-formats') as (engine: Ajv) => Ajv;
  const code = { optimize: false, ...options.code };
  return addFormats(new Engine({ strict: false, validateSchema: false, logger: false, ...options, code }));
}

/** Undefined for a schema with no label, or with that of a dialect that Ajv does not know. */
export function declaredDialect({ $schema }: JsonObject): Dialect | undefined {
  return (Object.keys(DIALECTS) as Dialect[]).find(name => String($schema).includes(name));
}
