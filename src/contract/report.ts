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
  /** Set by `--accept` or the baseline. It is still reported, but fails nothing. */
  isAccepted?: boolean;
  /** Tells this change from any other at the same place, for the baseline. Absent for a safe one. */
  id?: string;
  /** The rule of `check` whose finding in the base this change cures. */
  cures?: string;
};

/** What the reader should know about the comparison itself. */
export type Note =
  | { code: 'installed'; packages: string[] }
  | { code: 'not-installed'; packages: string[]; cause: string }
  | { code: 'files-missing'; files: string[] }
  | { code: 'incomplete'; side: Side | 'both'; gap: Gap }
  | { code: 'not-compared'; keys: string[]; tools: number }
  | { code: 'not-run' | 'not-tried'; cause: string }
  | { code: 'same-command' }
  | { code: 'accepts-nothing'; name: string }
  | { code: 'baseline-written'; file: string; count: number };

export interface DiffSummary extends Record<Level | 'accepted', number> {
  /** What the tools that are known cost a model. */
  tokens: Record<Side, number>;
  bump: Bump;
}

export interface DiffReport {
  /** The folder that the places' files are relative to. */
  root: string;
  /** As the user named it. */
  base: string;
  /** The most severe first. */
  changes: PlacedChange[];
  notes: Note[];
  summary: DiffSummary;
  /** Set where a change that is not accepted makes the command fail. */
  fails: boolean;
}
