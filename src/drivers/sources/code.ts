// The contracts of a folder, from its code and its entries.
import { firstEntry } from '../../compiler/2-evaluate/entry-hint.js';
import { isChecked } from '../../compiler/4-check/summary.js';
import { contractOf } from '../../compiler/contract.js';
import { type AnalyzedPackage, analyzeProjects } from '../../compiler/workspace.js';
import { ownCatalog, whyAllEmpty } from '../../compiler/workspace-total.js';
import { type Contract, isComplete, itemsOf } from '../../model/contract.js';
import { UserError } from '../../model/errors.js';
import { hidesTools } from '../../model/reasons.js';
import type { RunOptions } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { explainEntryAdvice } from '../../report/reasons.js';
import { plain } from '../../report/terminal.js';
import { baseOf } from '../cli/open-project.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import { openUnapplied, withoutSources } from './projects.js';
import type { Part, Reading } from './reading.js';
import { describeRun, resolveRun } from './run.js';

export async function readCode(dir: string, given: SourceFlags, options: RunOptions): Promise<Reading> {
  const flags = await resolveRun(dir, given, options.onProgress);
  const projects = openUnapplied(dir, flags);
  const remarks = describeRun(flags);
  const analyze = (read: Project[]): Promise<AnalyzedPackage[]> =>
    analyzeProjects(read, { assumeWired: true, ...options });
  const packages = await analyze(projects).catch((error: unknown) => {
    // `--run` has seen a list, which stands whatever is wrong with the sources.
    if (!flags.found || projects.length > 1 || !(error instanceof UserError)) throw error;
    remarks.push(plain(`Only what the server lists is used, since its code could not be read: ${error.message}`));
    return analyze(projects.map(withoutSources));
  });
  const parts = packages.map(code => ({
    contract: contractOf(ownCatalog(code, packages), code.project.config),
    root: code.project.root,
    code,
  }));
  const isEmpty = isNothingKnown(parts.map(({ contract }) => contract));
  return {
    root: baseOf(projects).root,
    parts,
    whyEmpty: isEmpty ? whyAllEmpty(packages) : undefined,
    advice: isEmpty ? undefined : adviceFor(parts, options.command),
    remarks,
  };
}

/** Prompts and resources make a server only where there is no sign of a tool. */
function isNothingKnown(contracts: Contract[]): boolean {
  const tools = contracts.flatMap(contract => contract.tools);
  if (tools.length > 0) return !tools.some(isChecked);
  return contracts.some(({ gaps }) => gaps.some(hidesTools)) || !contracts.flatMap(itemsOf).some(isChecked);
}

/** Given only where no entry has been run, and one is in sight. */
function adviceFor(parts: Required<Pick<Part, 'contract' | 'code'>>[], command = 'list'): string | undefined {
  const advice = parts
    .filter(({ contract, code }) => !isComplete(contract) && code.project.config.entries.length === 0)
    .filter(({ code }) => code.result.summary.errors === 0)
    .map(({ code }) => firstEntry(code.project, command))
    .find(found => found.code === 'name-an-entry' && found.entry);
  return advice && explainEntryAdvice(advice);
}
