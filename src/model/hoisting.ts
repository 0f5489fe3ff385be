// Which schemas `init` moves out of functions, and which it refuses to.
import type { Location, Span } from './location.js';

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
