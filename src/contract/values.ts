// Values to try on a schema: the smallest valid one, and that one with each place in turn given valid and invalid values.
import type { JsonObject } from '../model/json.js';
import type { FieldParsing } from '../model/trials.js';
import { namesIn, type Step } from './changes.js';
import { type Clues, cluesIn, edgeNumbers, edgeSizes, edgeStrings, OTHER_TYPES, respellings } from './edge-values.js';
import { attempt } from './schema/attempt.js';
import { declaredNames, fieldSchemas, itemSchemas, prefixLength, requiredOf } from './schema/cases.js';
import { liveCases } from './schema/emptiness.js';
import { startSearch } from './schema/inclusion.js';
import { canonical, parseDocument, type Schema } from './schema/parse.js';
import { Sampler, take } from './schema/samples.js';
import { type Case, keyOf, type Search } from './schema/search.js';

export interface Sample {
  value: unknown;
  /** The place in which it differs from the smallest value. */
  path: Step[];
  /** Set where that place is a field which no schema names, in an object that names others. */
  isStray?: true;
}

export interface SampleOptions {
  /** From a trial without values. Their code suggests more edges. */
  fields?: FieldParsing[];
  /** Whether to vary the field with these names on its way. The default is all. */
  isWanted?: (names: string[]) => boolean;
}

const STEPS = 3_000_000;
const MOST_SAMPLES = 5000;
const MOST_CASES = 60;
const MOST_ITEMS = 1001;
const STRAY_NAME = 'unlisted';

/** The same for the same schema. The first is the smallest that is likely to be valid. */
export function sampleValues(schema: JsonObject, options: SampleOptions = {}): Sample[] {
  const samples = new Map<string, Sample>();
  // What was found stands, even if the rest runs out of time.
  attempt([JSON.stringify(schema)], () => {
    for (const sample of new Variations(options).at([], [parseDocument(schema).root], [])) {
      const text = canonical(sample.value);
      if (!samples.has(text) && samples.set(text, sample).size >= MOST_SAMPLES) return;
    }
  });
  return [...samples.values()];
}

class Variations {
  private readonly search: Search = startSearch(STEPS);
  private readonly sampler = new Sampler(this.search);
  private readonly options: SampleOptions;

  constructor(options: SampleOptions) {
    this.options = options;
  }

  /** `open` are the schemas on the way here, so that a cycle ends. */
  *at(path: Step[], schemas: Schema[], open: string[]): Generator<Sample> {
    const key = keyOf(schemas);
    const isWanted = this.options.isWanted?.(namesIn(path)) ?? true;
    const cases = liveCases(this.search, schemas).slice(0, MOST_CASES);
    const valid = cases.flatMap(one => take(this.sampler.of(one), 1));
    yield* valid.slice(0, isWanted ? undefined : 1).map(value => ({ value, path }));
    if (open.includes(key)) return;
    const clues = this.cluesAt(path);
    for (const one of cases) {
      const inside = [...open, key];
      if (one.type === 'object' && !one.only) yield* this.objects(path, one, inside, isWanted);
      else if (one.type === 'array' && !one.only) yield* this.arrays(path, one, inside, isWanted ? clues : undefined);
      else if (isWanted) yield* this.scalars(one, clues).map(value => ({ value, path }));
    }
    if (!isWanted || path.length === 0) return;
    const [first = null] = valid;
    yield* [JSON.stringify(first), ...OTHER_TYPES, ...clues.texts, [first]].map(value => ({ value, path }));
  }

  /** Code that is given an object may judge any field in it. */
  private cluesAt(path: Step[]): Clues {
    const names = namesIn(path);
    const leadsHere = (field: FieldParsing): boolean => field.path.every((name, index) => name === names[index]);
    return cluesIn(this.options.fields?.filter(leadsHere) ?? []);
  }

  private scalars(one: Case, clues: Clues): unknown[] {
    if (one.only) return typeof one.only.value === 'string' ? respellings(one.only.value).slice(0, 3) : [];
    if (one.type === 'number') return edgeNumbers(one, clues);
    return edgeStrings(one, take(this.sampler.of(one), 1)[0] as string | undefined, clues);
  }

  private smallest(schemas: Schema[]): unknown {
    return take(this.sampler.passing(schemas), 1)[0];
  }

  private *objects(path: Step[], one: Case, open: string[], isWanted: boolean): Generator<Sample> {
    const filled = (names: string[]): JsonObject =>
      Object.fromEntries(names.map(name => [name, this.smallest(fieldSchemas(one.parts, name)) ?? null]));
    const names = declaredNames(one);
    // A field for which no value is known must not keep the others from being tried.
    const least = this.sampler.object(one, new Map()) ?? filled(requiredOf(one));
    yield { value: least, path };
    for (const name of names) {
      const { [name]: _, ...without } = least;
      yield { value: without, path: [...path, name] };
      for (const field of this.at([...path, name], fieldSchemas(one.parts, name), open))
        yield { ...field, value: { ...least, [name]: field.value } };
    }
    if (isWanted) yield { value: filled(names), path };
    if (!one.parts.some(isKeyed)) return yield* this.otherFields(path, one, open, least, STRAY_NAME, isWanted);
    // The last is a name that no other schema is likely to have for a field.
    const others = [...this.sampler.freshNames(one, [], 1), STRAY_NAME];
    for (const other of others) yield* this.otherFields(path, one, open, least, other, isWanted);
  }

  /** `least` with one more field, whose name the object does not declare. */
  private *otherFields(
    path: Step[],
    one: Case,
    open: string[],
    least: JsonObject,
    other: string,
    isWanted: boolean,
  ): Generator<Sample> {
    const schemas = fieldSchemas(one.parts, other).filter(({ types }) => types.length > 0);
    const place: Step[] = [...path, { any: 'field' }];
    const isFree = schemas.every(({ json }) => Object.keys(json).length === 0);
    const isStray = isFree && (path.length === 0 || declaredNames(one).length > 0) ? true : undefined;
    for (const field of isFree ? [{ value: 'a', path: place }] : this.at(place, schemas, open))
      if (isWanted || !isFree) yield { isStray, ...field, value: { ...least, [other]: field.value } };
  }

  /** `clues` are left out where the array itself is not varied. */
  private *arrays(path: Step[], one: Case, open: string[], clues: Clues | undefined): Generator<Sample> {
    const least = this.sampler.array(one, new Map()) ?? [];
    const last = prefixLength(one.parts);
    for (let index = 0; index <= last; index++) {
      const schemas = itemSchemas(one.parts, index);
      const whole = this.sampler.array(one, new Map([[index, null]])) ?? least;
      const place: Step[] = [...path, index === last ? { any: 'item' } : index];
      // An item that may be anything has no inside to vary.
      const items = schemas.length > 0 ? this.at(place, schemas, open) : [{ value: 'a', path: place }];
      for (const item of items)
        yield { ...item, value: [...whole.slice(0, index), item.value, ...whole.slice(index + 1)] };
    }
    const items = take(this.sampler.passing(itemSchemas(one.parts, last)), 3);
    if (!clues || items.length === 0) return;
    yield* [items, [items[0], items[0]]].map(more => ({ value: [...least.slice(0, last), ...more], path }));
    for (const length of edgeSizes(one, 'Items', clues).filter(size => size <= MOST_ITEMS))
      yield { value: Array.from({ length }, (_, index) => least[index] ?? items[0]), path };
  }
}

function isKeyed({ propertyNames, patternProperties }: Schema): boolean {
  return !!propertyNames || patternProperties.size > 0;
}
