// Evaluates one site for one set of arguments, and registers the result with the project's real SDK.
import {
  describeRegistration,
  type ListedTool,
  type Location,
  type Registration,
  type SchemaRecord,
} from '../../../model/catalog.js';
import type { SiteInfo } from '../../../model/facts.js';
import { SDK_PACKAGES } from '../../../adapters/index.js';
import {
  convertByElicit,
  convertByMethod,
  type ConvertFunction,
  type DirectKind,
  type ElicitFunction,
  isObjectLike,
  isStandardSchema,
} from '../../../runtime/drop-ins/direct.js';
import { markWithoutMetadata } from '../../../runtime/fingerprint/zod4.js';
import { isJsonObject, type JsonObject } from '../../../runtime/json.js';
import {
  hasExpectedMethods,
  type RegisteredTool,
  type SdkClass,
  sdkOf,
  type SdkServer,
} from '../../../runtime/sdk/sdk.js';
import type { SlicedSite } from '../../../model/slices.js';
import { UNSUPPORTED_SDK } from '../reasons.js';
import { recordDirect, recordFailure, recordSdkSchema, recordTool } from './record.js';
import { type Machine, type Scope, Unbound } from './scope.js';
import { isZod } from './zod-tree.js';

type Found = Pick<Registration, 'schemas' | 'listing' | 'unreached'> & Partial<Pick<Registration, 'kind'>>;
type Register = (...args: unknown[]) => RegisteredTool;

const LISTED_KEYS = ['title', 'description', 'annotations', 'icons', 'execution', '_meta'];
const servers = new Map<SdkClass, SdkServer>();
const noop = (): void => {};

export class SiteRun {
  name: string | undefined;
  private readonly machine: Machine;
  private readonly scope: Scope;
  private readonly info: SiteInfo;
  private readonly site: SlicedSite;
  private readonly location: Location;

  constructor(machine: Machine, scope: Scope, index: number, location: Location) {
    this.machine = machine;
    this.scope = scope;
    this.info = machine.job.infos[index]!;
    this.site = machine.job.sites[index]!;
    this.location = location;
  }

  /** Undefined where the call turns out to convert nothing. */
  evaluate(): Found | undefined {
    const { kind, method, line, sdkFile } = this.info;
    if (!line) return this.ofConverterCall(method as DirectKind);
    // v1 lists a prompt's arguments without converting them.
    if (kind === 'prompt' && line === 'v1') return undefined;
    if (method !== 'update') this.name = this.readName(() => this.argument(0));
    const Server = this.scope.load(sdkFile!, ['McpServer'], SDK_PACKAGES[line]) as SdkClass;
    if (!hasExpectedMethods(Server.prototype)) return { schemas: [], unreached: UNSUPPORTED_SDK };
    if (!servers.has(Server)) servers.set(Server, new Server({ name: 'mcp-aot', version: '0' }, { logger: {} }));
    return kind === 'prompt' ? this.ofPrompt(servers.get(Server)!) : this.ofTool(servers.get(Server)!);
  }

  private get label(): string {
    const owner = describeRegistration({ kind: this.info.kind, name: this.name });
    return `${this.location.file}:${this.location.line}: ${owner}`;
  }

  private argument(index: number): unknown {
    const fragment = this.site.args[index];
    return fragment === undefined ? undefined : this.scope.run(fragment);
  }

  /** A schema is compiled even if its tool's name is unknown. */
  private readName(read: () => unknown): string | undefined {
    try {
      const name = read();
      return typeof name === 'string' ? name : undefined;
    } catch (error) {
      if (error instanceof Unbound) throw error;
      return (this.machine.swallowed = undefined);
    }
  }

  /** Reads what only tools.json needs, unless that takes code with effects. */
  private cautiously(read: () => unknown): unknown {
    const { machine } = this;
    const reads = [...machine.outsideReads];
    machine.isCautious = true;
    try {
      return read();
    } catch {
      return undefined;
    } finally {
      Object.assign(machine, { isCautious: false, swallowed: undefined, outsideReads: reads });
    }
  }

