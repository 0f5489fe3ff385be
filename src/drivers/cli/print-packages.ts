// How the commands name the packages of a workspace.
import path from 'node:path';
import type { Findings } from '../../model/result.js';
import { relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { printResult } from '../../report/formats/pretty.js';
import { colors, plain } from '../../report/terminal.js';

interface Outcome {
  project: Project;
  result: Findings;
}

function nameOf({ workspace, root }: Project): string {
  return plain(relativePath(workspace ?? root, root) || '.');
}

/** Prints one package's findings and summary. In a workspace they get a heading, and paths from its root. */
export function printPackage({ project, result }: Outcome, isEmptyAllowed = false): void {
  if (isEmptyAllowed && printEmptyPackages([{ project, result }])) return;
  const { workspace, root } = project;
  if (!workspace) return printResult(project, result, 'compiled');
  const rebase = (file: string): string => relativePath(workspace, path.resolve(root, file));
  const diagnostics = result.diagnostics.map(one => ({ ...one, file: rebase(one.file) }));
  console.log(colors.bold(`${nameOf(project)}:`));
  printResult(project.draft({ root: workspace }), { ...result, diagnostics }, 'compiled');
}

/** Names the packages that a workspace's total says nothing about, and returns whether there are any. */
export function printEmptyPackages(packages: Outcome[]): boolean {
  const empty = packages.filter(({ result }) => result.whyEmpty);
  for (const { project, result } of empty)
    console.error(`${colors.yellow('warning')} In ${nameOf(project)}: ${plain(result.whyEmpty!)}`);
  return empty.length > 0;
}
