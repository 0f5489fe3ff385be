import type { Location, Range, Span } from './location.js';

export type Severity = 'error' | 'warning' | 'info';

/** What a rule says about itself. */
export interface RuleInfo<Name extends string = string> {
  name: Name;
  /** Unless the config sets another. */
  level: Severity | 'off';
  /** What it finds, in one sentence. */
  description: string;
  /** Why that matters, and what to do. */
  help: string;
}

/** Edits that cure a finding. They are applied together or not at all. */
export interface Fix {
  /** What it does, in a few words. */
  title: string;
  /** Whether the server then accepts the same calls and gives its handler the same values, or could not start before. */
  isSafe: boolean;
  /** `file` is relative to the project, like the finding's own. */
  edits: (Span & { file: string; text: string })[];
}

export interface Diagnostic<Name extends string = string> extends Location, Partial<Omit<Range, keyof Location>> {
  rule: Name;
  severity: Severity;
  message: string;
  tool: string | null;
  /** A JSON Pointer into the tool's entry in `tools/list`, such as `/inputSchema/properties/limit`. */
  pointer: string | null;
  /** The message without the tool and the field in front. Findings with one cause have the same. */
  cause?: string;
  /** The other tools and fields that have this finding, since they are built by the same code. */
  alsoIn?: { tool: string | null; pointer: string | null }[];
  fix?: Fix;
}
