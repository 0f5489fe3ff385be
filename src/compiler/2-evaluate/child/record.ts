// Turns live schemas into catalog records, with the project's own converters and the runtime's own fingerprint.
import { type Found, onTheWire } from '../../../adapters/evaluation.js';
import type { ListedTool, SchemaRecord, SchemaRole } from '../../../model/catalog.js';
import type { ListedPrompt } from '../../../model/contract.js';
import { firstLine, messageOf } from '../../../model/errors.js';
import type { Mistake } from '../../../model/inspection.js';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { LIMITS, MEGABYTE } from '../../../model/limits.js';
import {
  convertByElicit,
  convertByMethod,
  convertByStandard,
  type Converter,
  type ElicitFunction,
  hasStandardConverter,
  isObjectLike,
  type ConvertFunction,
  directConverter,
  type DirectKind,
  fingerprint,
  hasOwnConverter,
  type RegisteredPrompt,
  type RegisteredTool,
  type RequestHandler,
  SCHEMA_KEYS,
  type Sdk,
  type SdkClass,
  storableText,
  withoutSchemas,
  wrappingHandler,
} from '../../../runtime/build-time.js';
import { type Label, LIVE_SCHEMA } from '../job.js';
import { factsOf, factsOfMistake } from './facts.js';
import { refuse } from './io.js';
import { mistakeIn } from './mistakes.js';
import { hasConstantDefaults } from './valibot.js';
import { childrenOf, isZod } from './zod-tree.js';

export type { Found };

/** `label` names the schema's owner in a refusal. */
export function recordTool(sdk: Sdk, name: string | undefined, tool: RegisteredTool, label: Label): Found {
  const listing = onTheWire(sdk.describe(name ?? '', withoutSchemas(tool))) as ListedTool;
  const schemas = (['input', 'output'] as const).flatMap(role => {
    const schema = tool[SCHEMA_KEYS[role]];
    if (!schema) return [];
    const record = recordSdkSchema(sdk, schema, role, label);
    const json = JSON.parse(record.json ?? 'null') as JsonObject | null;
    if (json) listing[SCHEMA_KEYS[role]] = json;
    return [record];
  });
  // Early versions of v1 call it `callback`.
  const handler = tool.handler ?? tool.callback;
  const hasLostHandler = sdk.line === 'v1' && typeof handler !== 'function' && !hasTasks(handler);
  return { schemas, listing, inspection: hasLostHandler ? { hasLostHandler } : undefined };
}

function hasTasks(handler: unknown): boolean {
  return isJsonObject(handler) && 'createTask' in handler;
}

export function recordPrompt(sdk: Sdk, prompt: RegisteredPrompt, label: Label, name = ''): Found {
  const { argsSchema } = prompt;
  // v1 lists a prompt's arguments without converting them.
  const schemas = argsSchema && sdk.line === 'v2' ? [recordSdkSchema(sdk, argsSchema, 'input', label)] : [];
  const argumentFacts = argsSchema && sdk.line === 'v1' ? factsOf(argsSchema, null) : undefined;
  const offered = schemas[0]?.failure || argumentFacts?.mistake ? undefined : listPrompt(sdk, name, prompt);
  const inspection = {
    promptArguments: offered && (offered.arguments ?? []),
    argumentFacts,
    [LIVE_SCHEMA]: argsSchema,
  };
  return { schemas, offered, inspection };
}

function listPrompt(sdk: Sdk, name: string, prompt: RegisteredPrompt): ListedPrompt {
  const server = new (sdk.prototype.constructor as SdkClass)({ name: 'mcp-aot', version: '0' }, { logger: {} });
  let list: RequestHandler | undefined;
  wrappingHandler(
    server,
    'prompts/list',
    handler => (list = handler),
    () => server.setPromptRequestHandlers(),
  );
  server._registeredPrompts = { [name]: { ...prompt, enabled: true } };
  return onTheWire((list!() as { prompts: ListedPrompt[] }).prompts[0]!);
}

