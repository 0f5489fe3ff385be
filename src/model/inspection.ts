// What the child process learns about live schemas for the rules.

/** What rules need to know about a live schema, since its JSON does not show it. */
export interface SchemaFacts {
  library: 'zod3' | 'zod4' | 'other';
  /** `4.6.7`, or `3` for zod 3. */
  zodVersion?: string;
  hasFields: boolean;
  droppedRegexFlags: { path: string[]; flags: string }[];
  /** Top-level arrays that validation lets grow without bound. */
  unboundedArrays: string[];
  /** The version of a zod copy whose metadata the converter cannot see. */
  lostMetadata?: { path: string[]; version: string };
}

/** What rules need to know about a registration as a whole. */
export type Inspection = Record<string, unknown>;
