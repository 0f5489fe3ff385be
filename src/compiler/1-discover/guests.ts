// A guest is a package whose servers a linked package, its host, builds. The host's runtime answers for the guest's
// schemas once the guest has loaded its own `schemas` module, so one import for its effect is all the wiring it needs.
import path from 'node:path';
import type { Unwired } from '../../model/reasons.js';
import { MODULES } from '../../project/generated/names.js';
import { pathMatcher } from '../../project/list-sources.js';
import { manifestIn } from '../../project/manifests.js';
import type { Project } from '../../project/project.js';

/** Whether an import loads the project's own table. */
export function isTableSpecifier(project: Project, specifier: string, importer: string): boolean {
  const target = project.resolve(specifier, importer);
  return target.kind === 'generated' && target.name === MODULES.schemas && !target.isForeign;
}

function importsTable(project: Project, file: string): boolean {
  return project.specifiers(file).some(specifier => isTableSpecifier(project, specifier, file));
}

/**
 * The files that must gain the import, so that whichever of the guest's files a process starts from, the table is
 * loaded if a server is. They are those that lead to a server and to no other file with the import.
 */
export function tableImporters(project: Project): string[] {
  const serverFiles = project.hosts!.flatMap(host => host.serverFiles);
  const own = new Set(project.editable);
  const leadsOut = (file: string): boolean => {
    const loaded = project.loadedBy(project.imports(file, { withTypes: false }).filter(other => !own.has(other)));
    return serverFiles.some(server => loaded.has(server));
  };
  const covered = project.editable.filter(file => importsTable(project, file));
  const doors = project.editable.filter(leadsOut).map(file => ({ file, loaded: project.loadedBy([file]) }));
  // A file loads all that its imports do, so this order puts it after them.
  return doors
    .sort((a, b) => a.loaded.size - b.loaded.size)
    .filter(({ file, loaded }) => !covered.some(other => loaded.has(other)) && covered.push(file) > 0)
    .map(({ file }) => file);
}

const verdicts = new WeakMap<Project, Unwired | undefined>();

/** Why a guest's host, though wired, will not see the guest's table. */
export function whyTableUnused(project: Project): Unwired | undefined {
  if (!verdicts.has(project)) verdicts.set(project, judge(project));
  return verdicts.get(project);
}

function judge(project: Project): Unwired | undefined {
  if (!project.hosts) return undefined;
  if (project.hosts.some(({ takesGuests }) => !takesGuests)) return { code: 'server-of-dependency' };
  const importer = project.editable.find(file => importsTable(project, file));
  if (!importer) return { code: 'table-unimported' };
  const { sideEffects } = manifestIn(project.root);
  const table = project.relative(path.join(project.outDir, MODULES.schemas + path.extname(importer).replace(/x$/, '')));
  // As in bundlers, a pattern with no slash is for a file's name.
  const globs =
    Array.isArray(sideEffects) && sideEffects.map(String).map(glob => (glob.includes('/') ? glob : `**/${glob}`));
  const isDropped = globs ? globs.length === 0 || !pathMatcher(globs)(table) : sideEffects === false;
  return isDropped ? { code: 'table-dropped' } : undefined;
}
