// Starts the children that evaluate slices. Loading the SDK and zod is most of what they cost, so that starts early.
import { packageName, replacedBy } from '../../adapters/index.js';
import type { Project } from '../../project/project.js';
import { Child, childScript } from './child-process.js';
import type { SliceStart } from './job.js';

let spare: { root: string; child: Child } | undefined;

/** The project's first evaluation in this process takes this child. */
export function startSpareChild(project: Project): void {
  spare?.child.close();
  const libraries = librariesOf(project);
  spare = libraries.length > 0 ? { root: project.root, child: startChild(libraries, false) } : undefined;
}

/** One that has evaluated nothing. */
export function freshChild(project: Project, isSecondRun: boolean): Child {
  // Two copies of zod in one process share a registry, so another project's child will not do.
  if (isSecondRun || spare?.root !== project.root || !spare.child.isAlive)
    return startChild(librariesOf(project), isSecondRun);
  const { child } = spare;
  spare = undefined;
  return child;
}

function startChild(libraries: string[], isSecondRun: boolean): Child {
  const start: SliceStart = { isSecondRun, libraries };
  return new Child({ args: [childScript('run-slices')] }, start);
}

function librariesOf(project: Project): string[] {
  const importers = new Map<string, string>();
  for (const file of project.sources)
    for (const specifier of project.specifiers(file))
      if (packageName(specifier) === 'zod' || replacedBy(specifier)) importers.set(specifier, file);
  return [...importers].flatMap(([specifier, file]) => project.packageFile(specifier, file) ?? []);
}
