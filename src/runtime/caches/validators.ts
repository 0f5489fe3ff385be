// The SDK's `fromJsonSchema` compiles a validator on each call, and its Ajv keeps every one.
import { isJsonObject, type JsonObject } from '../json.js';
import type { Feature } from '../sdk/context.js';
import { BoundedMap } from '../store/bounded-map.js';
import { storableText } from '../store/converted.js';

type FromJsonSchema = (json: unknown) => { '~standard': JsonObject };

const CAPACITY_IN_CHARACTERS = 1_000_000;

export const validatorCache: Feature = ({ store }) => {
  const known = new BoundedMap<{ from: FromJsonSchema; standard: JsonObject }>(CAPACITY_IN_CHARACTERS);

  function fromJsonSchema(from: FromJsonSchema, json: unknown): unknown {
    if (store.mode === 'off' || !isJsonObject(json)) return from(json);
    const text = storableText(json, { exact: true });
    if (text === undefined) return from(json);
    let entry = known.get(text);
    if (entry?.from !== from)
      known.set(text, (entry = { from, standard: from(JSON.parse(text))['~standard'] }), text.length + 1000);
    // Only the validator is shared. A list shows the object that it was given, and so each shows the caller's own.
    return { '~standard': { ...entry.standard, jsonSchema: { input: () => json, output: () => json } } };
  }

  return { withValidators: (from: FromJsonSchema) => (json: unknown) => fromJsonSchema(from, json) };
};
