// Every private field of zod 4 that the runtime reads.
import { hasOwn } from '../json.js';
import type { Library } from './take.js';
import { dataText, labelOf, NO_TREE, UNKNOWN, type Walk } from './walk.js';

export interface Zod4Version {
  major: number;
  minor: number;
  patch: number;
}

export interface Zod4Def extends Record<string, unknown> {
  type: string;
}

export interface Zod4Schema {
  _zod: {
    def: Zod4Def;
    constr?: new (def: Zod4Def) => object;
    version: Zod4Version;
    bag: Record<string, unknown>;
    parent?: Zod4Schema;
    values?: Set<unknown>;
    pattern?: RegExp;
    innerType?: Zod4Schema;
    toJSONSchema?: () => unknown;
  };
  meta?: () => unknown;
}

interface Registry {
  _map: WeakMap<object, unknown>;
}

/** Definition keys that no converter reads, that cache something, or that `writeDefinition` writes its own way. */
const SKIPPED_KEYS = new Set(['type', 'checks', 'error', 'params', 'shape', 'entries', 'defaultValue', '_cachedInner']);
/** Any other class, whatever it is called, may bring a conversion of its own. */
const STOCK_CLASS =
  /^\$?Zod(Mini)?(Any|Array|Base64(URL)?|(BigInt|Number|(Custom)?String)(Format)?|Boolean|CIDRv[46]|CUID2?|Catch|Check\w*|Codec|CreditCard|Custom|Date|Default|(Discriminated)?Union|E164|Email|Emoji|Enum|(Exact|Non)?Optional|File|Function|[GU]UID|IBAN|IPv[46]|ISO(Date(Time)?|Duration|Time)|InstanceOf|Intersection|JWT|KSUID|Lazy|(Template)?Literal|MAC|Map|NaN|NanoID|Never|Null(able)?|Object(JIT)?|Pipe|Prefault|Preprocess|Promise|Readonly|Record|Set|Success|Symbol|Transform|Tuple|ULID|URL|Undefined|Unknown|Void|XID|Xor)$/;
const tags = new Map<object, string>();
const withoutMetadata = new WeakSet<object>();

export function isZod4(value: object): value is Zod4Schema {
  return (value as Partial<Zod4Schema>)._zod !== undefined;
}

export function isAtLeast({ _zod: { version } }: Zod4Schema, minor: number, patch = 0): boolean {
  return version.major > 4 || version.minor > minor || (version.minor === minor && version.patch >= patch);
}

/** A version such as `4.6.7`, or `3` for zod 3, which exports none. */
export function zodVersion(schema: object): string {
  if (!isZod4(schema)) return '3';
  const { major, minor, patch } = schema._zod.version;
  return `${major}.${minor}.${patch}`;
}

export function sharedRegistry(): Registry | undefined {
  return (globalThis as { __zod_globalRegistry?: Registry }).__zod_globalRegistry;
}

function hasPrivateRegistry(schema: Zod4Schema): boolean {
  return !isAtLeast(schema, 1, 13);
}

/** Vouches for a root that the SDK built from a raw shape, whose private registry cannot be read. */
export function markWithoutMetadata(schema: object): void {
  if (isZod4(schema) && hasPrivateRegistry(schema)) withoutMetadata.add(schema);
}

const stockConverters = new WeakMap<object, string>();

type Converters = Record<'input' | 'output', unknown> | undefined;

function convertersOf(schema: object): Converters {
  return (schema as { '~standard'?: { jsonSchema?: Converters } })['~standard']?.jsonSchema;
}

/**
 * Whether someone has put a Standard Schema converter of their own on a schema. zod makes new closures for each schema,
 * so what all of zod's own have in common is their code, which is compared with that of a copy that nobody has touched.
 */
export function hasOwnConverter(schema: object): boolean {
  const given = hasOwn(schema, '~standard') ? convertersOf(schema) : undefined;
  if (!given || !isZod4(schema)) return !!given;
  const { constr, def } = schema._zod;
  if (!constr) return true;
  if (!stockConverters.has(constr)) stockConverters.set(constr, String(convertersOf(new constr(def))?.input));
  const stock = stockConverters.get(constr);
  return String(given.input) !== stock || String(given.output) !== stock;
}

export const zod4: Library = (walk, schema) => isZod4(schema) && (writeZod4(walk, schema), true);

/** The schema that parses the input first, if this one goes on to transform its result. */
export function zod4BeforeTransform({ _zod: { def } }: Zod4Schema): object | undefined {
  const first = def.type === 'pipe' ? (def.in as Zod4Schema) : undefined;
  return first?._zod.def.type === 'transform' ? undefined : first;
}

/** `heir` is the definition of the schema that was derived from this one, and has just been written. */
function writeZod4(walk: Walk, schema: Zod4Schema, heir?: Zod4Def): void {
  if (!walk.enter(schema)) return;
  // An object that merely inherits from a schema has none of its metadata.
  if (!hasOwn(schema, '_zod')) throw UNKNOWN;
  const internals = schema._zod;
  const { def, parent, version } = internals;
  if (version !== walk.version) {
    walk.version = version;
    walk.hasPrivateRegistry = hasPrivateRegistry(schema);
    walk.text += '@' + version.major + '.' + version.minor + '.' + version.patch + ';';
  }
  walk.text += '(' + tagOf(internals.constr);
  // Before the children, which may be of another version.
  writeMetadata(walk, schema);
  // `describe` and `meta` clone a schema around the same definition.
  if (def === heir) walk.text += '=';
  else writeDefinition(walk, def, heir);
  writeCaches(walk, schema);
  if (internals.toJSONSchema) writeOverride(walk, schema);
  if (parent) {
    walk.text += '^';
    writeZod4(walk, parent, def);
  }
  walk.text += ')';
  walk.leave();
}

