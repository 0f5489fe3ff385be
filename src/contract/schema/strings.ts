// Patterns and formats: whether a string passes one, and strings that do.
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { Undecidable } from './parse.js';

export function matches(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern, 'u').test(text);
  } catch {
    throw new Undecidable();
  }
}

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

const TOKEN =
  /\[(?:\\.|[^\]])*\]|\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c.|.)|\((?:\?(?:<?[=!]|<[^>]*>|:))?|(?:[*+?]|\{\d+,?\d*\})\??|./gsu;
const CHARACTERS = ['a', 'A', '0', '1', 'z', 'Z', '9', '_', '-', 'é', '😀'].concat(
  Array.from({ length: 119 }, (_, index) => String.fromCharCode((32 + index) % 128)),
);
const MAX_REPEATS = 10_000;

/**
 * A string that probably matches. `variant` picks among alternatives and characters, and `extra` is how many
 * repetitions to add to the fewest. Lookarounds are skipped, so the caller must test the result.
 */
export function guessMatch(pattern: string, variant: number, extra: number): string {
  const tokens = pattern.match(TOKEN) ?? [];
  let position = 0;

  function alternatives(): string {
    const branches = [''];
    for (let token = tokens[position++]; token !== undefined && token !== ')'; token = tokens[position++]) {
      if (token === '|') branches.push('');
      else branches[branches.length - 1] += repeated(atom(token));
    }
    return branches[variant % branches.length]!;
  }

  function atom(token: string): string {
    if (token.startsWith('(')) {
      const inside = alternatives();
      return /[=!]$/.test(token) ? '' : inside;
    }
    if (/^([$^]|\\[bBk1-9])$/.test(token)) return '';
    if (!/^[[\\.]/.test(token)) return token;
    const expression = new RegExp(token, 'u');
    const fitting = CHARACTERS.filter(character => expression.test(character));
    return fitting[variant % fitting.length] ?? '';
  }

  function repeated(text: string): string {
    const [, sign, from, comma, to] = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})/.exec(tokens[position] ?? '') ?? [];
    if (!sign && !from) return text;
    position++;
    const least = from ? Number(from) : Number(sign === '+');
    const most = sign === '?' ? 1 : from && !comma ? least : to ? Number(to) : Infinity;
    const added = Math.min(most - least, extra);
    extra -= added;
    return (least + added) * text.length > MAX_REPEATS ? '' : text.repeat(least + added);
  }

  return alternatives();
}
