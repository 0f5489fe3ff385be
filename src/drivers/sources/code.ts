// The contracts of a folder, from its code and its entries.
import { firstEntry } from '../../compiler/2-evaluate/entry-hint.js';
import { isChecked } from '../../compiler/4-check/summary.js';
import { contractOf } from '../../compiler/contract.js';
import { analyzeProjects } from '../../compiler/workspace.js';
import { ownCatalog, whyAllEmpty } from '../../compiler/workspace-total.js';
import { type Contract, isComplete, itemsOf } from '../../model/contract.js';
import { hidesTools } from '../../model/reasons.js';
import type { RunOptions } from '../../model/result.js';
import { explainEntryAdvice } from '../../report/reasons.js';
import { baseOf } from '../cli/open-project.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import { openUnapplied } from './projects.js';
import type { Part, Reading } from './reading.js';
import { describeRun, resolveRun } from './run.js';

export async function readCode(dir: string, given: SourceFlags, options: RunOptions): Promise<Reading> {
  const flags = await resolveRun(dir, given, options.onProgress);
  const projects = openUnapplied(dir, flags);
  const packages = await analyzeProjects(projects, { assumeWired: true, ...options });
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
    remarks: describeRun(flags),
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
