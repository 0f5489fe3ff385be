import type { RuleName } from './compiler/4-check/rules/index.js';
import type { Diagnostic as AnyDiagnostic } from './model/diagnostics.js';
import { type CompileResult as AnyResult, publicPart, type RunOptions } from './model/result.js';
import { Project, type ProjectOptions } from './project/project.js';

export type { ConfigInput as Config } from './project/config.js';
export type { Severity } from './model/diagnostics.js';
export type { Summary, Tally } from './model/summary.js';
export { UserError } from './model/errors.js';
export type { RuleName };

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
