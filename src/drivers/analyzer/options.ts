export interface AnalyzerOptions {
  /** The folder of the project, or the root of a workspace. The default is the working folder. */
  root?: string;
  /** Whether the config's `entries` are run, which they then are after every edit. The default is true. */
  runEntries?: boolean;
  /** Whether a safe fix is given only once it has passed the proof of `check --fix`. The default is false. */
  provesFixes?: boolean;
}
