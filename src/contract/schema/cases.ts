// Splits schemas that all apply into cases without unions, and reads what a case's parts demand together.
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { canonical, type JsonType, type Limit, madeUp, type Schema, TYPES } from './parse.js';
import type { Case, Search } from './search.js';
import { matches } from './patterns.js';

/** A case whose type is still open. */
type Draft = Omit<Case, 'type'> & { types: readonly JsonType[] };

/** Every value that passes all the schemas is in one of the cases. A case may be empty. */
export function casesOf(search: Search, schemas: Schema[], within?: Case): Case[] {
  const start = { parts: [], excluded: [], ...within, types: within ? [within.type] : TYPES };
  const drafts = addAll(search, [start], schemas).flatMap(draft => withDependents(search, draft));
  return drafts.flatMap(({ types, parts, excluded, only }) => {
    const cases = types.map(type => ({ type, parts, excluded, only }));
    if (only) return cases;
    const listed = parts.find(part => part.values)?.values;
    return cases.flatMap(one => {
      const values = listed ? [...listed.values()] : { null: [null], boolean: [false, true] }[one.type as string];
      search.spend(values?.length);
      return values?.filter(value => typeOf(value) === one.type).map(value => withValue(one, value)) ?? [one];
    });
  });
}

function addAll(search: Search, drafts: Draft[], schemas: (Schema | undefined)[]): Draft[] {
  for (const schema of schemas) if (schema) drafts = drafts.flatMap(draft => add(search, draft, schema));
  return drafts;
}

function add(search: Search, draft: Draft, schema: Schema): Draft[] {
  search.spend();
  if (draft.parts.includes(schema)) return [draft];
  const types = draft.types.filter(type => schema.types.includes(type));
  if (types.length === 0) return [];
  const without = (from: Draft, others: Schema[]): Draft => ({ ...from, excluded: [...from.excluded, ...others] });
  const { allOf, anyOf, oneOf, not, condition } = schema;
  let drafts = addAll(search, [without({ ...draft, types, parts: [...draft.parts, schema] }, not ? [not] : [])], allOf);
  if (anyOf) drafts = anyOf.flatMap(branch => addAll(search, drafts, [branch]));
  if (oneOf)
    drafts = oneOf.flatMap((branch, index) =>
      addAll(search, drafts, [branch]).map(one => without(one, oneOf.toSpliced(index, 1))),
    );
  if (!condition) return drafts;
  const failing = drafts.map(one => without(one, [condition.test]));
  return [...addAll(search, drafts, [condition.test, condition.met]), ...addAll(search, failing, [condition.unmet])];
}

/** Adds what the required fields bring with them. */
function withDependents(search: Search, draft: Draft): Draft[] {
  const { parts, types } = draft;
  if (types.length > 1 || types[0] !== 'object') return [draft];
  const due = parts
    .flatMap(part => [...part.dependents])
    .find(([name, need]) => !parts.includes(need) && requiredOf(draft).includes(name));
  return due ? add(search, draft, due[1]).flatMap(next => withDependents(search, next)) : [draft];
}

function typeOf(value: unknown): JsonType {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

export function withValue(one: Case, value: unknown): Case {
  const shape = shapeOf(value);
  return { ...one, parts: shape ? [...one.parts, madeUp(shape)] : one.parts, only: { value, text: canonical(value) } };
}

export function valueCase(value: unknown): Case {
  return withValue({ type: typeOf(value), parts: [], excluded: [] }, value);
}

/** A schema for exactly this array or object, so that it is judged like any other. */
function shapeOf(value: unknown): JsonObject | undefined {
  if (Array.isArray(value))
    return { prefixItems: value.map(item => ({ const: item })), minItems: value.length, maxItems: value.length };
  if (!isJsonObject(value)) return undefined;
  const properties = Object.fromEntries(Object.entries(value).map(([name, field]) => [name, { const: field }]));
  return { properties, required: Object.keys(value), additionalProperties: false };
}

export function limitsOf({ parts }: Case, keyword: Limit): number[] {
  return parts.flatMap(({ limits }) => limits[keyword] ?? []);
}

/** The least and the most characters, items or fields. */
export function sizeOf(one: Case, measure: 'Length' | 'Items' | 'Properties'): [least: number, most: number] {
  return [Math.max(0, ...limitsOf(one, `min${measure}`)), Math.min(...limitsOf(one, `max${measure}`))];
}

/** A whole number that divides every value of the case, if one is known. */
export function wholeStepOf(one: Case): number | undefined {
  const steps = limitsOf(one, 'multipleOf').filter(step => Number.isInteger(step) && step > 0);
  return steps.length > 0 || one.parts.some(part => part.isInteger) ? Math.max(1, ...steps) : undefined;
}

export interface Range {
  low: number;
  high: number;
  /** Whether one of the two ends is left out. */
  isOpen: boolean;
}

export function rangeOf(one: Case): Range {
  const [low, above] = [Math.max(...limitsOf(one, 'minimum')), Math.max(...limitsOf(one, 'exclusiveMinimum'))];
  const [high, below] = [Math.min(...limitsOf(one, 'maximum')), Math.min(...limitsOf(one, 'exclusiveMaximum'))];
  const step = wholeStepOf(one);
  if (!step) return { low: Math.max(low, above), high: Math.min(high, below), isOpen: above >= low || below <= high };
  return {
    low: Math.max(Math.ceil(low / step), Math.floor(above / step) + 1) * step,
    high: Math.min(Math.floor(high / step), Math.ceil(below / step) - 1) * step,
    isOpen: false,
  };
}

export function requiredOf({ parts }: Pick<Case, 'parts'>): string[] {
  return [...new Set(parts.flatMap(part => part.required))];
}

export function declaredNames({ parts }: Case): string[] {
  return [...new Set(parts.flatMap(part => [...part.properties.keys()]))];
}

/** The schemas that a field of this name must pass. */
export function fieldSchemas(parts: Schema[], name: string): Schema[] {
  return parts.flatMap(({ properties, patternProperties, additionalProperties }) => {
    const own = properties.has(name) ? [properties.get(name)!] : [];
    for (const [pattern, schema] of patternProperties) if (matches(pattern, name)) own.push(schema);
    return own.length > 0 ? own : (additionalProperties ?? []);
  });
}

/** The schemas that the item at this index must pass. */
export function itemSchemas(parts: Schema[], index: number): Schema[] {
  return parts.flatMap(({ prefixItems, items }) => prefixItems[index] ?? items ?? []);
}

/** From this index on, all items have the same schemas. */
export function prefixLength(parts: Schema[]): number {
  return Math.max(0, ...parts.map(({ prefixItems }) => prefixItems.length));
}

/** A quick test for the branches of a discriminated union: a required field has no value that both sides list. */
export function haveOtherTags(one: Case, others: Schema[]): boolean {
  if (one.type !== 'object') return false;
  return others.some(other =>
    [...other.properties].some(([name, { values }]) => {
      if (!values || ![other, ...one.parts].some(part => part.required.includes(name))) return false;
      const own = one.parts.map(part => part.properties.get(name)?.values).find(Boolean);
      return own !== undefined && ![...own.keys()].some(text => values.has(text));
    }),
  );
}
