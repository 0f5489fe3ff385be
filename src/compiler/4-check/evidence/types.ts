// What rules know of a registration beyond the catalog: how its source is written, and what the SDK's schemas say of it.
import type { SchemaRole } from '../../../model/catalog.js';
import type { SiteCall } from '../../../model/facts.js';
import type { Range } from '../../../model/location.js';

/** A value as far as its text shows it. */
export interface Literal {
  type: 'string' | 'number' | 'boolean' | 'null' | 'undefined' | 'array' | 'object' | 'unknown';
  /** Whether all of it is written out. If not, a string has only its start, and an object may have more members. */
  isWhole: boolean;
  value?: string | number | boolean;
  items?: Literal[];
  /** A member has one value for each branch of a condition. */
  members?: Map<string, Literal[]>;
}

export interface LiteralResult {
  /** Where the handler returns it. */
  location: Range;
  /** Where it is written, which may be in a helper. */
  written: Range;
  value: Literal;
}

export interface Late {
  /** `file:line` of the `connect()` call. */
  connectedAt: string;
  /** Whether the registration runs under no condition, and nothing catches the SDK's error. */
  isSure: boolean;
}

export interface MissingCall {
  /** Such as `z.iso.datetime` or `.meta`. */
  name: string;
  /** That of the zod which lacks it. */
  major: 3 | 4;
  location: Range;
}

/** A `.partial()` call, and the fields with a default that pass through it. */
export interface PartialUse {
  location: Range;
  fields: string[];
}

export interface HandlerUse {
  location: Range;
  /** Whether it takes its first parameter for the call's arguments. */
  expectsArguments: boolean;
  results: LiteralResult[];
  /** The strings that are written in a prompt's handler. */
  texts: { text: string; location: Range }[];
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
  /** Set where no finding about it is wanted, so that only its servers were looked for. */
  isOutOfFocus?: true;
  method?: SiteCall['method'];
  /** `file:line` of each server that it may be on. Absent where the project has one server, or it is not known. */
  servers?: string[];
  /** Whether its server is built with `maxToolInputElements`. */
  hasInputLimit?: boolean;
  /** Whether the project has a list handler of its own, which may correct the entry before clients get it. */
  isListEdited?: boolean;
  handler?: HandlerUse;
  /** Those of a tool's own handler, or of its branch in a low-level server's. */
  results?: LiteralResult[];
  shapes?: ShapeUse[];
  partials?: PartialUse[];
  missingCall?: MissingCall;
  late?: Late;
  /** A URI that a resource template is meant to match, and that the SDK does not match with it. */
  unmatchedUri?: string;
  /** Whether other packages add tools to its server. */
  isPartOfServer?: boolean;
  /** It reads the sources, so it is asked only where the answer matters. */
  isStdioOnly?: () => boolean;
  /** `file:line` of a `tools/call` handler that the project sets itself. It reads the sources too. */
  ownCallHandler?: () => string | undefined;
  hasScopeChallenge?: () => boolean;
  /** `file:line` of an earlier registration of its name on the same server. */
  duplicateOf?: string;
  /** Set for an item of a list that was only read or asked for. */
  hasNoCode?: boolean;
  /** Whether an earlier item of such a list has its name. */
  isListedTwice?: boolean;
  /** What the SDK's own schema refuses in the tool's entry, or in the elicitation form. */
  refusals?: Refusal[];
}
