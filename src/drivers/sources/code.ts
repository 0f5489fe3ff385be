// The contracts of a folder, from its code and its entries.
import { contractOf } from '../../compiler/contract.js';
import { analyzeProjects } from '../../compiler/workspace.js';
import { ownCatalog, whyAllEmpty } from '../../compiler/workspace-total.js';
import type { RunOptions } from '../../model/result.js';
import { baseOf, openProjects } from '../cli/open-project.js';
import type { SourceFlags } from '../cli/usage/entries.js';
import type { Reading } from './reading.js';

export async function readCode(dir: string, flags: SourceFlags, options: RunOptions): Promise<Reading> {
  const projects = openProjects(dir, flags);
  const packages = await analyzeProjects(projects, { assumeWired: true, ...options });
  const parts = packages.map(code => ({
    contract: contractOf(ownCatalog(code, packages), code.project.config),
    root: code.project.root,
    code,
  }));
  const isEmpty = packages.every(({ result }) => result.whyEmpty);
  return { root: baseOf(projects).root, parts, whyEmpty: isEmpty ? whyAllEmpty(packages) : undefined };
}
