// Shows that no value is in a case. "Not empty" only means that this could not be shown.
import type { JsonObject } from '../../model/json.js';
import {
  casesOf,
  declaredNames,
  fieldSchemas,
  haveOtherTags,
  itemSchemas,
  prefixLength,
  rangeOf,
  requiredOf,
  sizeOf,
  valueCase,
  wholeStepOf,
} from './cases.js';
import { madeUp, type Schema } from './parse.js';
import { type Case, keyOf, type Search } from './search.js';
import { matches } from './patterns.js';

/** The cases of the schemas that may hold a value. */
export function liveCases(search: Search, schemas: Schema[], within?: Case): Case[] {
  return casesOf(search, schemas, within).filter(one => !isEmpty(search, one));
}

/** What is left of a case that must also pass `json`. */
export function narrowed(search: Search, one: Case, json: JsonObject): Case[] {
  return liveCases(search, [madeUp(json)], one);
}

function acceptNothing(search: Search, schemas: Schema[]): boolean {
  return search.recall<boolean>(`empty ${keyOf(schemas)}`, false, () =>
    casesOf(search, schemas).every(one => isEmpty(search, one)),
  );
}

export function isDisjoint(search: Search, one: Case, schema: Schema): boolean {
  return haveOtherTags(one, [schema]) || casesOf(search, [schema], one).every(both => isEmpty(search, both));
}

export function isEmpty(search: Search, one: Case): boolean {
  search.spend(one.parts.length);
  const { only } = one;
  if (only && one.parts.some(({ values }) => values && !values.has(only.text))) return true;
  return (
    IS_CONTRADICTORY[one.type](search, one) ||
    one.excluded.some(other => !haveOtherTags(one, [other]) && search.isCovered({ ...one, excluded: [] }, other))
  );
}

const IS_CONTRADICTORY: Record<Case['type'], (search: Search, one: Case) => boolean> = {
  null: () => false,
  boolean: () => false,

  number(_, one) {
    const { low, high, isOpen } = rangeOf(one);
    if (!one.only) return low > high || (low === high && isOpen);
    const value = one.only.value as number;
    const step = wholeStepOf(one);
    const isOnEdge = ({ limits }: Schema): boolean =>
      [limits.exclusiveMinimum, limits.exclusiveMaximum].includes(value);
    return value < low || value > high || one.parts.some(isOnEdge) || (step !== undefined && value % step !== 0);
  },

  // Formats play no part, since a validator may ignore them.
  string(_, one) {
    const [least, most] = sizeOf(one, 'Length');
    if (!one.only) return least > most;
    const text = one.only.value as string;
    const { length } = Array.from(text);
    return length < least || length > most || one.parts.some(({ pattern }) => pattern && !matches(pattern, text));
  },

  array(search, one) {
    const [least, most] = sizeOf(one, 'Items');
    if (least > most || one.parts.some(({ contains, limits }) => contains && (limits.minContains ?? 1) > most))
      return true;
    const indexes = Array.from({ length: Math.min(least, prefixLength(one.parts) + 1) }, (_, index) => index);
    return indexes.some(index => acceptNothing(search, itemSchemas(one.parts, index)));
  },

  object(search, one) {
    const [least, most] = sizeOf(one, 'Properties');
    const required = requiredOf(one);
    if (Math.max(least, required.length) > most || required.some(name => cannotHave(search, one, name))) return true;
    return least > 0 && least > (possibleNames(search, one)?.length ?? Infinity);
  },
};

export function nameSchemas({ parts }: Case): Schema[] {
  return parts.flatMap(part => part.propertyNames ?? []);
}

export function cannotHave(search: Search, one: Case, name: string): boolean {
  return (
    acceptNothing(search, fieldSchemas(one.parts, name)) ||
    nameSchemas(one).some(schema => isDisjoint(search, valueCase(name), schema))
  );
}

/** Every name that a field of the object may have. Undefined if there is no such list. */
export function possibleNames(search: Search, one: Case): string[] | undefined {
  const isClosed = one.parts.some(
    ({ additionalProperties: others, patternProperties }) =>
      others && patternProperties.size === 0 && acceptNothing(search, [others]),
  );
  const listed = nameSchemas(one).find(schema => schema.values)?.values;
  const names = isClosed ? declaredNames(one) : listed && [...listed.values()].filter(name => typeof name === 'string');
  return names?.filter(name => !cannotHave(search, one, name));
}
