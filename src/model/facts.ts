// What `discover` found, as plain data for the phases after it.
import type { Location, Reason, RegistrationKind, SchemaRole, SdkLine } from './catalog.js';
import type { Replaced } from '../adapters/index.js';
import type { DirectKind } from '../runtime/drop-ins/direct.js';

export interface Span {
  start: number;
  end: number;
}

export type ServerMethod = 'registerTool' | 'registerToolTask' | 'tool' | 'registerPrompt' | 'prompt' | 'update';

export interface SiteInfo {
  kind: RegistrationKind;
  method: ServerMethod | DirectKind;
  location: Location;
  /** The first and last line of the call, to match it with a stack frame. */
  lines: Span;
  line?: SdkLine;
  /** The SDK module that the call's file would load. */
  sdkFile?: string;
  /** Whether a converter call is the `inputSchema` of a tool that the project lists itself. */
  isListed?: boolean;
  /** Whether the project catches what a converter call throws. */
  isGuarded?: boolean;
  unwired?: Reason;
}

export type HelperName = 'precompile' | 'precompiled';

/** One thing that connects a file to the generated folder. `isWired` says whether it does so already. */
export type Connection = { isWired: boolean } & (
  | { kind: 'import'; replaced: Replaced; specifier: Span }
  /** `call` is the span of the helper's call around `target`, once there is one. */
  | { kind: 'wrap'; helper: HelperName; target: Span; call?: Span }
  /** `precompile(server);` as the first statement of the block that opens at `blockStart`. */
  | { kind: 'statement'; server: string; blockStart: number; statement?: Span }
);

export interface FileWiring {
  file: string;
  connections: Connection[];
  usesRequire: boolean;
  /** The end of the last import, or else the place for a first one. */
  importsEnd: number;
  hasImports: boolean;
  /** The import statements that bring in only helpers. */
  helperImports: Span[];
  /** The local name of each helper, and whether the file imports it yet. */
  helpers: Record<HelperName, { name: string; isImported: boolean }>;
}

export interface Wiring {
  files: FileWiring[];
  /** The libraries whose generated stand-ins are needed. */
  replaced: Set<Replaced>;
  usesElicitation: boolean;
  /** Whether anything imports, or will import, the `precompile` module. */
  usesHelpers: boolean;
}

/** An expression or declaration to move out of a function. */
export interface Move {
  /** The new constant's name. */
  name: string;
  /** The text that moves: an expression, or a whole `const` statement. */
  code: Span;
  isStatement: boolean;
  /** The comments above it, which move too. */
  comments?: Span;
  /** Multi-line strings inside it, whose indentation is data. */
  verbatim: Span[];
  /** The offset before which the constant is declared. */
  destination: number;
}

export interface FileHoisting {
  file: string;
  /** In the order of their declarations. */
  moves: Move[];
  /** Mentions of moved constants that need another name at the top of the file. */
  renames: (Span & { text: string })[];
}

export interface StayingSchema {
  location: Location;
  name?: string;
  reason: string;
}

/** The tools and prompts whose evaluation threw. One whose name is not known stands as undefined. */
export type Throwing = ReadonlySet<string | undefined>;

export interface Hoisting {
  files: FileHoisting[];
  staying: StayingSchema[];
}

/** A module constant that a deferred schema reads, and that can be built on first use. */
export interface LazyConstant {
  file: string;
  name: string;
  initializer: Span;
}

/** A closed schema at a registration call. */
export interface Deferrable {
  site: number;
  role: SchemaRole;
  file: string;
  receiver: string;
  method: string;
  expression: Span;
  /** Set for `{ inputSchema }`, which needs its key spelt out. */
  shorthand?: string;
  mentions: (Span & { constant: LazyConstant; isShorthand: boolean; imported?: { name: string; specifier: string } })[];
  /** Every file that the schema reads. */
  reads: string[];
  zod: { specifier: string; importer: string };
}
