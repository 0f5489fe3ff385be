// What `planEdits` decided: the edits of each file, for a host to apply in memory or on disk.
import type { SchemaRole } from './catalog.js';
import type { SiteId } from './facts.js';
import type { Span } from './location.js';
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
  deferrables: Deferrable[];
}

/** A module constant that a deferred schema reads, and that can be built on first use. */
export interface LazyConstant {
  file: string;
  name: string;
  initializer: Span;
}

/** A closed schema at a registration call. */
export interface Deferrable {
  site: SiteId;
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
