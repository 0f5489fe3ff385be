// What an adapter can do while one of its sites is evaluated. Values are lazy: a member is evaluated when it is read.
import type { ListedTool, Registration, SchemaRecord, SchemaRole } from '../model/catalog.js';
import type { JsonObject } from '../model/json.js';

/** What evaluation adds to a registration. */
export type Found = Pick<Registration, 'schemas'> & Partial<Omit<Registration, 'location' | 'site'>>;

export type Callable = (...args: unknown[]) => unknown;

export interface Evaluation {
  /** The absolute path of the project's own copy of the library's module. */
  readonly libraryFile: string;
  /** Without the handler. A decorator has two more: the name of its member, and those of the library's other decorators there. */
  readonly argumentCount: number;
  argument(index: number): unknown;
  /** The library's function that the site calls. */
  callee(): Callable;
  /** An export of the project's own copy of the library, or of a module as that library would resolve it. */
  load(name: string, specifier?: string): unknown;
  /** Names the registration. Gives '' where the name cannot be had, since its schemas are still worth checking. */
  readName(read: () => unknown): string;
  /** Reads a member of the list's entry that is no schema. If that takes effects, it is noted as unknown under `key`. */
  optional(key: string, read: () => unknown): unknown;
  /** The same for each of these members of a definition. Those that it lacks are left out. */
  members(definition: JsonObject, keys: string[]): JsonObject;
  /** The value with nothing lazy left in it, for a library that keeps what it is given. */
  force<Value>(value: Value): Value;

  /** Hands a tool to a private McpServer. `args` are those between the name and the handler. */
  registerTool(method: string, args: unknown[], Server?: unknown): Found;
  registerPrompt(argsSchema: unknown, members: JsonObject): Found;
  registerResource(method: string, uriOrTemplate: unknown, metadata: JsonObject): Promise<Found>;
  /** For a tool that a framework lists. `list` asks it for the entry, and the schemas are those that it was given. */
  listedTool(
    schemas: Partial<Record<SchemaRole, unknown>>,
    list: () => ListedTool | Promise<ListedTool>,
  ): Promise<Found>;
  /** Records JSON Schema that the project writes itself. */
  handWritten(role: SchemaRole, json: unknown): SchemaRecord;
  /** Records a conversion under the key by which a stand-in's drop-in, named `kind`, will look it up. */
  compile(kind: string, schema: object, options: unknown, convert: () => JsonObject): SchemaRecord;
  /** The same through the schema's own `~standard.jsonSchema`. Undefined if it has none. */
  compileStandard(schema: object, options: unknown): SchemaRecord | undefined;
  /** Evaluates a call of a converter, or an elicitation. */
  conversion(): Found | undefined;
}

/** A value as a client receives it. */
export function onTheWire<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

interface LowLevelServer {
  _requestHandlers: Map<string, (request: JsonObject, context: JsonObject) => unknown>;
}

/** The first entry that a low-level `Server` of either SDK line gives for a list request. */
export async function firstListed<Entry = JsonObject>(server: unknown, method: string): Promise<Entry> {
  const handler = (server as LowLevelServer)._requestHandlers.get(method)!;
  const result = (await handler({ method, params: {} }, { mcpReq: { id: 1, method } })) as JsonObject;
  return onTheWire((Object.values(result).find(Array.isArray) as Entry[])[0]!);
}
