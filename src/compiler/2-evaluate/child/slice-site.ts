// Evaluates one site in one context, and registers the result with the project's real SDK or framework.
import { SDK_PACKAGES } from '../../../adapters/index.js';
import { describeRegistration, type ListedTool, type Registration, type SchemaRecord } from '../../../model/catalog.js';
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
  type SdkServer,
} from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import { recordFastMcpTool, type SessionClass } from './fastmcp.js';
import { force } from './lazy.js';
import { type ConverterCall, type Machine, Unanswered, Unresolved } from './machine.js';
import { type Found as Recorded, recordDirect, recordForm } from './record.js';
import { privateServer, registerPrompt, registerTool } from './register.js';
import { onceFor } from './repeats.js';
import type { Environment } from './environment.js';
import { isZod } from './zod-tree.js';

export type Found = Recorded & Pick<Registration, 'unknownKeys' | 'unwired' | 'sdk'>;
type Callable = (...args: unknown[]) => unknown;

const LISTED_KEYS = ['title', 'description', 'annotations', 'icons', 'execution', '_meta'];
/** A schema's own converter may remember its result, and then calls nothing the next time. */
const callsBySchema = new WeakMap<object, ConverterCall[]>();

export class SiteRun {
  name: string | undefined;
  /** Set where a caller gives no string for the name, as one that only looked like a caller does. */
  hasNoName = false;
  isReadingName = false;
  usesPath = false;
  readonly conversions: Registration[] = [];
  private readonly unknownKeys: string[] = [];
  private readonly machine: Machine;
  private readonly environment: Environment;
  private readonly info: SiteInfo;
  private readonly site: SlicedSite;
  private readonly location: Location;

  constructor(machine: Machine, environment: Environment, index: number, location: Location) {
    this.machine = machine;
    this.environment = environment;
    this.info = machine.job.infos[index]!;
    this.site = machine.job.sites[index]!;
    this.location = location;
  }

  /** Undefined where the call turns out to convert nothing. */
  evaluate(): Found | undefined | Promise<Found> {
    const { kind, method, sdk, sdkFile, framework } = this.info;
    if (framework === 'fastmcp') return this.ofFastMcp();
    if (method === 'elicitInput') return this.ofForm();
    if (!sdk && !framework) return this.ofConverterCall(method as DirectKind);
    if (method !== 'update') this.readName(() => this.argument(0));
    if (framework) return this.ofAgentTool();
    const Server = this.environment.load(sdkFile!, ['McpServer'], SDK_PACKAGES[sdk!]) as SdkClass;
    if (!hasExpectedMethods(Server.prototype)) return { schemas: [], unreached: { code: 'unsupported-sdk' } };
    const server = privateServer(Server);
    if (kind === 'prompt') return registerPrompt(server, () => force(this.promptSchema()), this.label);
    if (method === 'tool') return this.register(server, method, this.positionalArguments());
    return this.register(server, method === 'registerAppTool' ? 'registerTool' : method, [this.toolConfig()]);
  }

  private get label(): Label {
    return { text: describeRegistration({ kind: this.info.kind, name: this.name }), place: placeOf(this.location) };
  }

  private argument(index: number): unknown {
    const fragment = this.site.args[index];
    return fragment === undefined ? undefined : this.environment.run(fragment);
  }

  /** A schema is compiled even if its tool's name is unknown. */
  private readName(read: () => unknown): void {
    this.isReadingName = true;
    const outcome = this.machine.attempt(read);
    const { value, failure, trace } = outcome;
    if (failure?.error instanceof Unanswered && failure.error.question.kind !== 'condition')
      this.machine.accept(outcome);
    this.isReadingName = false;
    // A setting that is empty at build time leaves its mark in the name.
    const lacksSetting = trace.setting?.code === 'reads-environment' && /undefined|^$/.test(String(value));
    if (failure || lacksSetting || trace.usesPath) return;
    if (typeof value === 'string') this.name = value;
    else this.hasNoName = trace.dependsOnCaller && !trace.isUnsure;
  }

