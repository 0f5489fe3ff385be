import type { Unknown } from './contract.js';
import type { Gap } from './reasons.js';

export interface Tally {
  total: number;
  /** Evaluated at build time, so the rules have seen them. */
  checked: number;
  /** Served with no conversion at run time. */
  compiled: number;
}

export interface Summary {
  tools: Tally;
  /** Prompts, elicitations and direct converter calls. */
  others: Tally;
  /** Set where every tool's JSON is written by hand, so that there is nothing to compile. */
  isHandWritten?: true;
  /** False where the server may have another number of tools than `tools.total`. `gaps` says why. */
  isTotalKnown?: boolean;
  gaps?: Gap[];
  /** What the rules have seen only in part or not at all, beside the tools that `tools.checked` leaves out. */
  unknown?: Unknown[];
  /** Set where the portable rewrite `compact` is on. */
  tokensSaved?: number;
  /** How many findings the baseline covers, where it covers any. They are in no other count. */
  baselined?: number;
  errors: number;
  warnings: number;
}