/** The `requestedSchema` of an `elicitInput` call, which the SDK sends as it is. */
export function recordForm(requestedSchema: unknown): Found {
  return { schemas: [], inspection: { form: JSON.parse(JSON.stringify(requestedSchema ?? null)) } };
}

function recordSdkSchema(sdk: Sdk, schema: object, role: SchemaRole, label: Label): SchemaRecord {
  return recordSchema(schema, sdk[role], role, label, field => sdk[role].convert(sdk.normalize({ field })!));
}

export function recordDirect(
  kind: DirectKind,
  convert: ConvertFunction,
  schema: object,
  options: unknown,
  label: Label,
): SchemaRecord {
  const converter = '_idmap' in schema ? undefined : directConverter(kind, convert, options);
  const used = converter ?? { id: kind, convert: (target: object) => convert(target, options) };
  const record = recordSchema(schema, used, 'input', label, field => kind === 'elicit' || convert(field, options));
  // zod-to-json-schema knows no zod 4 type, and gives a schema that says nothing.
  if (kind === 'zodToJsonSchema' && record.facts?.library === 'zod4' && !record.json?.includes('"type"'))
    record.facts = factsOfMistake({ code: 'zod4-for-zod3-converter', path: [] });
  return converter ? record : { ...record, fingerprint: undefined, uncompiled: { code: 'opaque-options' } };
}

/** `subject` is the converter, or the schema whose method is called. Undefined where the call converts nothing. */
export function recordConverterCall(
  kind: DirectKind,
  subject: unknown,
  [first, second]: unknown[],
  label: Label,
): SchemaRecord | undefined {
  if (kind === 'schema.toJSONSchema')
    return isZod(subject) ? recordDirect(kind, convertByMethod, subject, first, label) : undefined;
  if (kind !== 'elicit')
    return isObjectLike(first) ? recordDirect(kind, subject as ConvertFunction, first, second, label) : undefined;
  const { requestedSchema } = first as { requestedSchema: object };
  return recordDirect(kind, convertByElicit(subject as ElicitFunction), requestedSchema, undefined, label);
}

/** It has no converter, and nothing is known of it but its JSON. */
export function recordHandWritten(role: SchemaRole, given: unknown, label: Label): SchemaRecord {
  const { json, failure } = recordSchema({}, { id: '', convert: () => given as JsonObject }, role, label, () => {});
  return { role, converter: '', json, failure };
}

/** A framework converts these itself, so they have no fingerprint under which to be stored. */
export async function recordListed(
  schemas: Partial<Record<SchemaRole, unknown>>,
  list: () => ListedTool | Promise<ListedTool>,
  label: Label,
): Promise<Found> {
  const given = (['input', 'output'] as const).flatMap(role =>
    isObjectLike(schemas[role]) ? [{ role, schema: schemas[role] }] : [],
  );
  const record = (role: SchemaRole, schema: object, convert: () => JsonObject | null): SchemaRecord => ({
    ...recordSchema(schema, { id: 'framework', convert }, role, label, convertIfStandard),
    fingerprint: undefined,
    uncompiled: undefined,
  });
  let listing: ListedTool;
  try {
    listing = onTheWire(await list());
  } catch (error) {
    const failure = given.map(({ role, schema }) => failureIn(role, schema, error)).find(Boolean);
    // Where no schema is at fault, the framework may only be of a version that its adapter does not know.
    return failure
      ? { schemas: [failure] }
      : { schemas: [], unreached: { code: 'threw', message: firstLine(messageOf(error)) } };
  }
  return {
    schemas: given.map(({ role, schema }) => record(role, schema, () => listing[SCHEMA_KEYS[role]] ?? null)),
    listing,
  };
}

