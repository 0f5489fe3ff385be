// What `evaluate` found: every registration, with its JSON or the reason why it has none.
import type { SiteId } from './facts.js';
import type { Inspection, SchemaFacts } from './inspection.js';
import type { JsonObject } from './json.js';
import type { Location } from './location.js';
import type { EntryAdvice, Reason, Uncompiled, Unreached } from './reasons.js';

export type SdkLine = 'v1' | 'v2';

/** A tool's entry in `tools/list`. */
export interface ListedTool extends JsonObject {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
}

export type SchemaRole = 'input' | 'output';

export interface SchemaRecord {
  role: SchemaRole;
  converter: string;
  /** JSON text; `null` where the SDK lists nothing. Absent if conversion failed. */
  json?: string;
  fingerprint?: string;
  failure?: { message: string; path: string[] };
  /** Set where the JSON differs from one run to the next, so it must not be stored. */
  varies?: boolean;
  /** Set for a Valibot schema that has no default function. */
  hasConstantDefaults?: boolean;
  uncompiled?: Uncompiled;
  facts?: SchemaFacts;
}

export type RegistrationKind = 'tool' | 'prompt' | 'elicitation' | 'conversion';

export interface Registration {
  kind: RegistrationKind;
  name?: string;
  location: Location;
  /** The discovered call that this came from. */
  site?: SiteId;
  /** Absent on a low-level server, which lists its tools itself. */
  sdk?: SdkLine;
  schemas: SchemaRecord[];
  /** The entry in `tools/list`, before batch caps. */
  listing?: ListedTool;
  inspection?: Inspection;
  /** Set where the schemas could not be evaluated, and so were not checked either. */
  unreached?: Unreached;
  /** Set where the JSON is ready but the server will not use it. */
  unwired?: Reason;
}

export interface Catalog {
  registrations: Registration[];
  /** Set where an entry might find more. */
  entryAdvice?: EntryAdvice;
  /** The packages that the slices loaded, each with one of its files. Absent if anything else may have been read. */
  packages?: Record<string, string>;
}

export function whyNotCompiled({ unreached, unwired, schemas }: Registration): Reason | undefined {
  return unreached ?? schemas.find(schema => schema.uncompiled)?.uncompiled ?? unwired;
}

export function describeRegistration({ kind, name }: Pick<Registration, 'kind' | 'name'>): string {
  const noun = kind === 'conversion' ? 'converter call' : kind;
  return name === undefined ? `This ${noun}` : `${noun[0]!.toUpperCase()}${noun.slice(1)} ${JSON.stringify(name)}`;
}