  /** Reads what only tools.json needs, unless that takes code with effects. */
  private withoutEffects(key: string, read: () => unknown): unknown {
    const { value, failure, trace } = this.machine.attempt(() => force(read()), true);
    if (failure || trace.setting?.code === 'reads-environment') this.unknownKeys.push(key);
    this.usesPath ||= trace.usesPath;
    return value;
  }

  private listedMembers(given: JsonObject, keys: string[]): JsonObject {
    return Object.fromEntries(keys.map(key => [key, this.withoutEffects(key, () => given[key])]));
  }

  private withUnknownKeys(found: Found): Found {
    return this.unknownKeys.length > 0 ? { ...found, unknownKeys: this.unknownKeys } : found;
  }

  private register(server: SdkServer, method: string, args: unknown[]): Found {
    this.machine.converterCalls = [];
    const found: Found = this.onceFor(args, () => registerTool(server, method, this.name, args, this.label));
    const own = found.schemas.filter(({ json, fingerprint, varies }) => json !== undefined && !fingerprint && !varies);
    const given = own.map(({ role }) => (args[0] as JsonObject)[`${role}Schema`]).filter(isObjectLike);
    const made = this.machine.converterCalls;
    const calls =
      made.length >= own.length ? made : [...made, ...given.flatMap(schema => callsBySchema.get(schema) ?? [])];
    if (own.length === 0 || calls.length < own.length) return this.withUnknownKeys(found);
    for (const schema of given) callsBySchema.set(schema, calls);
    for (const { site, subject, args: callArgs } of new Set(calls)) {
      const { id, kind, method: converter, location, unwired } = this.machine.job.infos[site]!;
      const record = this.convert(converter as DirectKind, subject, index => callArgs[index]);
      if (record) this.conversions.push({ kind, site: id, location, unwired, schemas: [record], isPartOfTool: true });
    }
    // The tool is as compiled as the calls that its schemas make.
    const uncompiled = this.conversions.flatMap(({ schemas }) => schemas[0]!.uncompiled ?? [])[0];
    for (const record of own) record.uncompiled = uncompiled;
    return this.withUnknownKeys({ ...found, unwired: this.conversions.find(({ unwired }) => unwired)?.unwired });
  }

  /** A first attempt has nothing to repeat, and most sites have no other. */
  private onceFor<Result>(inputs: unknown[], record: () => Result): Result {
    if (this.machine.context.size === 0) return record();
    return onceFor([this.info.id, this.location, this.name, ...inputs], () =>
      this.machine.accept(this.machine.attempt(record)),
    );
  }

  private toolConfig(): JsonObject {
    const isUpdate = this.info.method === 'update';
    const given = this.argument(isUpdate ? 0 : 1) as JsonObject;
    const config: JsonObject = {
      inputSchema: force(given[isUpdate ? 'paramsSchema' : 'inputSchema']),
      outputSchema: force(given.outputSchema),
      ...this.listedMembers(given, LISTED_KEYS),
    };
    if (this.site.subject === undefined || !config._meta) return config;
    const registerAppTool = this.environment.run(this.site.subject) as Callable;
    return registerAppTool({ registerTool: (_: string, completed: JsonObject) => completed }, '', config) as JsonObject;
  }

  /** `tool()` takes an optional description, shape and annotations. Only the shape has to be evaluated. */
  private positionalArguments(): unknown[] {
    const count = this.site.args.length - 1;
    const optional = (key: string, index: number): unknown[] =>
      [this.withoutEffects(key, () => this.argument(index)) ?? []].flat();
    if (count === 0) return [];
    if (count === 3) return [...optional('description', 1), force(this.argument(2)), ...optional('annotations', 3)];
    const last = force(this.argument(count));
    if (count === 1) return [last];
    const isShape = isJsonObject(last) && Object.values(last).some(isZod);
    return isShape ? [...optional('description', 1), last] : [force(this.argument(1)), last];
  }

  private promptSchema(): unknown {
    const { method } = this.info;
    if (method !== 'prompt') return (this.argument(method === 'update' ? 0 : 1) as JsonObject).argsSchema;
    // `prompt()` takes an optional description and an optional shape.
    const last = this.argument(this.site.args.length - 1);
    return typeof last === 'string' ? undefined : last;
  }