/** `schema` may be a raw shape. */
function failureIn(role: SchemaRole, schema: object, error: unknown): SchemaRecord | undefined {
  const fields = isZod(schema) ? [] : Object.entries(schema).filter(([, field]) => isZod(field));
  const [key, field] = fields.find(([, one]) => throws(() => convertIfStandard(one as object))) ?? [];
  const path =
    key === undefined
      ? pathToFailure(schema, convertIfStandard)
      : [key, ...pathToFailure(field as object, convertIfStandard)];
  const mistake = isZod(schema) ? mistakeIn(schema) : undefined;
  return path.length > 0 || mistake ? recordFailure(role, error, path, mistake) : undefined;
}

function throws(run: () => unknown): boolean {
  try {
    JSON.stringify(run());
    return false;
  } catch {
    return true;
  }
}

function convertIfStandard(field: object): unknown {
  return hasStandardConverter(field) && convertByStandard(field, { target: 'draft-2020-12' });
}

export function recordFailure(role: SchemaRole, error: unknown, path: string[] = [], mistake?: Mistake): SchemaRecord {
  // The SDK knows the tool only by the name that it has on the private server.
  const message = firstLine(messageOf(error)).replace(/\b([Tt]ool|[Pp]rompt) ['"]?scratch\b['"]?/, 'the SDK');
  return { role, converter: '', failure: { message, path }, facts: mistake && factsOfMistake(mistake) };
}

function recordSchema(
  schema: object,
  converter: Converter,
  role: SchemaRole,
  label: Label,
  convertAlone: (field: object) => unknown,
): SchemaRecord {
  const refuseOver = (limit: string): never => refuse(`${label.text} is over the limit ${limit}.`, label.place);
  const tooDeep = `on schema depth, ${LIMITS.schemaDepth} levels of JSON`;
  const print = fingerprint(schema, converter)?.text;
  let result: JsonObject | null;
  let json: string;
  try {
    result = converter.convert(schema);
    json = JSON.stringify(result);
  } catch (error) {
    if (error instanceof RangeError && /stack/.test(error.message)) refuseOver(tooDeep);
    return recordFailure(role, error, pathToFailure(schema, convertAlone), mistakeIn(schema));
  }
  if (json.length > LIMITS.jsonMegabytes * MEGABYTE) refuseOver(`of ${LIMITS.jsonMegabytes} MB of JSON for one schema`);
  if (isDeeperThan(result, LIMITS.schemaDepth)) refuseOver(tooDeep);

  const record = { role, converter: converter.id, json, facts: factsOf(schema, result), [LIVE_SCHEMA]: schema };
  const isSteady =
    print === undefined
      ? JSON.stringify(converter.convert(schema)) === json
      : fingerprint(schema, converter)?.text === print;
  if (!isSteady) return { ...record, varies: true, uncompiled: { code: 'varies' } };
  if (print === undefined)
    return {
      ...record,
      hasConstantDefaults: hasConstantDefaults(schema),
      uncompiled: isReadyJson(schema, converter) ? undefined : { code: isZod(schema) ? 'not-comparable' : 'not-zod' },
    };
  return storableText(result, converter) === undefined
    ? { ...record, uncompiled: { code: 'not-plain-json' } }
    : { ...record, fingerprint: print };
}

/** The SDK's `fromJsonSchema` has nothing to convert, and a converter of the project's own is simply called. */
function isReadyJson(schema: object, { readsStandard }: Converter): boolean {
  if (readsStandard && hasOwnConverter(schema)) return true;
  return (schema as { '~standard'?: JsonObject })['~standard']?.vendor === 'mcp';
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some(child => isDeeperThan(child, levels - 1));
}

/** Converters do not say which field they failed on, so each is tried on its own. */
function pathToFailure(
  schema: object,
  convertAlone: (field: object) => unknown,
  visited = new Set([schema]),
): string[] {
  const fails = (field: object): boolean => throws(() => convertAlone(field));
  const children = isZod(schema) && visited.size < LIMITS.schemaDepth ? childrenOf(schema) : [];
  const child = children.find(candidate => !visited.has(candidate.schema) && fails(candidate.schema));
  if (!child) return [];
  const rest = pathToFailure(child.schema, convertAlone, visited.add(child.schema));
  return child.key === undefined ? rest : [child.key, ...rest];
}
