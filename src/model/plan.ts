// What `planEdits` decided: the edits of each file, for a host to apply in memory or on disk.
import type { FileWiring } from './wiring.js';

export interface FilePlan {
  file: string;
  /** Of the text that the offsets refer to. */
  hash: string;
  /** Where an import can go, on the line of the file's first statement. */
  startOfCode: number;
  wiring?: FileWiring;
}

export interface Plan {
  files: FilePlan[];
}
