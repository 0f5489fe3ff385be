// What `planEdits` decided: the edits of each file, for a driver to apply in memory or on disk.
import type { SchemaRole } from './catalog.js';
import type { SiteId } from './facts.js';
import type { Location, Span } from './location.js';
import type { Refusal } from './refusals.js';
import type { FileWiring } from './wiring.js';

/** A value that a schema's zod calls take from outside. */
export interface Hole extends Span {
  /** When two of its values count as the same; runtime/caches/holes.ts explains the letters. */
  guard: 'v' | 'a' | 's' | 'c' | 'i';
  /** Set for `{ name }`, which needs its key spelt out once the value is replaced. */
  isShorthand?: boolean;
}

/** An expression whose schema is kept for the next request with the same holes. */
export interface Cache {
  /** The expression is a raw shape. Its fields are shared, and each request gets a copy of the object around them. */
  isShape?: boolean;
  expression: Span;
  holes: Hole[];
  /** The caches of its parts, which serve where a hole of the whole has changed. Their holes are among its own. */
  parts: Cache[];
}

/** A hole that holds a constant: a primitive, or a schema that is itself built on first use. */
export interface ConstantHole extends Omit<Hole, 'guard'> {
  /** The name of that schema's recipe, and the specifier of the other file that exports it. */
  recipe?: { name: string; from?: string };
}

/** An expression that is turned into a recipe, from which the schema is built when it is first needed. */
export interface RecipeEdit {
  expression: Span;
  /** A hash of its zod calls. */
  skeleton: string;
  /** The text that names zod there. Absent if it calls no function of zod. */
  zod?: string;
  holes: ConstantHole[];
}

export interface DeferredArgument extends RecipeEdit {
  id: string;
  receiver: string;
  method: string;
  role: SchemaRole;
  /** The key to spell out in `{ inputSchema }`. */
  shorthand?: string;
}

export interface LazyConstant extends RecipeEdit {
  name: string;
  statement: Span;
  /** The end of the `=`. */
  head: number;
  /** Whether another file needs the recipe. */
  isExported: boolean;
}

/** The edits that spare a request from building schemas. */
export interface SharingEdits {
  /** An expression comes before those in its holes. */
  caches: Cache[];
  /** The callees of the `fromJsonSchema` calls. */
  validators: Span[];
  deferred: DeferredArgument[];
  constants: LazyConstant[];
  /** Where an import can go, on the line of the file's first statement. */
  startOfCode: number;
  /** Where a function can go, after the file's last statement. */
  endOfCode: number;
  usesRequire: boolean;
}

export interface FilePlan {
  file: string;
  /** Of the text that the offsets refer to. */
  hash: string;
  wiring?: FileWiring;
  sharing?: SharingEdits;
}

/** What a deferred schema's JSON is found by, in place of a fingerprint. */
export interface DeferredJson {
  site: SiteId;
  role: SchemaRole;
  content: string;
  zodVersion: string;
}

export interface Plan {
  files: FilePlan[];
  deferred: DeferredJson[];
  /** The sites whose input schema is deferred, or is built in a function and cached. */
  sharing: Record<SiteId, 'cached' | 'deferred'>;
  /** For each site, the input schemas that a function builds anew each time, whole or in part. */
  unshared: Record<SiteId, UnsharedSchema[]>;
}

export interface UnsharedSchema {
  /** Of the expression that is refused. */
  location: Location;
  /** The tool, if its name is written beside the schema. One site in a wrapper registers many. */
  name?: string;
  refusal: Refusal;
}

/** Why a tool's input schema, or a part of it, is neither cached nor deferred. Undefined if nothing was refused. */
export function whyUnshared({ unshared }: Plan, site: SiteId, tool: string | undefined): UnsharedSchema | undefined {
  return unshared[site]?.find(({ name }) => name === tool) ?? unshared[site]?.find(({ name }) => name === undefined);
}
