import { type AST, RegExpParser, visitRegExpAST } from '@eslint-community/regexpp';
import { isJsonObject, type JsonObject } from '../../model/json.js';

export type PatternFault = 'invalid' | 'lookaround' | 'property' | 'bracket';

export function patternsOf({ pattern, patternProperties }: JsonObject): string[] {
  const keys = isJsonObject(patternProperties) ? Object.keys(patternProperties) : [];
  return typeof pattern === 'string' ? [pattern, ...keys] : keys;
}

/** Undefined if it is invalid. JSON Schema validators use the `u` flag, which refuses needless escapes. */
export function parsePattern(source: string, unicode = true): AST.Pattern | undefined {
  try {
    return new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  } catch {
    return undefined;
  }
}

export function isValidUnicodePattern(source: string): boolean {
  return parsePattern(source) !== undefined;
}

/** What other engines refuse in a pattern. What no respelling can cure comes first. */
export function patternFault(source: string): PatternFault | undefined {
  const strict = parsePattern(source);
  const pattern = strict ?? parsePattern(source, false);
  const faults = new Set<PatternFault>(strict ? [] : ['invalid']);
  if (pattern) {
    visitRegExpAST(pattern, {
      onAssertionEnter: node => 'alternatives' in node && faults.add('lookaround'),
      onCharacterSetEnter: ({ kind }) => kind === 'property' && faults.add('property'),
      onCharacterEnter: ({ raw }) => raw === '[' && faults.add('bracket'),
    });
  }
  return (['lookaround', 'property', 'invalid', 'bracket'] as const).find(fault => faults.has(fault));
}
