// What `evaluate` found: every registration, with its JSON or the reason why it has none.
import type { Condition } from './contract.js';
import type { SiteId } from './facts.js';
import type { Inspection, SchemaFacts } from './inspection.js';
import type { JsonObject } from './json.js';
import type { Location } from './location.js';
import type { EntryAdvice, Gap, Reason, Uncompiled, Unreached } from './reasons.js';

export type SdkLine = 'v1' | 'v2';

/** The name of an adapter whose library lists tools without the project's own McpServer. */
export type Framework = string;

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

export type RegistrationKind =
  'tool' | 'prompt' | 'resource' | 'resourceTemplate' | 'instructions' | 'elicitation' | 'conversion';

export interface Registration {
  kind: RegistrationKind;
  name?: string;
  location: Location;
  /** The discovered call that this came from. */
  site?: SiteId;
  /** Absent on a low-level server, which lists its tools itself. */
  sdk?: SdkLine;
  framework?: Framework;
  /** Set where it comes from a list handler of the project's own. */
  isLowLevel?: true;
  /** Set where it is only one possible form: under a condition that the build cannot decide, or found by its shape. */
  isAlternative?: true;
  /**
   * Left out where every client gets it. `absent` is for what no server reaches, or what is removed or disabled at
   * start: its schemas are still compiled, but it is no part of the contract.
   */
  presence?: 'conditional' | 'absent';
  /** What a conditional one depends on. */
  conditions?: Condition[];
  /** Set where it gives an existing tool another schema. */
  isUpdate?: true;
  /** Set for a converter call that a tool's own schema makes, and that counts with that tool. */
  isPartOfTool?: true;
  /** Set where it may stand for any number of tools, since its loop or its callers could not be followed. */
  isUncounted?: true;
  /** Set where the server never asks for the JSON of these schemas, since it sends a list of its own. */
  isUnsent?: true;
  /** The members of `listing` that the server sets, but that the build could not evaluate. */
  unknownKeys?: string[];
  schemas: SchemaRecord[];
  /** The entry in `tools/list`, before batch caps. */
  listing?: ListedTool;
  /** The entry of a prompt, a resource or a template in its list, or `{ instructions }`. */
  offered?: JsonObject;
  inspection?: Inspection;
  /** Set where the schemas could not be evaluated, and so were not checked either. */
  unreached?: Unreached;
  /** Set where the JSON is ready but the server will not use it. */
  unwired?: Reason;
}

export interface Catalog {
  registrations: Registration[];
  /** Why the server may list more, or otherwise, than `registrations` say. */
  gaps?: Gap[];
  /** Set where an entry might find more. */
  entryAdvice?: EntryAdvice;
  /** The packages that the slices loaded, each with one of its files. Absent if anything else may have been read. */
  packages?: Record<string, string>;
}

export function canNameEntry({ entryAdvice }: Catalog): boolean {
  return entryAdvice?.code === 'name-an-entry' && entryAdvice.entry !== undefined;
}

export function whyNotCompiled({ unreached, unwired, schemas }: Registration): Reason | undefined {
  return unreached ?? schemas.find(schema => schema.uncompiled)?.uncompiled ?? unwired;
}

/** A v1 prompt, a resource, instructions and an `elicitInput` form are checked, but nothing converts them. */
export function hasNothingToCompile({ kind, sdk, framework, schemas, unreached }: Registration): boolean {
  if (kind === 'prompt') return sdk !== 'v2' || framework !== undefined;
  if (kind === 'elicitation') return schemas.length === 0 && !unreached;
  return kind !== 'tool' && kind !== 'conversion';
}

/** Whether a low-level server writes the tool's JSON itself, or with code for which there is no stand-in. */
export function convertsNothing({ isLowLevel, schemas }: Registration): boolean {
  return !!isLowLevel && schemas.every(({ converter }) => converter === '');
}

const NOUNS: Partial<Record<RegistrationKind, string>> = {
  conversion: 'converter call',
  resourceTemplate: 'resource template',
};

export function describeRegistration({ kind, name }: Pick<Registration, 'kind' | 'name'>): string {
  if (kind === 'instructions') return "The server's instructions";
  const noun = NOUNS[kind] ?? kind;
  return name === undefined ? `This ${noun}` : `${noun[0]!.toUpperCase()}${noun.slice(1)} ${JSON.stringify(name)}`;
}

/** Whether there are tools, and all are on an SDK that can only be checked. */
export function needsLaterSdk({ registrations }: Catalog): boolean {
  const tools = registrations.filter(({ kind, unreached }) => kind === 'tool' && !unreached);
  return tools.length > 0 && tools.every(({ unwired }) => unwired?.code === 'unsupported-sdk');
}
