// What a validator does not see: fields that come, go or are renamed, and their defaults, headers and wording.
import type { SchemaRole } from '../model/catalog.js';
import type { Difference, Step } from './changes.js';
import { HEADER_KEY } from './headers.js';
import { type Named, pairRenames } from './renames.js';
import { canonical, type Schema } from './schema/parse.js';
import { keyOf, type Search } from './schema/search.js';

const WORDING = ['title', 'description', 'examples', 'deprecated'];

export function compareFields(search: Search, role: SchemaRole, before: Schema, after: Schema): Difference[] {
  const differences: Difference[] = [];
  const visited = new Set<string>();
  // Breadth first, so that a shared or recursive definition is reported at its shortest path.
  const queue: Place[] = [{ path: [], before: [before], after: [after], wasOptional: false }];
  for (const place of queue) {
    const key = `${keyOf(place.before)} ${keyOf(place.after)}`;
    if (visited.has(key) || isUntouched(place)) continue;
    visited.add(key);
    const [old, now] = [applying(place.before), applying(place.after)];
    search.spend(old.length + now.length);
    if ([...old, ...now].some(schema => schema.isUnread)) continue;
    differences.push(...compareAnnotations(role, place, old, now));
    if (role === 'input' && hasLostFields(place, old, now))
      differences.push({ kind: 'fields-unlisted', level: 'risky', path: place.path, pointer: now[0]!.pointer });
    queue.push(...itemPlaces(place.path, old, now));
    for (const [from, to] of pairBranches(old, now)) {
      search.spend(from.length + to.length);
      differences.push(...compareNames(role, place.path, from, to));
      queue.push(...fieldPlaces(place.path, from, to));
    }
  }
  return differences;
}

/** A place in a value, with the schemas that each side has for it. */
interface Place {
  path: Step[];
  before: Schema[];
  after: Schema[];
  wasOptional: boolean;
}

function isUntouched({ before, after }: Place): boolean {
  const [old, now] = [before, after].map(schemas => JSON.stringify(schemas.map(({ json }) => json)));
  return old === now && !old!.includes('"$ref"');
}

/** A validator sees a wider input, but a model no longer learns what to send. */
function hasLostFields({ path }: Place, old: Schema[], now: Schema[]): boolean {
  const isLeaf = ({ allOf, anyOf, oneOf }: Schema): boolean => allOf.length === 0 && !anyOf && !oneOf;
  const isBare = now.some(schema => isLeaf(schema) && schema.types.includes('object') && !schema.values);
  return path.length > 0 && isBare && namesOf(old).size > 0 && !now.some(({ json }) => 'properties' in json);
}

/** Where the field with these names on its way is written, or the nearest thing around it. */
export function pointerTo(root: Schema, names: string[]): string {
  let schemas = [root];
  for (const name of names) {
    const around = new Set(applying(schemas));
    for (const { prefixItems, items, additionalProperties } of around)
      for (const inner of applying([...prefixItems, items ?? [], additionalProperties ?? []].flat())) around.add(inner);
    const fields = fieldsOf([...around], name);
    if (fields.length === 0) break;
    schemas = fields;
  }
  return schemas[0]!.pointer ?? '';
}

/** The schemas that describe the same value as these: their parts, their branches, and theirs in turn. */
function applying(schemas: Schema[]): Schema[] {
  const all = new Set(schemas);
  for (const { allOf, anyOf = [], oneOf = [], condition, dependents } of all)
    for (const part of [...allOf, ...anyOf, ...oneOf, condition?.met, condition?.unmet, ...dependents.values()])
      if (part) all.add(part);
  return [...all];
}

/** Splits a discriminated union by its tags, so that a field is missed even if another branch still has it. */
function pairBranches(old: Schema[], now: Schema[]): [Schema[], Schema[]][] {
  const tagsOf = (schema: Schema, name: string): Map<string, unknown> | undefined =>
    applying(fieldsOf([schema], name)).find(part => part.values)?.values;
  const isTag = (name: string, schemas: Schema[]): boolean =>
    schemas.filter(schema => schema.required.includes(name) && tagsOf(schema, name)).length > 1;
  const tag = [old, now].flatMap(
    side => side.flatMap(({ required }) => required).find(name => isTag(name, side)) ?? [],
  )[0];
  if (tag === undefined) return [[old, now]];
  const tagged = (schemas: Schema[]): [Schema, Map<string, unknown> | undefined][] =>
    schemas.map(schema => [schema, tagsOf(schema, tag)]);
  const sides = [tagged(old), tagged(now)];
  const texts = new Set(sides[0]!.flatMap(([, tags]) => [...(tags?.keys() ?? [])]));
  if (texts.size === 0) return [[old, now]];
  const branchOf = (text: string): Schema[][] =>
    sides.map(side => side.flatMap(([schema, tags]) => (tags?.has(text) === false ? [] : [schema])));
  const isKept = (text: string): boolean =>
    sides[1]!.some(([schema, tags]) => tags?.has(text) ?? schema.properties.size);
  return [...texts].filter(isKept).map(text => branchOf(text) as [Schema[], Schema[]]);
}

function fieldsOf(schemas: Schema[], name: string): Schema[] {
  return schemas.flatMap(({ properties }) => properties.get(name) ?? []).filter(({ types }) => types.length > 0);
}

