import { Project } from '../../../project/project.js';
import { removeIfEmpty, writeFiles } from '../../../project/write-files.js';
import { printList } from '../../../report/terminal.js';
import { planRemove } from '../../codemod/remove.js';
import { EXIT, reportingInterrupts } from '../exit.js';
import { listChanges, printDiff } from '../print-changes.js';

export async function remove(dir: string, { dryRun }: { dryRun?: boolean }): Promise<number> {
  const project = new Project({ root: dir });
  const { changes, nextSteps } = await reportingInterrupts(() => planRemove(project));
  if (dryRun) printDiff(project, changes);
  else {
    writeFiles(project.root, changes);
    removeIfEmpty(project.outDir);
  }
  if (changes.length === 0) console.log('Nothing to remove.');
  printList(dryRun ? 'Would change (nothing was written):' : 'Changed:', listChanges(project, changes));
  printList('Left to do:', nextSteps);
  return EXIT.done;
}
