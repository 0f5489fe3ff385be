// Evaluates one site in one context. The site's adapter says how, and this is what it has to work with.
import { createRequire } from 'node:module';
import type { Callable, Evaluation, Found } from '../../../adapters/evaluation.js';
import { formOf, packageName, SDK_PACKAGES } from '../../../adapters/index.js';
import {
  describeRegistration,
  type ListedTool,
  type Registration,
  type SchemaRecord,
  type SchemaRole,
} from '../../../model/catalog.js';
import { placeOf } from '../../../model/errors.js';
import type { SiteInfo } from '../../../model/facts.js';
import type { JsonObject } from '../../../model/json.js';
import type { Location } from '../../../model/location.js';
import type { SlicedSite } from '../../../model/slices.js';
import {
  convertByStandard,
  type DirectKind,
  hasExpectedMethods,
  hasStandardConverter,
  isObjectLike,
  isStandardSchema,
  type SdkClass,
} from '../../../runtime/build-time.js';
import type { Label } from '../job.js';
import type { Environment } from './environment.js';
import { force } from './lazy.js';
import { type ConverterCall, type Machine, Unanswered, Unresolved } from './machine.js';
import { recordConverterCall, recordDirect, recordForm, recordHandWritten, recordListed } from './record.js';
import { privateServer, registerPrompt, registerResource, registerTool } from './register.js';
import { onceFor } from './repeats.js';

export type { Found };

/** A schema's own converter may remember its result, and then calls nothing the next time. */
const callsBySchema = new WeakMap<object, ConverterCall[]>();

export class SiteRun implements Evaluation {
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

  /** Undefined where the site turns out to register nothing. */
  evaluate(): Found | undefined | Promise<Found | undefined> {
    const complete = (found: Found | undefined): Found | undefined =>
      found && this.unknownKeys.length > 0
        ? { ...found, unknownKeys: [...new Set([...this.unknownKeys, ...(found.unknownKeys ?? [])])] }
        : found;
    const { form } = formOf(this.info.form);
    const found = form.option && this.argument(0) === undefined ? undefined : form.evaluate(this);
    if (!(found instanceof Promise)) return complete(found);
    return found.then(complete, (error: Error) => ({
      schemas: [],
      unreached: { code: 'threw', message: error.message },
    }));
  }

  get libraryFile(): string {
    return this.info.sdkFile!;
  }

  get argumentCount(): number {
    return (this.spreadArguments() ?? this.site.args).length;
  }

  argument(index: number): unknown {
    const fragment = this.site.args[index];
    return fragment === undefined ? this.spreadArguments()?.[index] : this.environment.run(fragment);
  }

  callee(): Callable {
    return this.environment.run(this.site.subject!) as Callable;
  }

  load(name: string, specifier?: string): unknown {
    const { sdkFile, sdk, form } = this.info;
    const library = specifier ?? formOf(form).adapter.framework ?? SDK_PACKAGES[sdk!];
    const file = specifier ? createRequire(sdkFile!).resolve(specifier) : sdkFile!;
    return this.environment.load(file, [name], packageName(library));
  }

  readName(read: () => unknown): string {
    this.isReadingName = true;
    const outcome = this.machine.attempt(read);
    const { value, failure, trace } = outcome;
    if (failure?.error instanceof Unanswered && failure.error.question.kind !== 'condition')
      this.machine.accept(outcome);
    this.isReadingName = false;
    // A setting that is empty at build time leaves its mark in the name.
    const lacksSetting = trace.setting?.code === 'reads-environment' && /undefined|^$/.test(String(value));
    if (failure || lacksSetting || trace.usesPath) return '';
    if (typeof value === 'string') this.name = value;
    else this.hasNoName = trace.dependsOnCaller && !trace.isUnsure;
    return this.name ?? '';
  }

  optional(key: string, read: () => unknown): unknown {
    const { value, failure, trace } = this.machine.attempt(() => force(read()), true);
    if (failure || trace.setting?.code === 'reads-environment') this.unknownKeys.push(key);
    this.usesPath ||= trace.usesPath;
    return value;
  }

