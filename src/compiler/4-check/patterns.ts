import { isJsonObject, type JsonObject } from '../../model/json.js';

export function patternsOf({ pattern, patternProperties }: JsonObject): string[] {
  const keys = isJsonObject(patternProperties) ? Object.keys(patternProperties) : [];
  return typeof pattern === 'string' ? [pattern, ...keys] : keys;
}

/** JSON Schema validators compile patterns with the `u` flag, which refuses needless escapes. */
export function isValidUnicodePattern(source: string): boolean {
  try {
    return new RegExp(source, 'u').unicode;
  } catch {
    return false;
  }
}
