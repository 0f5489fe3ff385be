// The keywords that judge a value without looking at its parts.
import type { JsonObject } from '../../model/json.js';
import type { Overlooked } from '../changes.js';
import { limitsOf, rangeOf, wholeStepOf } from './cases.js';
import { narrowed } from './emptiness.js';
import { type Comparison, type Gap, gapIn, type Leniency } from './gap.js';
import { canonical, type JsonType, type Limit, type Schema } from './parse.js';
import type { Case } from './search.js';
import { FORMAT_SAMPLES, passesFormat } from './formats.js';
import { matches } from './patterns.js';

/** For each limit, the type that it applies to, and the schema of the values that break it. */
const BREACHES: Partial<Record<Limit, [JsonType, (limit: number) => JsonObject]>> = {
  minimum: ['number', limit => ({ exclusiveMaximum: limit })],
  maximum: ['number', limit => ({ exclusiveMinimum: limit })],
  exclusiveMinimum: ['number', limit => ({ maximum: limit })],
  exclusiveMaximum: ['number', limit => ({ minimum: limit })],
  minLength: ['string', limit => ({ maxLength: Math.ceil(limit) - 1 })],
  maxLength: ['string', limit => ({ minLength: Math.floor(limit) + 1 })],
  minItems: ['array', limit => ({ maxItems: Math.ceil(limit) - 1 })],
  maxItems: ['array', limit => ({ minItems: Math.floor(limit) + 1 })],
  minProperties: ['object', limit => ({ maxProperties: Math.ceil(limit) - 1 })],
  maxProperties: ['object', limit => ({ minProperties: Math.floor(limit) + 1 })],
};

export function scalarGaps(comparison: Comparison, one: Case, wide: Schema): Gap[] {
  return [
    ...valueGaps(one, wide),
    ...limitGaps(comparison, one, wide),
    ...(one.type === 'number' ? numberGaps(one, wide) : []),
    ...(one.type === 'string' ? stringGaps(comparison.leniency, one, wide) : []),
  ];
}

function valueGaps(one: Case, wide: Schema): Gap[] {
  const { values } = wide;
  if (!values || (one.only && values.has(one.only.text))) return [];
  const listed = one.only ? [one.only.text] : [];
  return gapIn([one], wide, { kind: 'values-changed', listed }, value => !values.has(canonical(value)));
}

function limitGaps({ search, leniency }: Comparison, one: Case, wide: Schema): Gap[] {
  return (Object.entries(wide.limits) as [Limit, number][]).flatMap(([keyword, limit]) => {
    const [type, breach] = BREACHES[keyword] ?? [];
    if (type !== one.type) return [];
    if (leniency && wide.isInteger && isZodBound(one, keyword, limit)) return overlook(leniency, 'integer');
    return gapIn(narrowed(search, one, breach!(limit)), wide, { kind: 'limit-changed', keyword, limit });
  });
}

function overlook(leniency: Leniency, what: Overlooked): Gap[] {
  leniency.onOverlook?.(what);
  return [];
}

/** zod 4 bounds each integer that has no bound of its own. */
function isZodBound(one: Case, keyword: Limit, limit: number): boolean {
  if (one.only || Math.abs(limit) !== Number.MAX_SAFE_INTEGER) return false;
  const { low, high } = rangeOf(one);
  return limit < 0 ? keyword === 'minimum' && low === -Infinity : keyword === 'maximum' && high === Infinity;
}

function numberGaps(one: Case, wide: Schema): Gap[] {
  const { multipleOf: limit } = wide.limits;
  const steps = one.only ? [one.only.value as number] : [...limitsOf(one, 'multipleOf'), wholeStepOf(one) ?? NaN];
  // With a step such as 0.1, floating point makes some multiples of its multiples fail.
  const isMultipleOf = (of: number): boolean =>
    steps.some(step => step === of || (Number.isInteger(step / of) && (!!one.only || Number.isInteger(of * 1024))));
  const breaks = (of: number) => (value: unknown) => !Number.isInteger((value as number) / of);
  const { format } = wide;
  return [
    wide.isInteger && !isMultipleOf(1) && gapIn([one], wide, { kind: 'type-changed', listed: ['fraction'] }, breaks(1)),
    limit !== undefined &&
      !isMultipleOf(limit) &&
      gapIn([one], wide, { kind: 'limit-changed', keyword: 'multipleOf', limit }, breaks(limit)),
    /^int\d+$/.test(format ?? '') &&
      !one.parts.some(part => part.format === format) &&
      gapIn([one], wide, { kind: 'format-changed', format: format! }, breaks(1)),
  ].flatMap(gaps => gaps || []);
}

function stringGaps(leniency: Leniency | undefined, one: Case, wide: Schema): Gap[] {
  const { pattern, format } = wide;
  if (format !== undefined && !hasFormat(one, wide, format))
    return gapIn([one], wide, { kind: 'format-changed', format }, value => {
      const text = value as string;
      return passesFormat(format, text) === false || (pattern !== undefined && !matches(pattern, text));
    });
  if (pattern === undefined || hasPattern(one, pattern)) return [];
  if (leniency && isZodNoise(leniency, one, wide)) return overlook(leniency, format!);
  return gapIn([one], wide, { kind: 'pattern-changed', pattern }, value => !matches(pattern, value as string));
}

function hasFormat(one: Case, wide: Schema, format: string): boolean {
  // zod names formats of its own, such as `starts_with`, and the pattern beside them is their meaning.
  const isOnlyAName = passesFormat(format, '') === undefined && [wide, ...wide.allOf].some(({ pattern }) => pattern);
  if (isOnlyAName || one.parts.some(part => part.format === format)) return true;
  return one.only !== undefined && passesFormat(format, one.only.value as string) === true;
}

function hasPattern(one: Case, pattern: string): boolean {
  if (one.only) return matches(pattern, one.only.value as string);
  // zod 4 writes `^a.*` and `.*a$` where zod 3 wrote `^a` and `a$`.
  const core = (text: string): string => text.replace(/^\.\*(?!\?)|(?<!\\)\.\*$/g, '');
  return core(pattern) === '' || one.parts.some(part => part.pattern && core(part.pattern) === core(pattern));
}

/** Whether both sides have one format, and differ only in how a version of zod spells it out. */
function isZodNoise(leniency: Leniency, one: Case, { format, pattern }: Schema): boolean {
  const own = one.parts.flatMap(part => part.pattern ?? []);
  // zod 3 lists base64 as an encoding, where zod 4 adds a format and a pattern.
  if (format === 'base64') return own.length === 0 && one.parts.some(({ json }) => json.contentEncoding === format);
  if (one.only || !leniency.isZodPattern(format, pattern)) return false;
  const isLost = (text: string): boolean => own.every(other => matches(other, text)) && !matches(pattern!, text);
  if (own.length === 0) return true;
  return own.some(other => leniency.isZodPattern(format, other)) && !FORMAT_SAMPLES.get(format!)?.some(isLost);
}
