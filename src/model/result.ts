import type { Diagnostic } from './diagnostics.js';
import type { Summary } from './summary.js';

export interface RunOptions {
  /** Makes it an error to leave anything to run time. */
  strict?: boolean;
  /** Leaves out findings that only say that a server does not use the generated folder yet. */
  assumeWired?: boolean;
  /** Also plans the edits that cache schemas where they are written, and leave some unbuilt. */
  defers?: boolean;
  /** Which module constants may stay unbuilt too. That takes a bundler, which drops a constant that nothing else names. */
  lazyConstants?: 'own-file' | 'any-file';
  /** The command to suggest with `--entry`. */
  command?: string;
  onProgress?: (step: string) => void;
}

export interface Findings {
  diagnostics: Diagnostic[];
  summary: Summary;
  /** Set when not one tool could be checked, so that having no diagnostics proves nothing. */
  whyEmpty?: string;
}

export interface CompileResult extends Findings {
  /** The absolute path of the generated folder. */
  outDir: string;
  /** The text of each generated file, by its name in `outDir`. */
  files: Record<string, string>;
}

export function hasFailed({ summary, whyEmpty }: Findings): boolean {
  return summary.errors > 0 || whyEmpty !== undefined;
}

export function publicPart({ diagnostics, summary, outDir, files, whyEmpty }: CompileResult): CompileResult {
  return { diagnostics, summary, outDir, files, whyEmpty };
}
