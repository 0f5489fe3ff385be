// A guest is a package whose servers a linked package, its host, builds. The host's runtime answers for the guest's
// schemas once the guest has loaded its own `schemas` module, so one import for its effect is all the wiring it needs.
import { MODULES } from '../../project/generated/names.js';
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
export function tableImporters(project: Project, serverFiles: string[]): string[] {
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