  private ofTool(server: SdkServer): Found {
    const { method } = this.info;
    const args = method === 'tool' ? this.positionalArguments() : [this.toolConfig()];
    const tasks = (server as { experimental?: { tasks?: object } }).experimental?.tasks;
    const receiver = (method === 'registerToolTask' ? tasks : server) as unknown as Record<string, Register>;
    let tool: RegisteredTool;
    try {
      tool = receiver[method === 'update' ? 'registerTool' : method]!('scratch', ...args, noop);
    } catch (error) {
      return { schemas: [recordFailure('input', error)] };
    }
    tool.remove();
    const given = args.flatMap(value => (isJsonObject(value) ? [value.inputSchema, value.outputSchema] : []));
    for (const schema of [tool.inputSchema, tool.outputSchema])
      if (schema && !given.includes(schema)) markWithoutMetadata(schema);
    return recordTool(sdkOf(server), this.name, tool, this.label);
  }

  private toolConfig(): JsonObject {
    const isUpdate = this.info.method === 'update';
    const given = this.argument(isUpdate ? 0 : 1) as JsonObject;
    const config: JsonObject = {
      inputSchema: given[isUpdate ? 'paramsSchema' : 'inputSchema'],
      outputSchema: given.outputSchema,
    };
    for (const key of LISTED_KEYS) config[key] = this.cautiously(() => given[key]);
    return config;
  }

  /** `tool()` takes an optional description, shape and annotations. Only the shape has to be evaluated. */
  private positionalArguments(): unknown[] {
    const count = this.site.args.length - 1;
    const isShape = (value: unknown): boolean =>
      isJsonObject(value) && (Object.keys(value).length === 0 || Object.values(value).some(isZod));
    const describe = (): unknown[] => [this.cautiously(() => this.argument(1)) ?? []].flat();
    if (count === 0) return [];
    if (count === 3)
      return [...describe(), this.argument(2), ...[this.cautiously(() => this.argument(3)) ?? []].flat()];
    const last = this.argument(count);
    if (count === 1) return [last];
    return isShape(last) && Object.keys(last as object).length > 0 ? [...describe(), last] : [this.argument(1), last];
  }

  private ofPrompt(server: SdkServer): Found {
    const { argsSchema } = this.argument(this.info.method === 'update' ? 0 : 1) as JsonObject;
    if (!argsSchema) return { schemas: [] };
    const sdk = sdkOf(server);
    let schema: object;
    try {
      schema = sdk.normalize(argsSchema)!;
    } catch (error) {
      return { schemas: [recordFailure('input', error)] };
    }
    return { schemas: [recordSdkSchema(sdk, schema, 'input', this.label)] };
  }

  private ofConverterCall(kind: DirectKind): Found | undefined {
    const { name, description, subject } = this.site;
    if (this.info.isListed && name !== undefined) this.name = this.readName(() => this.scope.run(name));
    const record = this.convert(kind, this.scope.run(subject!));
    if (!record || this.name === undefined) return record && { schemas: [record] };
    const text = description === undefined ? undefined : this.cautiously(() => this.scope.run(description));
    const inputSchema = JSON.parse(record.json ?? '{"type":"object"}') as JsonObject;
    return {
      kind: 'tool',
      schemas: [record],
      listing: { name: this.name, description: text, inputSchema } as ListedTool,
    };
  }

  private convert(kind: DirectKind, subject: unknown): SchemaRecord | undefined {
    if (kind === 'schema.toJSONSchema') {
      return isZod(subject) ? recordDirect(kind, convertByMethod, subject, this.argument(0), this.label) : undefined;
    }
    const first = this.argument(0);
    if (kind !== 'elicit') {
      return isObjectLike(first)
        ? recordDirect(kind, subject as ConvertFunction, first, this.argument(1), this.label)
        : undefined;
    }
    const { requestedSchema } = first as JsonObject;
    if (!isStandardSchema(requestedSchema)) return undefined;
    return recordDirect(kind, convertByElicit(subject as ElicitFunction), requestedSchema, undefined, this.label);
  }
}
