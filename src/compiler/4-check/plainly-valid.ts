// Quick proofs of validity. Most schemas pass them, which spares loading Ajv and the SDK. A "no" decides nothing.
import { isJsonObject, type JsonObject } from '../../model/json.js';

type Test = (value: unknown) => boolean;

const TYPES: Record<string, Test> = {
  string: value => typeof value === 'string',
  number: value => typeof value === 'number',
  integer: Number.isInteger,
  boolean: value => typeof value === 'boolean',
  array: Array.isArray,
  object: isJsonObject,
  null: value => value === null,
};
const [isString, isNumber, isBoolean] = [TYPES.string!, TYPES.number!, TYPES.boolean!];
const isAnything: Test = () => true;
const isCount: Test = value => Number.isInteger(value) && (value as number) >= 0;
const isTypeName: Test = value => typeof value === 'string' && Object.hasOwn(TYPES, value);
const isSubschema: Test = value => typeof value === 'boolean' || isPlainSchema(value);

const listOf =
  (test: Test, least = 0): Test =>
  value =>
    Array.isArray(value) && value.length >= least && value.every(test) && new Set(value).size === value.length;
const mapOf =
  (test: Test): Test =>
  value =>
    isJsonObject(value) && Object.values(value).every(test);

function objectOf(members: [names: string, test: Test][]): Test {
  const tests = new Map(members.flatMap(([names, test]) => names.split(' ').map(name => [name, test])));
  return value => isJsonObject(value) && Object.keys(value).every(key => tests.get(key)?.(value[key]));
}

/** Whether it has only keywords that zod writes, with values that every dialect's meta-schema accepts. */
export const isPlainSchema: Test = objectOf([
  ['$schema $ref title description format pattern contentEncoding contentMediaType x-mcp-header', isString],
  ['type', value => isTypeName(value) || listOf(isTypeName, 1)(value)],
  ['properties $defs definitions', mapOf(isSubschema)],
  ['items additionalProperties propertyNames not', isSubschema],
  ['anyOf oneOf allOf prefixItems', listOf(isSubschema, 1)],
  ['required', listOf(isString)],
  ['enum', listOf(value => typeof value !== 'object' || value === null, 1)],
  ['minimum maximum exclusiveMinimum exclusiveMaximum', isNumber],
  ['minLength maxLength minItems maxItems', isCount],
  ['uniqueItems readOnly deprecated', isBoolean],
  ['examples', Array.isArray],
  ['default const', isAnything],
]);

const isObjectRoot: Test = root =>
  isJsonObject(root) &&
  root.type === 'object' &&
  (root.$schema === undefined || isString(root.$schema)) &&
  (root.properties === undefined || mapOf(isJsonObject)(root.properties)) &&
  (root.required === undefined || listOf(isString)(root.required));

const hasPlainMembers = objectOf([
  ['name title description', isString],
  ['inputSchema outputSchema', isObjectRoot],
  ['_meta', isJsonObject],
  ['execution', objectOf([['taskSupport', value => ['forbidden', 'optional', 'required'].includes(value as string)]])],
  [
    'annotations',
    objectOf([
      ['title', isString],
      ['readOnlyHint destructiveHint idempotentHint openWorldHint', isBoolean],
    ]),
  ],
]);

/** Whether every SDK's schema for a tool accepts this entry. */
export function isPlainTool(listing: JsonObject): boolean {
  return 'name' in listing && 'inputSchema' in listing && hasPlainMembers(listing);
}

export function plainlyAccepts(schema: unknown, value: unknown): boolean {
  return isJsonObject(schema) && Object.keys(schema).every(keyword => plainlyHolds(keyword, schema[keyword], value));
}

function plainlyHolds(keyword: string, given: unknown, value: unknown): boolean {
  const areNumbers = typeof given === 'number' && typeof value === 'number';
  switch (keyword) {
    case 'default':
    case 'description':
    case 'title':
    case 'examples':
      return true;
    case 'type':
      return [given].flat().some(type => isTypeName(type) && TYPES[type as string]!(value));
    case 'enum':
      return Array.isArray(given) && given.includes(value);
    case 'anyOf':
      return Array.isArray(given) && given.some(branch => plainlyAccepts(branch, value));
    case 'items':
      return Array.isArray(value) && value.every(item => plainlyAccepts(given, item));
    case 'minimum':
      return areNumbers && value >= given;
    case 'maximum':
      return areNumbers && value <= given;
    case 'exclusiveMinimum':
      return areNumbers && value > given;
    default:
      return false;
  }
}
