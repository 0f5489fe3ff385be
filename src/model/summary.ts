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
  errors: number;
  warnings: number;
}
