import { hasFailed } from '../../../model/result.js';
import { writeFiles } from '../../../project/write-files.js';
import { printResult } from '../../../report/formats/pretty.js';
import { plural, printList, withProgress } from '../../../report/terminal.js';
import { planInit } from '../../codemod/init.js';
import { exitCodeOf, reportingInterrupts } from '../exit.js';
import { type EntryFlags, openProject } from '../open-project.js';
import { listChanges, printDiff } from '../print-changes.js';

export interface InitFlags extends EntryFlags {
  dryRun?: boolean;
  hoist?: boolean;
}

export async function init(dir: string, flags: InitFlags): Promise<number> {
  const { project, newEntries } = openProject(dir, flags);
  const plan = await reportingInterrupts(() =>
    withProgress(onProgress => planInit(project, { hoist: flags.hoist, newEntries, onProgress })),
  );
  const { result, changes, hoisted, staying } = plan;
  if (flags.dryRun) printDiff(project, changes);
  else writeFiles(project.root, changes);

  printResult(plan.source, result, 'compiled');
  if (hoisted > 0) console.log(`Hoisted ${plural(hoisted, 'constant')} to module level.`);
  if (changes.length === 0) console.log(hasFailed(result) ? 'Nothing was written.' : 'Nothing to change.');
  printList(flags.dryRun ? 'Would change (nothing was written):' : 'Changed:', listChanges(project, changes));
  printList(
    'Not hoisted, so built with each server:',
    staying.map(
      ({ location, name, reason }) =>
        `${location.file}:${location.line}${name === undefined ? '' : ` ${JSON.stringify(name)}`}: ${reason}.`,
    ),
  );
  printList('Left to do:', plan.nextSteps);
  return exitCodeOf(result);
}
