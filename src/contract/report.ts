// The result of `diff`, ready for any format.
import type { Location } from '../model/location.js';
import type { Gap } from '../model/reasons.js';
import type { Bump, Change, Level, Side } from './changes.js';

export interface Place extends Location {
  /** What the head no longer has is placed in the base. */
  side: Side;
  /** The file's text, for a code frame. */
  source?: string;
}

export type PlacedChange = Change & {
  place?: Place;
  /** The workspace package that lists it, where several are compared. */
  package?: string;
  /** Set by `--accept`. It is still reported, but fails nothing. */
  isAccepted?: boolean;
};

/** What the reader should know about the comparison itself. */
export type Note =
  | { code: 'other-version'; name: string; base: string; used?: string }
  | { code: 'files-missing'; files: string[] }
  | { code: 'more-pages'; file: string }
  | { code: 'incomplete'; side: Side; gap: Gap }
  | { code: 'not-compared'; keys: string[]; tools: number }
  | { code: 'accepts-nothing'; name: string };

export interface DiffSummary extends Record<Level | 'accepted', number> {
  /** What the tools that are known cost a model. */
  tokens: Record<Side, number>;
  bump: Bump;
}

export interface DiffReport {
  /** The folder that the places' files are relative to. */
  root: string;
  /** The ref or the file, as the user named it. */
  base: string;
  /** The most severe first. */
  changes: PlacedChange[];
  notes: Note[];
  summary: DiffSummary;
}
