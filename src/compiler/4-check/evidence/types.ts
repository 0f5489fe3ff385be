// What rules know of a registration beyond the catalog: how its source is written, and what the SDK's schemas say of it.
import type { SchemaRole } from '../../../model/catalog.js';
import type { SiteCall } from '../../../model/facts.js';
import type { Range } from '../../../model/location.js';

/** A result that a handler returns as an object literal, and that is no error. */
export interface LiteralResult {
  location: Range;
  hasContent: boolean;
  /** The keys that are written in `structuredContent`. Undefined if the result has none. */
  structuredKeys?: string[];
}

export interface HandlerUse {
  location: Range;
  /** Whether it takes its first parameter for the call's arguments. */
  expectsArguments: boolean;
  results: LiteralResult[];
}

/** An `x.shape` that is given as a schema, or spread into one. */
export interface ShapeUse {
  role: SchemaRole;
  location: Range;
  /** As it is written. */
  code: string;
  isSpread: boolean;
  /** Whether the registration can get no other value in its place. */
  isOnlyValue: boolean;
  /** The zod calls that build `x`, the last one first. */
  steps: string[];
  /** Whether `x` is also used whole, so that a handler may parse with it. */
  isUsedWhole: boolean;
}

export interface Refusal {
  path: string[];
  message: string;
}

export interface Evidence {
  method?: SiteCall['method'];
  /** `file:line` of each server that it may be on. Absent where the project has one server, or it is not known. */
  servers?: string[];
  /** Whether its server is built with `maxToolInputElements`. */
  hasInputLimit?: boolean;
  /** Whether the project has a list handler of its own, which may correct the entry before clients get it. */
  isListEdited?: boolean;
  handler?: HandlerUse;
  shapes?: ShapeUse[];
  /** `file:line` of an earlier registration of its name on the same server. */
  duplicateOf?: string;
  /** Set for an item of a list that was only read or asked for. */
  hasNoCode?: boolean;
  /** Whether an earlier item of such a list has its name. */
  isListedTwice?: boolean;
  /** What the SDK's own schema refuses in the tool's entry, or in the elicitation form. */
  refusals?: Refusal[];
}