function tagOf(constructor: { name: string } | undefined): string {
  if (!constructor) throw UNKNOWN;
  let tag = tags.get(constructor);
  if (tag === undefined) {
    if (!STOCK_CLASS.test(constructor.name)) throw UNKNOWN;
    tag = constructor.name.replace('Zod', '') + ' ';
    tags.set(constructor, tag);
  }
  return tag;
}

function writeDefinition(walk: Walk, def: Zod4Def, heir: Zod4Def | undefined): void {
  const checks = def.checks as Zod4Schema[] | undefined;
  if (checks) writeChecks(walk, checks, heir?.checks as Zod4Schema[] | undefined);
  writeFields(walk, def);
  switch (def.type) {
    case 'object':
      return writeShape(walk, def.shape as Record<string, unknown>);
    case 'enum':
      return writeEntries(walk, def.entries as Record<string, unknown>);
    case 'default':
    case 'prefault':
    case 'catch':
      return writeFallback(walk, def);
  }
}

// The closures are in functions of their own, which spares the common path from allocating a context for them.
function writeFallback(walk: Walk, def: Zod4Def): void {
  walk.volatile(
    def.type === 'catch'
      ? () => (def.catchValue as (context: undefined) => unknown)(undefined)
      : () => def.defaultValue,
  );
}

function writeOverride(walk: Walk, schema: Zod4Schema): void {
  walk.volatile(() => schema._zod.toJSONSchema?.());
}

function writeFields(walk: Walk, def: Record<string, unknown>): void {
  for (const key in def) {
    if (SKIPPED_KEYS.has(key)) continue;
    const value = def[key];
    if (typeof value === 'function' || value === undefined) continue;
    if (key === 'innerType') writeChild(walk, value);
    // `.strict()` makes a new `never` each time, and converters look only at its type.
    else if (key === 'catchall' && (value as Zod4Schema)._zod.def.type === 'never') walk.text += '!';
    else {
      walk.text += labelOf(key);
      walk.part(value, writeNested);
    }
  }
}

/** Each `.min()` or the like derives a schema with one more check, so a parent's are mostly the first of its heir's. */
function writeChecks(walk: Walk, checks: Zod4Schema[], written: Zod4Schema[] | undefined): void {
  let shared = 0;
  while (written && shared < checks.length && checks[shared] === written[shared]) shared++;
  if (shared > 0) walk.text += '<' + shared + '>';
  for (let index = shared; index < checks.length; index++) {
    const { def, constr } = checks[index]!._zod;
    // The converter recognises some of zod's own patterns by identity.
    walk.text += def.pattern ? '<' + tagOf(constr) : '<';
    writeFields(walk, def);
    walk.text += '>';
  }
}

function writeShape(walk: Walk, shape: Record<string, unknown>): void {
  if (Object.getOwnPropertySymbols(shape).length > 0) throw UNKNOWN;
  for (const key in shape) {
    if (walk.collects(key, shape[key])) continue;
    walk.text += ',' + key.length + ':' + key;
    writeChild(walk, shape[key]);
  }
}

function writeEntries(walk: Walk, entries: Record<string, unknown>): void {
  for (const key in entries) {
    walk.text += ',' + key.length + ':' + key + (entries[key] === key ? '' : '=' + dataText(entries[key]));
  }
}

/** What zod computed when the schema was built, which a later change of the definition does not reach. */
function writeCaches(walk: Walk, { _zod: internals }: Zod4Schema): void {
  const { bag, def } = internals;
  for (const key in bag) {
    if (key === 'optionsMap' || typeof bag[key] === 'function') continue;
    walk.text += '%' + key + '=';
    walk.part(bag[key], writeNested);
  }
  if (def.type === 'enum' || def.type === 'literal') walk.part(internals.values, writeNested);
  else if (def.type === 'template_literal') walk.text += '/' + dataText(internals.pattern?.source);
  else if (def.type === 'lazy') writeChild(walk, internals.innerType);
}

function writeMetadata(walk: Walk, schema: Zod4Schema): void {
  const shared = sharedRegistry()?._map.get(schema);
  if (shared !== undefined) writeEntry(walk, '*', shared);
  if (!walk.hasPrivateRegistry || withoutMetadata.has(schema)) return;
  if (!schema.meta) throw UNKNOWN;
  writeEntry(walk, '&', schema.meta());
}

function writeEntry(walk: Walk, mark: string, metadata: unknown): void {
  // A schema with an id is listed once, and referred to.
  if (walk.isTree && (metadata as { id?: unknown } | undefined)?.id !== undefined) throw NO_TREE;
  walk.text += mark + dataText(metadata);
}

function writeChild(walk: Walk, child: unknown): void {
  if (typeof child !== 'object' || child === null || !writeNested(walk, child)) throw UNKNOWN;
}

function writeNested(walk: Walk, value: object): boolean {
  if (!isZod4(value)) return false;
  if (walk.children) walk.children.push(value);
  else writeZod4(walk, value);
  return true;
}
