// How a project's files connect to the generated folder.
import type { ModuleNames, Replaced } from './facts.js';
import type { Span } from './location.js';

export type HelperName = 'precompile' | 'precompiled';

/** One thing that connects a file to the generated folder. `isWired` says whether it does so already. */
export type Connection = { isWired: boolean } & (
  | { kind: 'import'; replaced: Replaced; specifier: Span }
  /** `call` is the span of the helper's call around `target`, once there is one. */
  | { kind: 'wrap'; helper: HelperName; target: Span; call?: Span }
  /** `precompile(server);` as the first statement of the block that opens at `blockStart`. */
  | { kind: 'statement'; server: string; blockStart: number; statement?: Span }
  /** A guest's import of its `schemas` module, for the effect alone. */
  | { kind: 'table'; statement?: Span }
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
  replaced: Replaced[];
  usesElicitation: boolean;
  /** Whether anything imports, or will import, the `precompile` module. */
  usesHelpers: boolean;
  /** The files that build a server or hand one to `precompile`, whether or not they may be edited. */
  serverFiles: string[];
  /** Set for a package whose servers another package builds. It only hands its table to that package's runtime. */
  isGuest?: boolean;
  /** Set, in place of `isGuest`, for such a package that also needs a runtime for its own converter calls. */
  lendsTable?: boolean;
  /** Set for a package that builds the servers of others, whose schemas may be of either zod. */
  hasGuests?: boolean;
}

/** Which of the modules that a project can import are needed. Unused ones would trip a dead-code check. */
export interface Needs extends Omit<Wiring, 'files' | 'serverFiles'> {
  names: ModuleNames;
}
