import type { RuleName } from './compiler/4-check/rule-names.js';
import { OpenAnalyzer } from './drivers/analyzer/index.js';
import type { AnalyzerOptions } from './drivers/analyzer/options.js';
import type { Diagnostic as AnyDiagnostic } from './model/diagnostics.js';
import { type CompileResult as AnyResult, publicPart, type RunOptions } from './model/result.js';
import type { ProjectOptions } from './project/config.js';
import { Project } from './project/project.js';

export type { ConfigInput as Config } from './project/config.js';
export type { Fix, Severity } from './model/diagnostics.js';
export type { Summary, Tally } from './model/summary.js';
export { UserError } from './model/errors.js';
export type { AnalyzerOptions, RuleName };

export type Diagnostic = AnyDiagnostic<RuleName>;

export interface CompileResult extends AnyResult {
  diagnostics: Diagnostic[];
}

export interface CompileOptions extends ProjectOptions, Pick<RunOptions, 'strict' | 'onProgress'> {}

/**
 * Runs the pipeline and writes nothing. Options replace the keys of the project's config file.
 * Rejects with a `UserError` if the project cannot be read or run; findings are in the result.
 */
export async function compile({ strict, onProgress, ...options }: CompileOptions = {}): Promise<CompileResult> {
  const project = new Project(options);
  const { compilePackage } = await import('./compiler/workspace.js');
  return publicPart(await compilePackage(project, { strict, onProgress })) as CompileResult;
}

export interface Analyzer extends Pick<OpenAnalyzer, 'update' | 'syntaxErrors' | 'close'> {
  /** The findings of `mcp-aot check`, in one file or in all. Rejects with a `UserError` as `compile` does. */
  diagnostics(file?: string): Promise<Diagnostic[]>;
}

/** Keeps a project open, so that an edit costs only what it reaches. It writes nothing, and keeps no process alive. */
export function createAnalyzer(options: AnalyzerOptions = {}): Analyzer {
  return new OpenAnalyzer(options) as Analyzer;
}
