import type { Project } from '../../../project/project.js';
import { inPackage } from '../../../project/workspace.js';
import { clearStaged, removeIfEmpty, writeFiles } from '../../../project/write-files.js';
import { printList } from '../../../report/terminal.js';
import { planRemove, type RemovePlan } from '../../codemod/remove.js';
import { EXIT, reportingInterrupts } from '../exit.js';
import { baseOf, openProjects } from '../open-project.js';
import { listChanges, printDiff } from '../print-changes.js';

export async function remove(dir: string, { dryRun }: { dryRun?: boolean }): Promise<number> {
  const projects = openProjects(dir, {});
  const base = baseOf(projects);
  const plans = await reportingInterrupts(() => planAll(projects));
  const changes = plans.flatMap(plan => plan.changes);
  if (dryRun) printDiff(base, projects, changes);
  else {
    clearStaged(projects.map(({ outDir }) => outDir));
    writeFiles(base.root, changes);
    for (const { outDir } of projects) removeIfEmpty(outDir);
  }
  if (changes.length === 0) console.log('Nothing to remove.');
  printList(dryRun ? 'Would change (nothing was written):' : 'Changed:', listChanges(base, changes));
  printList('Left to do:', [...new Set(plans.flatMap(({ nextSteps }) => nextSteps))]);
  return EXIT.done;
}

async function planAll(projects: Project[]): Promise<RemovePlan[]> {
  const plans: RemovePlan[] = [];
  for (const project of projects) {
    const readElsewhere = projects
      .filter(other => other !== project)
      .flatMap(other => other.editable.flatMap(file => other.imports(file)));
    plans.push(await inPackage(project, () => planRemove(project, readElsewhere)));
  }
  return plans;
}
