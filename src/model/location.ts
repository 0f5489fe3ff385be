export interface Location {
  /** Relative to the project, with forward slashes. */
  file: string;
  line: number;
  column: number;
}

/** A location with an end. Columns start at 1, and the end is the first place after it. */
export interface Range extends Location {
  endLine: number;
  endColumn: number;
}

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}
