// The plain data that passes between the phases.
import type { JsonObject } from '../runtime/json.js';
import type { ListedTool, SdkLine } from '../runtime/sdk/sdk.js';

export type { JsonObject, ListedTool, SdkLine };

export interface Location {
  /** Relative to the project, with forward slashes. */
  file: string;
  line: number;
  column: number;
}

/** Why something is left to run time, and what the user can do about it. */
export interface Reason {
  cause: string;
  remedy: string;
}

export const RUN_INIT = 'Run "mcp-aot init", or build with the esbuild plugin.';
export const CALL_PRECOMPILE = 'Call precompile(server) from the generated folder where the server is handed to you.';

/** The remedy that the summary turns into a command. */
export const ADD_ENTRY = 'Name an entry, so that the server is run once to find it.';

/** How the cause starts where evaluating a registration threw. */
export const THREW = 'evaluating it apart from the server threw';

export type SchemaRole = 'input' | 'output';

/** What rules need to know about a live schema, since its JSON does not show it. */
export interface SchemaFacts {
  library: 'zod3' | 'zod4' | 'other';
  /** `4.6.7`, or `3` for zod 3. */
  zodVersion?: string;
  hasFields: boolean;
  droppedRegexFlags: { path: string[]; flags: string }[];
  /** Top-level arrays that validation lets grow without bound. */
  unboundedArrays: string[];
  /** The version of a zod copy whose metadata the converter cannot see. */
  lostMetadata?: { path: string[]; version: string };
}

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
  left?: Reason;
  facts?: SchemaFacts;
}

export type RegistrationKind = 'tool' | 'prompt' | 'elicitation' | 'conversion';

export interface Registration {
  kind: RegistrationKind;
  name?: string;
  location: Location;
  /** The discovered call that this came from. */
  site?: number;
  /** Absent on a low-level server, which lists its tools itself. */
  line?: SdkLine;
  schemas: SchemaRecord[];
  /** The entry in `tools/list`, before batch caps. */
  listing?: ListedTool;
  /** Set where the schemas could not be evaluated, and so were not checked either. */
  unreached?: Reason;
  /** Set where the JSON is ready but the server will not use it. */
  unwired?: Reason;
}

export interface Catalog {
  registrations: Registration[];
}

export function whyNotCompiled({ unreached, unwired, schemas }: Registration): Reason | undefined {
  return unreached ?? schemas.find(schema => schema.left)?.left ?? unwired;
}

export function describeRegistration({ kind, name }: Pick<Registration, 'kind' | 'name'>): string {
  const noun = kind === 'conversion' ? 'converter call' : kind;
  return name === undefined ? `This ${noun}` : `${noun[0]!.toUpperCase()}${noun.slice(1)} ${JSON.stringify(name)}`;
}
