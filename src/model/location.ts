export interface Location {
  /** Relative to the project, with forward slashes. */
  file: string;
  line: number;
  column: number;
}

/** Offsets into a file's text. */
export interface Span {
  start: number;
  end: number;
}
