/** Bounds on a build, set well above real use. docs/limits.md lists them. */
export const LIMITS = {
  sourceFileMegabytes: 16,
  schemaDepth: 200,
  jsonMegabytes: 4,
  evaluationSeconds: 20,
  evaluationMegabytes: 1024,
  /** Tools that one registration call may stand for, through loops and wrappers. */
  toolsPerCall: 20_000,
  /** Conditions that the build cannot decide, for one tool. Each doubles its variants. */
  openConditions: 6,
  /** Functions with several callers, on the way from one registration outwards. Each multiplies the work. */
  nestedWrappers: 4,
} as const;

export const MEGABYTE = 2 ** 20;
