// Builds small values that are likely to be in a case. Nothing is proved here: Ajv judges each example afterwards.
import type { JsonObject } from '../../model/json.js';
import {
  declaredNames,
  fieldSchemas,
  itemSchemas,
  limitsOf,
  rangeOf,
  requiredOf,
  sizeOf,
  wholeStepOf,
  withValue,
} from './cases.js';
import { isEmpty, liveCases, nameSchemas } from './emptiness.js';
import { canonical, madeUp, type Schema } from './parse.js';
import { type Case, keyOf, type Search } from './search.js';
import { FORMAT_SAMPLES, passesFormat } from './formats.js';
import { guessMatch } from './patterns.js';

const MAX_ITEMS = 20_000;
const MAX_CHARACTERS = 2 ** 20;
/** How many different numbers or strings to try. */
const TRIES = 300;

export const A_STRING = madeUp({ type: 'string' });

/** The first `count` values that `holds`. */
export function take<Value>(values: Iterable<Value>, count: number, holds?: (value: Value) => boolean): Value[] {
  const taken: Value[] = [];
  if (count <= 0) return taken;
  for (const value of values) if ((holds?.(value) ?? true) && taken.push(value) === count) break;
  return taken;
}

export class Sampler {
  private readonly search: Search;
  /** The schemas that a value is being built for, so that a cycle ends. */
  private readonly open: string[];

  constructor(search: Search, open: string[] = []) {
    this.search = search;
    this.open = open;
  }

  /** Values that pass all the schemas, the smallest first. */
  *passing(schemas: Schema[]): Generator {
    const key = keyOf(schemas);
    if (this.open.includes(key)) return;
    const inner = new Sampler(this.search, [...this.open, key]);
    for (const one of liveCases(this.search, schemas)) yield* inner.of(one);
  }

  *of(one: Case): Generator {
    if (one.only) return yield one.only.value;
    const isScalar = one.type !== 'array' && one.type !== 'object';
    for (const guess of this.guesses(one)) {
      this.search.spend();
      if (guess === undefined) continue;
      if ((!isScalar && one.excluded.length === 0) || !isEmpty(this.search, withValue(one, guess))) yield guess;
    }
  }

  private *guesses(one: Case): Generator {
    if (one.type === 'number') yield* numbers(one);
    else if (one.type === 'string') yield* strings(one);
    else if (one.type === 'array') {
      yield this.array(one, new Map());
      for (const item of take(this.passing(itemSchemas(one.parts, 0)), 8)) yield this.array(one, new Map([[0, item]]));
    } else {
      yield this.object(one, new Map());
      for (const name of declaredNames(one))
        for (const field of take(this.passing(fieldSchemas(one.parts, name)), 4))
          yield this.object(one, new Map([[name, field]]));
    }
  }

  /** The shortest array of the case that has the given items. */
  array(one: Case, given: Map<number, unknown>): unknown[] | undefined {
    const wanted = one.parts.flatMap(({ contains, limits }) =>
      contains ? Array.from({ length: Math.min(limits.minContains ?? 1, MAX_ITEMS) }, () => contains) : [],
    );
    const least = Math.max(sizeOf(one, 'Items')[0], wanted.length && wanted.length + given.size);
    const length = Math.max(least, ...Array.from(given.keys(), index => index + 1));
    if (length > MAX_ITEMS) return undefined;
    const isUnique = one.parts.some(part => part.uniqueItems);
    const used = new Set(Array.from(given.values(), canonical));
    const supplies = new Map<string, unknown[]>();
    const items = Array.from({ length }, (_, index) => {
      if (given.has(index)) return given.get(index);
      const schemas = [...itemSchemas(one.parts, index), ...wanted.splice(0, 1)];
      const key = keyOf(schemas);
      if (!supplies.has(key)) supplies.set(key, take(this.passing(schemas), isUnique ? length : 1));
      return supplies.get(key)!.find(item => !isUnique || used.size < used.add(canonical(item)).size);
    });
    // Nested arrays repeat one item, so their text can be far larger than the work of building them.
    this.search.spend(length * Math.floor(canonical(items.at(-1)).length / 100));
    return items.includes(undefined) ? undefined : items;
  }

  /** The smallest object of the case that has the given fields. */
  object(one: Case, given: Map<string, unknown>): JsonObject | undefined {
    const fields = new Map<string, unknown>();
    const valueFor = (name: string): unknown =>
      given.has(name) ? given.get(name) : take(this.passing(fieldSchemas(one.parts, name)), 1)[0];
    const names = new Set([...requiredOf(one), ...given.keys()]);
    for (const name of names) {
      if (fields.set(name, valueFor(name)).get(name) === undefined) return undefined;
      for (const part of one.parts) for (const needed of part.dependents.get(name)?.required ?? []) names.add(needed);
    }
    const [least] = sizeOf(one, 'Properties');
    for (const name of fields.size < least ? [...declaredNames(one), ...this.freshNames(one, [], least)] : []) {
      const value = fields.size < least ? valueFor(name) : undefined;
      if (value !== undefined) fields.set(name, value);
    }
    return Object.fromEntries(fields);
  }

  /** Names that the object does not declare, and that pass `schemas`. */
  freshNames(one: Case, schemas: Schema[], count: number): string[] {
    const declared = new Set<unknown>(declaredNames(one));
    const names = this.passing([A_STRING, ...nameSchemas(one), ...schemas]);
    return take(names, count, name => !declared.has(name)) as string[];
  }
}

function* numbers(one: Case): Generator<number> {
  const { low, high } = rangeOf(one);
  const multiples = limitsOf(one, 'multipleOf');
  const step = wholeStepOf(one) ?? multiples[0] ?? 1;
  const start = Math.round(Math.min(Math.max(0, low), high) / step);
  for (let offset = 0; offset < TRIES; offset++) {
    const near = [start + offset, start - offset - 1].map(count => count * step);
    const between = offset === 0 ? [start + 0.5, start - 0.5, (low + high) / 2, low, high, start + 0.001] : [];
    for (const value of [...near, ...between])
      if (Number.isFinite(value) && multiples.every(of => Number.isInteger(value / of))) yield value || 0;
  }
}

function* strings(one: Case): Generator<string> {
  const formats = one.parts.flatMap(part => part.format ?? []);
  for (const text of stringGuesses(one, formats))
    if (formats.every(format => passesFormat(format, text) !== false)) yield text;
}

function* stringGuesses(one: Case, formats: string[]): Generator<string> {
  const [least] = sizeOf(one, 'Length');
  if (least > MAX_CHARACTERS) return;
  for (const text of formats.flatMap(format => FORMAT_SAMPLES.get(format) ?? []))
    yield* [text, text.padStart(least, 'a'), `${text}/`.padEnd(least, 'a')];
  yield* ['a'.repeat(least || 1), ''];
  for (const { pattern, json } of one.parts) {
    for (let variant = 0; pattern && variant < 8; variant++) {
      const shortest = guessMatch(pattern, variant, 0);
      const missing = Math.max(1, least - shortest.length);
      yield* [shortest, guessMatch(pattern, variant, missing), shortest + 'a'.repeat(missing)];
    }
    yield* [json.default, json.examples].flat().filter(example => typeof example === 'string');
  }
  for (const character of 'bA0 -!é') yield character.repeat(least || 1);
  for (let number = 0; number < TRIES && least < TRIES; number++) yield `a${number}`.padEnd(least, 'a');
}