function namesOf(schemas: Schema[]): Set<string> {
  const fields = schemas.flatMap(({ properties }) => [...properties]);
  return new Set(fields.flatMap(([name, { types }]) => (types.length > 0 ? [name] : [])));
}

function fieldPlaces(path: Step[], old: Schema[], now: Schema[]): Place[] {
  return [...namesOf(old)].flatMap(name => {
    const after = fieldsOf(now, name);
    const wasOptional = !old.some(({ required }) => required.includes(name));
    return after.length > 0 ? [{ path: [...path, name], before: fieldsOf(old, name), after, wasOptional }] : [];
  });
}

function itemPlaces(path: Step[], old: Schema[], now: Schema[]): Place[] {
  const length = Math.max(0, ...old.map(({ prefixItems }) => prefixItems.length));
  const ways: [Step, (schema: Schema) => Schema | Schema[] | undefined][] = [
    ...Array.from({ length }, (_, index): (typeof ways)[number] => [
      index,
      schema => schema.prefixItems[index] ?? schema.items,
    ]),
    [{ any: 'item' }, schema => schema.items],
    [{ any: 'field' }, schema => [...schema.patternProperties.values(), schema.additionalProperties ?? []].flat()],
  ];
  return ways.flatMap(([step, inside]) => {
    const [before, after] = [old.flatMap(schema => inside(schema) ?? []), now.flatMap(schema => inside(schema) ?? [])];
    return before.length > 0 && after.length > 0 ? [{ path: [...path, step], before, after, wasOptional: false }] : [];
  });
}

function compareNames(role: SchemaRole, path: Step[], old: Schema[], now: Schema[]): Difference[] {
  // Where one side is no object with named fields, the change is one of type.
  const hasFields = (schemas: Schema[]): boolean =>
    path.length === 0 || schemas.some(({ json }) => 'properties' in json);
  if (!hasFields(old) || !hasFields(now)) return [];
  const missingFrom = (own: Schema[], other: Schema[]): (Named & { pointer?: string })[] => {
    const others = namesOf(other);
    return [...namesOf(own)].flatMap(name => (others.has(name) ? [] : describe(name, fieldsOf(own, name)[0]!)));
  };
  const [gone, come] = [missingFrom(old, now), missingFrom(now, old)];
  const renames = pairRenames(gone, come);
  const targets = new Set(renames.values());
  const lost = gone.map(({ name, pointer }): Difference => {
    const to = renames.get(name);
    // A result may always have left out an optional field, but one that moved to another name is data lost.
    const level = role === 'input' ? 'breaking' : to === undefined ? 'safe' : 'risky';
    if (to === undefined) return { kind: 'field-removed', level, path: [...path, name], pointer };
    return { kind: 'field-renamed', to, level, path: [...path, name], pointer: fieldsOf(now, to)[0]!.pointer };
  });
  const added = come
    .filter(({ name }) => !targets.has(name))
    .map(({ name, pointer }): Difference => ({ kind: 'field-added', level: 'safe', path: [...path, name], pointer }));
  return [...lost, ...added];
}

function describe(name: string, { json, pointer }: Schema): Named & { pointer?: string } {
  const shape = canonical({ ...json, description: undefined });
  return { name, pointer, description: json.description, shape, nature: json.type && canonical(json.type) };
}

/** A model chooses tools and fills in fields by their descriptions, so to lose one is more than new wording. */
export function compareTexts(key: string, before: unknown, after: unknown): Difference {
  if (key === 'description' && before && !after) return { kind: 'description-removed', level: 'risky' };
  return { kind: 'reworded', level: 'safe', key, before, after };
}

function compareAnnotations(role: SchemaRole, place: Place, old: Schema[], now: Schema[]): Difference[] {
  const at = { path: place.path, pointer: place.after[0]!.pointer };
  const valuesOf = (schemas: Schema[], keyword: string): unknown[] =>
    schemas.flatMap(({ json }) => (keyword in json ? [json[keyword]] : []));
  const textOf = (schemas: Schema[], keyword: string): string =>
    [...new Set(valuesOf(schemas, keyword).map(canonical))].sort().join();
  const differs = (keyword: string): boolean => textOf(old, keyword) !== textOf(now, keyword);
  const pairOf = (keyword: string): { before: unknown; after: unknown } => ({
    before: valuesOf(old, keyword)[0],
    after: valuesOf(now, keyword)[0],
  });
  const differences = WORDING.filter(differs).map((keyword): Difference => {
    const [was, is] = [valuesOf(old, keyword), valuesOf(now, keyword)];
    const [before, after] = [
      was.find(text => !is.includes(text)) ?? was[0],
      is.find(text => !was.includes(text)) ?? is[0],
    ];
    return { ...compareTexts(keyword, before, after), ...(role === 'output' && { level: 'safe' }), ...at };
  });
  if (role === 'output') return differences;
  if (differs('default')) {
    const pair = pairOf('default');
    // No old call leaves out a field that was required.
    const level = pair.before === undefined && !place.wasOptional ? 'safe' : 'risky';
    differences.push({ kind: 'default-changed', level, ...pair, ...at });
  }
  if (textOf(old, HEADER_KEY).toLowerCase() !== textOf(now, HEADER_KEY).toLowerCase()) {
    const pair = pairOf(HEADER_KEY);
    differences.push({ kind: 'header-changed', level: pair.after === undefined ? 'safe' : 'breaking', ...pair, ...at });
  }
  return differences;
}