  members(definition: JsonObject, keys: string[]): JsonObject {
    const entries = keys.map(key => [key, this.optional(key, () => definition[key])] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  force<Value>(value: Value): Value {
    return force(value) as Value;
  }

  registerTool(method: string, args: unknown[], Server: unknown = this.load('McpServer')): Found {
    const server = privateServer(Server as SdkClass);
    this.machine.converterCalls = [];
    const found = this.onceFor(args, () => registerTool(server, method, this.name, args, this.label));
    return { ...this.withOwnConverters(found, args[0] as JsonObject), ...this.unlessSupported(server) };
  }

  registerPrompt(argsSchema: unknown, members: JsonObject): Found {
    const server = privateServer(this.load('McpServer') as SdkClass);
    return registerPrompt(server, this.name, { ...members, argsSchema }, this.label);
  }

  registerResource(method: string, uriOrTemplate: unknown, metadata: JsonObject): Promise<Found> {
    return registerResource(this.load('McpServer') as SdkClass, method, [this.name ?? '', uriOrTemplate, metadata]);
  }

  listedTool(
    schemas: Partial<Record<SchemaRole, unknown>>,
    list: () => ListedTool | Promise<ListedTool>,
  ): Promise<Found> {
    return recordListed(schemas, list, this.label);
  }

  handWritten(role: SchemaRole, json: unknown): SchemaRecord {
    return recordHandWritten(role, json, this.label);
  }

  compile(kind: string, schema: object, options: unknown, convert: () => JsonObject): SchemaRecord {
    return recordDirect(kind as DirectKind, convert, schema, options, this.label);
  }

  compileStandard(schema: object, options: unknown): SchemaRecord | undefined {
    if (!hasStandardConverter(schema)) return undefined;
    return recordDirect('standard', convertByStandard, schema, options, this.label);
  }

  conversion(): Found | undefined {
    const { name, description } = this.site;
    const { kind, method, isListed, isGuarded } = this.info;
    if (isListed && name !== undefined) this.readName(() => this.environment.run(name));
    const requested = (): unknown => (this.argument(0) as JsonObject).requestedSchema;
    if (method === 'elicitInput' || (kind === 'elicitation' && !isStandardSchema(requested()))) return this.ofForm();
    const converter = this.callee();
    const args =
      kind === 'elicitation' ? [{ requestedSchema: requested() }] : [0, 1].map(index => force(this.argument(index)));
    const inputs = method === 'schema.toJSONSchema' ? [converter, ...args] : args;
    const record = this.onceFor(inputs, () => recordConverterCall(method as DirectKind, converter, args, this.label));
    if (record?.failure && isGuarded)
      throw new Unresolved({ kind: 'converter-throws', message: record.failure.message });
    if (!record || this.name === undefined) return record && { schemas: [record] };
    const text =
      description === undefined ? undefined : this.optional('description', () => this.environment.run(description));
    const inputSchema = JSON.parse(record.json ?? '{"type":"object"}') as JsonObject;
    const listing = { name: this.name, description: text, inputSchema } as ListedTool;
    return { kind: 'tool', schemas: [record], listing };
  }

  private spreadArguments(): unknown[] | undefined {
    const { spread } = this.site;
    return spread === undefined ? undefined : (this.environment.run(spread) as unknown[]);
  }

  private get label(): Label {
    return { text: describeRegistration({ kind: this.info.kind, name: this.name }), place: placeOf(this.location) };
  }

  /** Any version that has McpServer can list a tool. The runtime needs more of it. */
  private unlessSupported(server: object): Partial<Found> {
    return hasExpectedMethods(server) || this.info.framework ? {} : { unwired: { code: 'unsupported-sdk' } };
  }

  /** A tool whose schemas have a converter of the project's own is as compiled as the calls that those make. */
  private withOwnConverters(found: Found, config: JsonObject): Found {
    const own = found.schemas.filter(({ json, fingerprint, varies }) => json !== undefined && !fingerprint && !varies);
    const given = own.map(({ role }) => config[`${role}Schema`]).filter(isObjectLike);
    const made = this.machine.converterCalls;
    const calls =
      made.length >= own.length ? made : [...made, ...given.flatMap(schema => callsBySchema.get(schema) ?? [])];
    if (own.length === 0 || calls.length < own.length) return found;
    for (const schema of given) callsBySchema.set(schema, calls);
    for (const { site, subject, args } of new Set(calls)) {
      const { id, kind, method, location, unwired } = this.machine.job.infos[site]!;
      const record = recordConverterCall(method as DirectKind, subject, args, this.label);
      if (record) this.conversions.push({ kind, site: id, location, unwired, schemas: [record], isPartOfTool: true });
    }
    const uncompiled = this.conversions.flatMap(({ schemas }) => schemas[0]!.uncompiled ?? [])[0];
    for (const record of own) record.uncompiled = uncompiled;
    return { ...found, unwired: this.conversions.find(({ unwired }) => unwired)?.unwired };
  }

  /** A first attempt has nothing to repeat, and most sites have no other. */
  private onceFor<Result>(inputs: unknown[], record: () => Result): Result {
    if (this.machine.context.size === 0) return record();
    return onceFor([this.info.id, this.location, this.name, ...inputs], () =>
      this.machine.accept(this.machine.attempt(record)),
    );
  }

  /** A form is often made from the call's own arguments. Then there is nothing to check, and nothing is lost. */
  private ofForm(): Found | undefined {
    const { value, failure, trace } = this.machine.attempt(
      () => force((this.argument(0) as JsonObject).requestedSchema),
      true,
    );
    return failure || trace.dependsOnSettings || value === undefined ? undefined : recordForm(value);
  }
}
