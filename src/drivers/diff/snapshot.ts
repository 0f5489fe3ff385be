// One side of a comparison: what was learnt from a saved list, or from running the pipeline.
import type { Change, Contract, Subject } from '../../contract/changes.js';
import type { Note, Place } from '../../contract/report.js';

/** The tools and prompts of one package, or of one saved list. */
export interface Offer extends Contract {
  /** Relative to the folder that is compared. */
  folder: string;
  packageName?: string;
  /** Where there may be tools or prompts whose very names are unknown. A place is given for a registration. */
  blindSpots: { subject: Subject; place?: Place }[];
  /** For each tool, the members of its entry that could not be evaluated. */
  unknownKeys: Map<string, string[]>;
  /** Whether a blind spot may hold this name. */
  mayHide(name: string): boolean;
  /** `name` is the one that this side has for the change's tool or prompt. */
  locate(change: Change, name: string): Place | undefined;
}

export interface Snapshot {
  offers: Offer[];
  notes: Note[];
}
