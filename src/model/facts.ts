// What `discover` found, as plain data for the phases after it.
import type { Framework, RegistrationKind, SchemaRole, SdkLine } from './catalog.js';
import type { Location, Span } from './location.js';
import type { Gap, Unwired } from './reasons.js';
import type { SliceSource } from './slices.js';
import type { Needs, Wiring } from './wiring.js';

/** `file:line:column` of the call, so it is the same in every phase and on every machine. An option adds `#<key>`. */
export type SiteId = string;

/** The id of a stand-in: a module of a library that the generated folder can replace. An SDK's is its line. */
export type Replaced = string;

/** How a site is written: a call of a method or a function, a decorator, an option of a server, or a file's exports. */
export type SiteSyntax = 'method' | 'function' | 'decorator' | 'option' | 'exports';

export interface SchemaArgument {
  role: SchemaRole;
  argument: Span;
  /** The property of the argument that holds the schema. Absent if the argument is the schema. */
  key?: string;
}

/** A place that hands something to the SDK, a framework or a converter, as far as its text shows. */
export interface SiteCall {
  id: SiteId;
  kind: RegistrationKind;
  /** The id of the adapter's form that it has. */
  form: string;
  syntax: SiteSyntax;
  method: string;
  location: Location;
  /** The absolute path of the file that the spans refer to. */
  file: string;
  /** An expression, or for `exports` the whole file. */
  call: Span;
  /** Set where the server is the call's first argument, as in `method.call(server, …)`, and the name its second. */
  isServerFirst?: boolean;
  /** The server. Absent for a converter. */
  receiver?: Span;
  /** A positional `tool()` call may give several candidates. */
  schemas: SchemaArgument[];
}

export interface SiteInfo extends SiteCall {
  /** The first and last line of the call, to match it with a stack frame. */
  lines: Span;
  sdk?: SdkLine;
  framework?: Framework;
  isLowLevel?: true;
  /** The libraries of which its file holds a copy. */
  bundled?: string[];
  /** The module of the SDK or the framework that lists the tool. */
  sdkFile?: string;
  /** Whether a converter call is the `inputSchema` of a tool that the project lists itself. */
  isListed?: boolean;
  /** Whether the project catches what a converter call throws. */
  isGuarded?: boolean;
  unwired?: Unwired;
}

/** The generated module `server` stands for one SDK line, and the other has its line in its name. */
export interface ModuleNames {
  lineOfServer: SdkLine;
  /** The line to assume where the code does not show which is meant. */
  mainLine: SdkLine;
}

/** What the text alone shows. It needs no installed library, so the codemod's edits can start from it. */
export interface Outline {
  calls: SiteCall[];
  wiring: Wiring;
  names: ModuleNames;
}

export interface Facts extends Omit<Outline, 'calls'> {
  sites: SiteInfo[];
  slices: SliceSource;
  needs: Needs;
  gaps: Gap[];
  /** Whether the project answers `tools/list` itself on each of its servers of SDK v1. */
  replacesV1Lists: boolean;
  /** For a tool that only an entry finds: why the project's servers of its SDK line are not wired, if they are not. */
  unwired: Partial<Record<SdkLine, Unwired>>;
}
