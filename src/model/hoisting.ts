// Which schemas `init` moves out of functions, and which it refuses to.
import type { Location, Span } from './location.js';
import type { Refusal } from './refusals.js';

/** An expression or declaration to move out of a function. */
export interface Move {
  /** The new constant's name. */
  name: string;
  /** The text that moves: an expression, or a whole `const` statement. */
  code: Span;
  /** What takes an expression's place: the name, or a copy of a raw shape. Absent for a statement. */
  replacement?: string;
  /** The offsets of the schemas that need it. */
  neededBy: number[];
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

export interface RefusedSchema {
  location: Location;
  name?: string;
  refusal: Refusal;
  /** Set where only some of its fields are in the way. */
  fields?: { total: number; refused: string[] };
}

/** With the refusal put into words. */
export interface StayingSchema extends RefusedSchema {
  reason: string;
}

/** For each file, the offsets of the schemas whose move the type checker rejected. */
export type TakenBack = Map<string, Map<number, Refusal>>;

/** The tools and prompts whose evaluation threw. One whose name is not known stands as undefined. */
export type Throwing = ReadonlySet<string | undefined>;

export interface Hoisting {
  files: FileHoisting[];
  staying: RefusedSchema[];
}