  private ofFastMcp(): Promise<Found> {
    this.readName(() => (this.argument(0) as JsonObject).name);
    const given = this.argument(0) as JsonObject;
    const { parameters, outputSchema } = given;
    const tool = {
      name: this.name ?? '',
      parameters,
      outputSchema,
      ...this.listedMembers(given, ['description', 'annotations', '_meta']),
    };
    const Session = this.environment.load(this.info.sdkFile!, ['FastMCPSession'], 'fastmcp') as SessionClass;
    return recordFastMcpTool(Session, tool, this.label).then(found => this.withUnknownKeys(found));
  }

  /** The Agent SDK's own McpServer converts, and no table can answer for it. */
  private ofAgentTool(): Found {
    const exported = (name: string): Callable =>
      this.environment.load(this.info.sdkFile!, [name], '@anthropic-ai/claude-agent-sdk') as Callable;
    const description = this.withoutEffects('description', () => this.argument(1));
    const extras = this.withoutEffects('annotations', () => this.argument(3));
    const config = exported('tool')(this.name ?? '', description, force(this.argument(2)), () => {}, extras);
    const { instance } = exported('createSdkMcpServer')({ name: 'mcp-aot' }) as { instance: object };
    if (!hasExpectedMethods(instance)) return { schemas: [], unreached: { code: 'unsupported-sdk' } };
    const found = this.register(privateServer(instance.constructor as SdkClass), 'registerTool', [config]);
    return { ...found, sdk: 'v1', schemas: found.schemas.map(schema => ({ ...schema, fingerprint: undefined })) };
  }

  /** A form is often made from the call's own arguments. Then there is nothing to check, and nothing is lost. */
  private ofForm(): Found | undefined {
    const { value, failure, trace } = this.machine.attempt(
      () => force((this.argument(0) as JsonObject).requestedSchema),
      true,
    );
    return failure || trace.dependsOnSettings || value === undefined ? undefined : recordForm(value);
  }

  private ofConverterCall(kind: DirectKind): Found | undefined {
    const { name, description, subject } = this.site;
    if (this.info.isListed && name !== undefined) this.readName(() => this.environment.run(name));
    if (kind === 'elicit' && !isStandardSchema((this.argument(0) as JsonObject).requestedSchema)) return this.ofForm();
    const converter = this.environment.run(subject!);
    const args =
      kind === 'elicit'
        ? [{ requestedSchema: (this.argument(0) as JsonObject).requestedSchema }]
        : [0, 1].map(index => force(this.argument(index)));
    const inputs = kind === 'schema.toJSONSchema' ? [converter, ...args] : args;
    const record = this.onceFor(inputs, () => this.convert(kind, converter, index => args[index]));
    if (record?.failure && this.info.isGuarded)
      throw new Unresolved({ kind: 'converter-throws', message: record.failure.message });
    if (!record || this.name === undefined) return record && { schemas: [record] };
    const text =
      description === undefined
        ? undefined
        : this.withoutEffects('description', () => this.environment.run(description));
    const inputSchema = JSON.parse(record.json ?? '{"type":"object"}') as JsonObject;
    const listing = { name: this.name, description: text, inputSchema } as ListedTool;
    return this.withUnknownKeys({ kind: 'tool', schemas: [record], listing });
  }

  private convert(kind: DirectKind, subject: unknown, argument: (index: number) => unknown): SchemaRecord | undefined {
    if (kind === 'schema.toJSONSchema') {
      return isZod(subject) ? recordDirect(kind, convertByMethod, subject, argument(0), this.label) : undefined;
    }
    const first = argument(0);
    if (kind !== 'elicit') {
      return isObjectLike(first)
        ? recordDirect(kind, subject as ConvertFunction, first, argument(1), this.label)
        : undefined;
    }
    const { requestedSchema } = first as { requestedSchema: object };
    return recordDirect(kind, convertByElicit(subject as ElicitFunction), requestedSchema, undefined, this.label);
  }
}
