// Evaluates one site for one set of arguments, and registers the result with the project's real SDK.
import { SDK_PACKAGES } from '../../../adapters/index.js';
import { describeRegistration, type ListedTool, type SchemaRecord } from '../../../model/catalog.js';
import { placeOf } from '../../../model/errors.js';
import type { SiteInfo } from '../../../model/facts.js';
import { isJsonObject, type JsonObject } from '../../../model/json.js';
import type { Location } from '../../../model/location.js';
import type { SlicedSite } from '../../../model/slices.js';
import {
  convertByElicit,
  convertByMethod,
  type ConvertFunction,
  type DirectKind,
  type ElicitFunction,
  hasExpectedMethods,
  isObjectLike,
  isStandardSchema,
  type SdkClass,
} from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import { type Found, recordDirect } from './record.js';
import { privateServer, registerPrompt, registerTool } from './register.js';
import { type Machine, type Scope, Unbound } from './scope.js';
import { isZod } from './zod-tree.js';

const LISTED_KEYS = ['title', 'description', 'annotations', 'icons', 'execution', '_meta'];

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
    const { kind, method, sdk, sdkFile } = this.info;
    if (!sdk) return this.ofConverterCall(method as DirectKind);
    if (method !== 'update') this.name = this.readName(() => this.argument(0));
    const Server = this.scope.load(sdkFile!, ['McpServer'], SDK_PACKAGES[sdk]) as SdkClass;
    if (!hasExpectedMethods(Server.prototype)) return { schemas: [], unreached: { code: 'unsupported-sdk' } };
    const server = privateServer(Server);
    if (kind === 'prompt') return registerPrompt(server, () => this.promptSchema(), this.label);
    const args = method === 'tool' ? this.positionalArguments() : [this.toolConfig()];
    return registerTool(server, method, this.name, args, this.label);
  }

  private get label(): Label {
    return { text: describeRegistration({ kind: this.info.kind, name: this.name }), place: placeOf(this.location) };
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

  private promptSchema(): unknown {
    const { method } = this.info;
    if (method !== 'prompt') return (this.argument(method === 'update' ? 0 : 1) as JsonObject).argsSchema;
    // `prompt()` takes an optional description and an optional shape.
    const last = this.argument(this.site.args.length - 1);
    return typeof last === 'string' ? undefined : last;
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
