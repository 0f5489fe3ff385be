import path from 'node:path';
import { writeFiles } from '../../../project/write-files.js';
import { plural, printList, withProgress } from '../../../report/terminal.js';
import { type InitPlan, planInit } from '../../codemod/init.js';
import { gains, shown, stepsForSkippingScripts } from '../../codemod/next-steps.js';
import { servesHttp } from '../../codemod/source-edits.js';
import { EXIT, exitCodeOf, reportingInterrupts } from '../exit.js';
import { baseOf, type EntryFlags, openProjects } from '../open-project.js';
import { listChanges, printDiff } from '../print-changes.js';
import { printPackage } from '../print-packages.js';

export interface InitFlags extends EntryFlags {
  dryRun?: boolean;
  hoist?: boolean;
}

export async function init(dir: string, flags: InitFlags): Promise<number> {
  const projects = openProjects(dir, flags);
  const base = baseOf(projects);
  const plans = await reportingInterrupts(() =>
    withProgress(onProgress => planInit(projects, { hoist: flags.hoist, onProgress })),
  );
  const changes = plans.flatMap(plan => plan.changes);
  if (flags.dryRun) printDiff(base, projects, changes);
  else writeFiles(base.root, changes);

  const exitCode = exitCodeOfAll(plans);
  for (const plan of plans) {
    printPackage(plan, exitCode === EXIT.done);
    if (plan.hoisted > 0) console.log(`Hoisted ${plural(plan.hoisted, 'constant')} to module level.`);
  }
  const wired = plans.find(({ isWired }) => isWired);
  const whyUnwritten = exitCode === EXIT.done ? ', since no server could be connected to the generated folder' : '';
  if (changes.length === 0) console.log(wired ? 'Nothing to change.' : `Nothing was written${whyUnwritten}.`);
  printList(flags.dryRun ? 'Would change (nothing was written):' : 'Changed:', listChanges(base, changes));
  printList('Not hoisted, so built with each server:', plans.flatMap(stayingLines));
  if (wired && changes.length > 0) printList('What you gain:', gains(wired.project, projects.some(servesHttp)));
  printList('Left to do:', [
    ...new Set(plans.flatMap(({ nextSteps }) => nextSteps)),
    ...stepsForSkippingScripts(plans),
  ]);
  return exitCode;
}

/** A package in which no tool was found fails the run only if all others are like it. */
function exitCodeOfAll(plans: InitPlan[]): number {
  const judged = plans.filter(({ result }) => !result.whyEmpty || result.summary.errors > 0);
  return Math.max(...(judged.length > 0 ? judged : plans).map(({ result }) => exitCodeOf(result)));
}

function stayingLines({ project, staying }: InitPlan): string[] {
  return staying.map(({ location, name, reason }) => {
    const file = shown(project, path.resolve(project.root, location.file));
    return `${file}:${location.line}${name === undefined ? '' : ` ${JSON.stringify(name)}`}: ${reason}.`;
  });
}
