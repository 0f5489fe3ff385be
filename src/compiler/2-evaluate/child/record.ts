// Turns live schemas into catalog records, with the project's own converters and the runtime's own fingerprint.
import type { ListedTool, Registration, SchemaRecord, SchemaRole } from '../../../model/catalog.js';
import { firstLine, messageOf } from '../../../model/errors.js';
import type { Mistake, PromptArgument } from '../../../model/inspection.js';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { LIMITS, MEGABYTE } from '../../../model/limits.js';
import {
  type Converter,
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

/** What evaluation adds to a registration. */
export type Found = Pick<Registration, 'schemas' | 'listing' | 'inspection' | 'unreached'> &
  Partial<Pick<Registration, 'kind'>>;

/** `label` names the schema's owner in a refusal. */
export function recordTool(sdk: Sdk, name: string | undefined, tool: RegisteredTool, label: Label): Found {
  const listing = JSON.parse(JSON.stringify(sdk.describe(name ?? '', withoutSchemas(tool)))) as ListedTool;
  const schemas = (['input', 'output'] as const).flatMap(role => {
    const schema = tool[SCHEMA_KEYS[role]];
    if (!schema) return [];
    const record = recordSdkSchema(sdk, schema, role, label);
    const json = JSON.parse(record.json ?? 'null') as JsonObject | null;
    if (json) listing[SCHEMA_KEYS[role]] = json;
    return [record];
  });
  const hasLostHandler = sdk.line === 'v1' && typeof tool.handler !== 'function' && !hasTasks(tool.handler);
  return { schemas, listing, inspection: hasLostHandler ? { hasLostHandler } : undefined };
}

function hasTasks(handler: unknown): boolean {
  return isJsonObject(handler) && 'createTask' in handler;
}

export function recordPrompt(sdk: Sdk, { argsSchema }: RegisteredPrompt, label: Label): Found {
  if (!argsSchema) return { schemas: [], inspection: { promptArguments: [] } };
  if (sdk.line === 'v2') {
    const record = recordSdkSchema(sdk, argsSchema, 'input', label);
    const promptArguments = record.failure ? undefined : listArguments(sdk, argsSchema);
    return { schemas: [record], inspection: { promptArguments } };
  }
  // v1 lists a prompt's arguments without converting them.
  const argumentFacts = factsOf(argsSchema, null);
  const promptArguments = argumentFacts.mistake ? undefined : listArguments(sdk, argsSchema);
  return { schemas: [], inspection: { promptArguments, argumentFacts } };
}

function listArguments(sdk: Sdk, argsSchema: object): PromptArgument[] {
  const server = new (sdk.prototype.constructor as SdkClass)({ name: 'mcp-aot', version: '0' }, { logger: {} });
  let list: RequestHandler | undefined;
  wrappingHandler(
    server,
    'prompts/list',
    handler => (list = handler),
    () => server.setPromptRequestHandlers(),
  );
  server._registeredPrompts = { prompt: { argsSchema, enabled: true } };
  return (list!() as { prompts: { arguments: PromptArgument[] }[] }).prompts[0]!.arguments;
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
  const fails = (field: object): boolean => {
    try {
      JSON.stringify(convertAlone(field));
      return false;
    } catch {
      return true;
    }
  };
  const children = isZod(schema) && visited.size < LIMITS.schemaDepth ? childrenOf(schema) : [];
  const child = children.find(candidate => !visited.has(candidate.schema) && fails(candidate.schema));
  if (!child) return [];
  const rest = pathToFailure(child.schema, convertAlone, visited.add(child.schema));
  return child.key === undefined ? rest : [child.key, ...rest];
}
