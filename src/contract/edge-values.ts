// Scalars on both sides of each edge that a schema lists, and of those that zod enforces without listing them.
import type { FieldParsing } from '../model/trials.js';
import { limitsOf, rangeOf, sizeOf } from './schema/cases.js';
import { FORMAT_SAMPLES } from './schema/formats.js';
import { guessMatch } from './schema/patterns.js';
import type { Case } from './schema/search.js';

/** What coercion and preprocessing take, and a plain schema refuses. */
export const OTHER_TYPES: unknown[] = [1, 12345, true, '1', 'true', 0.5, 'a', null, [], {}];

const TEXTS = ['', ' ', 'Ab', ' a ', 'a b', 'a\nb', 'a,b', '0', 'false', 'é', '😀'];
const SIZES = [0, 1, 2, 3, 5, 10, 30, 100, 1000];
const LONGEST = 20_000;

/** Where validators, and versions of zod, disagree about a format. */
const FORMAT_EDGES = new Map([
  ['email', ['A.B+c@Example.co.uk', "o'neil@example.com", 'a@localhost', 'é@example.com', 'a..b@example.com']],
  [
    'uri',
    ['http://localhost:3000', 'http://192.0.2.1/a?b#c', 'ftp://example.com', 'mailto:a@example.com', 'file:///a'],
  ],
  ['uuid', ['ABCDEF00-0000-4000-8000-000000000000', '00000000-0000-7000-8000-000000000000']],
  ['date', ['2000-02-29', '2001-02-29', '2000-1-1']],
  ['time', ['00:00', '00:00:00', '00:00:00.000', '00:00:00+01:00']],
  [
    'date-time',
    ['2000-01-01T00:00Z', '2000-01-01T00:00:00', '2000-01-01T00:00', '2000-01-01T00:00:00+0100', '2000-01-01'],
  ],
  ['duration', ['P1W', 'PT1.5S', '-P1D', 'P1.5D', 'P1W1D']],
  ['ipv6', ['::ffff:192.0.2.1', 'fe80::1%eth0', '2001:db8::1']],
  ['base64', ['YQ==', 'YQ', 'a-_b']],
]);

/** What refinements commonly ask for, and the formats that zod 3 checks without naming them. */
const COMMON_TEXTS = ['a/b', '/a/b.txt', '../a', 'a.b', 'a-b', 'a_b', 'A-1', '1.0.0', '#a', '@a', '{}', '["a"]'].concat(
  ['192.0.2.0/24', 'YQ==', 'a'.repeat(40), 'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.e30.a'],
  [...FORMAT_SAMPLES.values()].flat(),
);

/** The literals in a field's code, at which its verdict may turn. They only suggest values. */
export interface Clues {
  runsCode: boolean;
  numbers: number[];
  texts: string[];
  patterns: string[];
}

export function cluesIn(fields: FieldParsing[]): Clues {
  const traits = fields.flatMap(field => field.traits);
  const code = traits.map(({ detail }) => detail).join(' ');
  const all = (expression: RegExp): string[] =>
    [...new Set(Array.from(code.matchAll(expression), match => match[1]!))].slice(0, 12);
  return {
    runsCode: traits.some(({ qualifies, name }) => name !== 'flags' && (!qualifies || !FORMAT_EDGES.has(name))),
    numbers: all(/(?<![\w$.])(-?\d+(?:\.\d+)?(?:e\d+)?)/g).map(Number),
    texts: [...all(/"([^"\\]{1,60})"/g), ...fields.flatMap(({ choices = [] }) => choices)],
    patterns: all(/(?<![\w)])\/((?:\\.|[^/\\ ])+)\//g),
  };
}

const around = (numbers: number[], step = 1): number[] =>
  numbers.filter(Number.isFinite).flatMap(number => [number, number - step, number + step]);

export function edgeSizes(one: Case, measure: 'Length' | 'Items', { runsCode, numbers }: Clues): number[] {
  const sizes = [...around([...sizeOf(one, measure), ...numbers]), ...(runsCode ? SIZES : [])];
  return [...new Set(sizes)].filter(size => Number.isInteger(size) && size >= 0 && size <= LONGEST);
}

export function edgeNumbers(one: Case, { runsCode, numbers }: Clues): number[] {
  const { low, high } = rangeOf(one);
  const ends = [low, high, ...limitsOf(one, 'multipleOf'), ...numbers];
  // Past the safe integers, JSON itself is no longer exact.
  return [0, -1, 2, ...around(ends), ...around(ends, 0.5), ...(runsCode ? SIZES : [])].filter(
    number => Math.abs(number) < Number.MAX_SAFE_INTEGER - 1,
  );
}

/** `valid` is a string that the case holds, if one was found. */
export function edgeStrings(one: Case, valid: string | undefined, clues: Clues): string[] {
  const formats = one.parts.flatMap(({ format, json }) => format ?? (json.contentEncoding as string | undefined) ?? []);
  const patterns = [...one.parts.flatMap(({ pattern }) => pattern ?? []), ...clues.patterns];
  const matching = patterns.flatMap(pattern => [0, 1, 2, 3].flatMap(variant => guessed(pattern, variant)));
  const seeds = [valid ?? 'a', ...matching.slice(1, 2)];
  return [
    ...formats.flatMap(format => [...(FORMAT_SAMPLES.get(format) ?? []), ...(FORMAT_EDGES.get(format) ?? [])]),
    ...matching,
    ...seeds.flatMap(respellings),
    ...TEXTS,
    ...clues.texts.flatMap(text => [text, `${text}a`, `a${text}`]),
    ...edgeSizes(one, 'Length', clues).map(size => (valid ?? '').padEnd(size, valid?.at(-1) ?? 'a').slice(0, size)),
    ...(clues.runsCode ? COMMON_TEXTS : []),
  ];
}

/** What a regex's flags, a trim or a change of case tell apart. */
export function respellings(text: string): string[] {
  return [
    text.toUpperCase(),
    text.toLowerCase(),
    ` ${text} `,
    `${text}\n${text}`,
    `${text.slice(0, 1)}\n${text.slice(1)}`,
  ];
}

function guessed(pattern: string, variant: number): string[] {
  try {
    return [guessMatch(pattern, variant, 0), guessMatch(pattern, variant, 2)];
  } catch {
    // What looked like a regex in the code is none.
    return [];
  }
}
