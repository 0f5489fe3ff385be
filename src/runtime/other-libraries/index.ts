// ArkType and Valibot have no fingerprint. Such a schema is converted once, where its JSON is known not to change.
import { digest } from '../fingerprint/digest.js';
import { hasOwn, type JsonObject } from '../json.js';
import type { Feature } from '../sdk/context.js';

/** `steady` holds the digests of the JSON of those Valibot schemas in which the build saw no function to call. */
export function otherLibraries(steady: string[]): Feature {
  return ({ store }) => {
    store.isSteady = (schema, text) => {
      const { '~standard': standard, json } = schema as { '~standard'?: JsonObject; json?: unknown };
      if (standard?.vendor === 'valibot') return steady.includes(digest(text));
      // ArkType's description of a type names a function by its place in a registry.
      const isArkType = standard?.vendor === 'arktype' && !hasOwn(schema, '~standard');
      return isArkType && !JSON.stringify(json).includes('"default":"$ark');
    };
  };
}
