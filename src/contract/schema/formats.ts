// Formats: whether a string passes one, and strings that do.
import { fullFormats } from 'ajv-formats/dist/formats.js';

/** Undefined for a format that the validator does not know, or that is not for strings. */
export function passesFormat(format: string, text: string): boolean | undefined {
  const known: unknown = Object.hasOwn(fullFormats, format) ? fullFormats[format as 'date'] : undefined;
  const { type, validate = known } = (known ?? {}) as { type?: string; validate?: unknown };
  if (type === 'number') return undefined;
  if (validate instanceof RegExp) return validate.test(text);
  return typeof validate === 'function' ? (validate as (text: string) => boolean)(text) : undefined;
}

/** The later ones tell zod's options apart, such as an offset or a UUID's version. */
export const FORMAT_SAMPLES = new Map([
  ['email', ['a@example.com']],
  ['uri', ['https://example.com']],
  ['url', ['https://example.com']],
  ['uuid', ['00000000-0000-4000-8000-000000000000', '11111111-1111-1111-1111-111111111111']],
  ['date', ['2000-01-01']],
  ['time', ['00:00:00Z']],
  ['date-time', ['2000-01-01T00:00:00Z', '2000-01-01T00:00:00+01:00', '2000-01-01T00:00:00.000Z']],
  ['duration', ['P1D']],
  ['hostname', ['example.com']],
  ['ipv4', ['192.0.2.1']],
  ['ipv6', ['::1']],
  ['json-pointer', ['/a']],
]);
