// Ajv has the last word on each example.
import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import type { SchemaDocument } from './parse.js';

const VALIDATORS = { 'draft-07': Ajv, '2019-09': Ajv2019, '2020-12': Ajv2020 };

/** Its verdict on a value is undefined if Ajv cannot compile or run the schema. It compiles on first use. */
export function validatorOf({ json, dialect }: SchemaDocument): (value: unknown) => boolean | undefined {
  let validate: ((value: unknown) => unknown) | undefined;
  return value => {
    try {
      validate ??= new VALIDATORS[dialect]({
        strict: false,
        logger: false,
        meta: false,
        validateSchema: false,
        messages: false,
        inlineRefs: false,
        ownProperties: true,
        code: { optimize: false },
        formats: fullFormats,
      })
        // zod 4.2 leaves `id` in its definitions, which Ajv would refuse.
        .removeKeyword('id')
        .compile({ ...json, $async: false });
      return validate(value) === true;
    } catch {
      validate ??= () => {
        throw new Error('The schema does not compile.');
      };
      return undefined;
    }
  };
}
