// Reads a JSON Schema of any dialect into one form, with its references followed.
import { unescape } from 'node:querystring';
import { isJsonObject, type JsonObject } from '../../model/json.js';
import { fromPointer, toPointer } from '../../model/pointer.js';
import type { Dialect } from '../ajv.js';
import { Undecidable } from './attempt.js';
import { isEngineSpecific } from './patterns.js';

export const TYPES = ['string', 'number', 'boolean', 'null', 'array', 'object'] as const;
export type JsonType = (typeof TYPES)[number];

const LIMITS = [
  ...(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'] as const),
  ...(['minItems', 'maxItems', 'minProperties', 'maxProperties', 'minContains', 'maxContains'] as const),
];
export type Limit = (typeof LIMITS)[number];

export interface Schema {
  id: number;
  /** Where it is written. Absent for a schema that the comparison made up. */
  pointer?: string;
  json: JsonObject;
  /** Set where it is invalid, or not understood. Then no proof about the document holds. */
  isUnread?: boolean;
  /** Empty for the schema `false`. */
  types: readonly JsonType[];
  isInteger: boolean;
  /** From `enum` and `const`, by their canonical text. */
  values?: Map<string, unknown>;
  limits: Partial<Record<Limit, number>>;
  pattern?: string;
  format?: string;
  required: string[];
  properties: Map<string, Schema>;
  patternProperties: Map<string, Schema>;
  additionalProperties?: Schema;
  propertyNames?: Schema;
  /** What the object must pass if it has the field. */
  dependents: Map<string, Schema>;
  prefixItems: Schema[];
  items?: Schema;
  contains?: Schema;
  uniqueItems: boolean;
  /** With the target of `$ref`. */
  allOf: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  condition?: { test: Schema; met?: Schema; unmet?: Schema };
  /** `unevaluatedProperties` and `unevaluatedItems`, which are compared but not reasoned about. */
  unevaluated: Schema[];
  /** Every schema above, each with the keyword that leads to it. */
  children: [keyword: string, child: Schema][];
}

export interface SchemaDocument {
  json: JsonObject;
  root: Schema;
  nodes: Map<JsonObject, Schema>;
  dialect: Dialect;
  /** How many schemas and listed values it holds. */
  size: number;
}

const HOLDS_SCHEMAS = /^(\$ref|not|if|contains|dependen.*)$|(Of|[pP]roperties|Names|[iI]tems)$/;

let lastId = 0;
const NONE = new Map<string, Schema>();

export function parseDocument(json: JsonObject): SchemaDocument {
  const parser = new Parser(json);
  const root = parser.parse(json, '');
  return { json, root, nodes: parser.parsed, dialect: parser.dialect, size: parser.size };
}

export function madeUp(json: JsonObject | boolean): Schema {
  return new Parser({}).parse(json, undefined);
}

/** The same text for equal values, in whatever order their keys come. */
export function canonical(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'undefined';
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const entries = Object.entries(value).map(([key, child]) => `${JSON.stringify(key)}:${canonical(child)}`);
  return `{${entries.sort().join()}}`;
}

function expect<Value>(value: unknown, holds: (value: unknown) => value is Value): Value | undefined {
  if (value === undefined || holds(value)) return value;
  throw new Undecidable();
}

const isString = (value: unknown): value is string => typeof value === 'string';
const isNumber = (value: unknown): value is number => typeof value === 'number';
const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isNames = (value: unknown): value is string[] => isList(value) && value.every(isString);

class Parser {
  dialect: Dialect;
  size = 0;
  readonly parsed = new Map<JsonObject, Schema>();
  private readonly root: JsonObject;

  constructor(root: JsonObject) {
    const label = isString(root.$schema) ? root.$schema : '';
    this.root = root;
    this.dialect = /draft-0/.test(label) ? 'draft-07' : /2019-09/.test(label) ? '2019-09' : '2020-12';
  }

  parse(given: unknown, pointer: string | undefined): Schema {
    const json = typeof given === 'boolean' ? {} : expect(given ?? null, isJsonObject)!;
    try {
      const schema = this.parsed.get(json) ?? this.read(json, pointer);
      if (given === false) schema.types = [];
      return schema;
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
      // The rest of the document may still show a break.
      const schema = Object.assign(this.parsed.get(json) ?? {}, this.ownKeywords({}, pointer), {
        json,
        isUnread: true,
      });
      this.parsed.set(json, schema);
      return schema;
    }
  }

  private read(json: JsonObject, pointer: string | undefined): Schema {
    // These change what a reference means.
    if ('$dynamicRef' in json || '$recursiveRef' in json || ('$id' in json && json !== this.root))
      throw new Undecidable();
    const schema = this.ownKeywords(json, pointer);
    this.size += 1 + (schema.values?.size ?? 0);
    this.parsed.set(json, schema);
    if (!Object.keys(json).some(keyword => HOLDS_SCHEMAS.test(keyword))) return schema;
    this.readCombinators(schema);
    this.readObject(schema);
    this.readArray(schema);
    return schema;
  }

  private ownKeywords(json: JsonObject, pointer: string | undefined): Schema {
    const named = isString(json.type) ? [json.type] : expect(json.type, isNames);
    if (named?.some(name => name !== 'integer' && !TYPES.includes(name as JsonType))) throw new Undecidable();
    const isNamed = (type: JsonType): boolean =>
      named!.includes(type) ||
      (type === 'number' && named!.includes('integer')) ||
      (type === 'null' && json.nullable === true);
    const limits: Schema['limits'] = {};
    for (const keyword of LIMITS) if (json[keyword] !== undefined) limits[keyword] = expect(json[keyword], isNumber);
    return {
      id: ++lastId,
      pointer,
      json,
      types: named ? TYPES.filter(isNamed) : TYPES,
      isInteger: !!named?.includes('integer') && !named.includes('number'),
      values: listedValues(json),
      limits,
      pattern: expect(json.pattern, isString),
      format: expect(json.format, isString),
      // Go writes null for an empty list.
      required: expect(json.required ?? undefined, isNames) ?? [],
      properties: NONE,
      patternProperties: NONE,
      dependents: NONE,
      prefixItems: [],
      uniqueItems: json.uniqueItems === true,
      allOf: [],
      unevaluated: [],
      children: [],
    };
  }

  private readCombinators(schema: Schema): void {
    schema.allOf = [...this.target(schema), ...(this.list(schema, 'allOf') ?? [])];
    schema.anyOf = this.list(schema, 'anyOf');
    schema.oneOf = this.list(schema, 'oneOf');
    schema.not = this.one(schema, 'not');
    const test = this.one(schema, 'if');
    if (test) schema.condition = { test, met: this.one(schema, 'then'), unmet: this.one(schema, 'else') };
    if (this.dialect !== 'draft-07')
      schema.unevaluated = ['unevaluatedProperties', 'unevaluatedItems'].flatMap(key => this.one(schema, key) ?? []);
  }

  private readObject(schema: Schema): void {
    schema.properties = this.named(schema, 'properties');
    schema.patternProperties = this.named(schema, 'patternProperties');
    // Which fields such a pattern covers depends on the validator.
    if ([...schema.patternProperties.keys()].some(isEngineSpecific)) throw new Undecidable();
    schema.additionalProperties = this.one(schema, 'additionalProperties');
    schema.propertyNames = this.one(schema, 'propertyNames');
    const newer = this.dialect === 'draft-07' ? [] : ['dependentRequired', 'dependentSchemas'];
    for (const keyword of ['dependencies', ...newer]) {
      for (const [name, need] of this.named(schema, keyword, need => (isList(need) ? { required: need } : need))) {
        if (schema.dependents.has(name)) throw new Undecidable();
        schema.dependents = new Map(schema.dependents).set(name, need);
      }
    }
  }

  private readArray(schema: Schema): void {
    const { json, limits } = schema;
    if (isList(json.items)) {
      // Servers write these tuples with no label, too.
      if (this.dialect === '2020-12') this.dialect = '2019-09';
      schema.prefixItems = this.list(schema, 'items')!;
      schema.items = this.one(schema, 'additionalItems');
    } else {
      if (this.dialect === '2020-12') schema.prefixItems = this.list(schema, 'prefixItems') ?? [];
      schema.items = this.one(schema, 'items');
    }
    schema.contains = this.one(schema, 'contains');
    if (schema.contains && this.dialect === 'draft-07')
      Object.assign(limits, { minContains: 1, maxContains: undefined });
  }

  private child(parent: Schema, step: string, json: unknown): Schema {
    const child = this.parse(json, parent.pointer === undefined ? undefined : parent.pointer + step);
    parent.children.push([step, child]);
    return child;
  }

  private one(parent: Schema, keyword: string): Schema | undefined {
    return keyword in parent.json ? this.child(parent, `/${keyword}`, parent.json[keyword]) : undefined;
  }

  private list(parent: Schema, keyword: string): Schema[] | undefined {
    return expect(parent.json[keyword], isList)?.map((json, index) => this.child(parent, `/${keyword}/${index}`, json));
  }

  private named(parent: Schema, keyword: string, asSchema = (json: unknown): unknown => json): Map<string, Schema> {
    const given = expect(parent.json[keyword], isJsonObject);
    if (!given) return NONE;
    return new Map(
      Object.keys(given).map(key => [key, this.child(parent, toPointer([keyword, key]), asSchema(given[key]))]),
    );
  }

  private target(parent: Schema): Schema[] {
    const ref = expect(parent.json.$ref, isString);
    if (ref === undefined) return [];
    if (!/^#(\/|$)/.test(ref)) throw new Undecidable();
    const pointer = unescape(ref.slice(1));
    let json: unknown = this.root;
    for (const key of fromPointer(pointer)) {
      if (typeof json !== 'object' || json === null || !Object.hasOwn(json, key)) throw new Undecidable();
      json = (json as JsonObject)[key];
    }
    const target = this.parse(json, pointer);
    parent.children.push(['/$ref', target]);
    return [target];
  }
}

function listedValues(json: JsonObject): Map<string, unknown> | undefined {
  const listed = expect(json.enum, isList);
  if (!listed && !('const' in json)) return undefined;
  const entries = (listed ?? [json.const]).map(value => [canonical(value), value] as const);
  return new Map('const' in json ? entries.filter(([text]) => text === canonical(json.const)) : entries);
}

export const ANYTHING = madeUp(true);
