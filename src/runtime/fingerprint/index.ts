// Fingerprints as the build takes them, with every library. A server ships only those that it uses.
import type { Converter } from '../store/converted.js';
import { type Fingerprint, takeFingerprint } from './take.js';
import { zod3 } from './zod3.js';
import { hasOwnConverter, zod4 } from './zod4.js';

/** Undefined where the walk cannot be sure, or where the converter would run the user's code in place of zod's. */
export function fingerprint(schema: object, converter?: Converter): Fingerprint | undefined {
  return (converter?.readsStandard ?? !converter) && hasOwnConverter(schema)
    ? undefined
    : takeFingerprint([zod4, zod3], schema, converter?.id);
}
