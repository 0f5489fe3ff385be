// Which packages a command covers when it runs at a workspace's root.
import path from 'node:path';
import { UserError } from '../model/errors.js';
import { CONFIG_FILE, type Entry, loadConfig } from './config.js';
import { packageSettings } from './config-file.js';
import { SERVER_WORD } from './file-sets.js';
import { isSideline, pathMatcher } from './list-sources.js';
import { dependencyNames, manifestIn } from './manifests.js';
import { isFile, isInside, relativePath } from './paths.js';
import type { Project } from './project.js';
import { memberFolders, withPackageName } from './workspace.js';

type Open = (folder: string, entries: Entry[]) => Project;

const MAY_DEFINE_TOOLS = /\b(zod|valibot|arktype|inputSchema)\b/;

/** Whether a folder stands for its packages. A config that names the sources or entries keeps it one project. */
export function coversPackages(root: string): boolean {
  const { include, entries } = loadConfig(root);
  return !include && entries.length === 0 && memberFolders(root).length > 0;
}

/** The packages that may have a server or tools, each after those that it imports. `entries` are relative to `root`. */
export function workspaceProjects(root: string, entries: Entry[], open: Open): Project[] {
  const isExcluded = pathMatcher(loadConfig(root).exclude);
  const members = memberFolders(root).filter(folder => !isExcluded(relativePath(root, folder)));
  const homeOf = ({ file }: Entry): string =>
    members.findLast(folder => isInside(folder, path.resolve(root, file))) ?? root;
  const found = [root, ...members].flatMap(folder => {
    const own = entries
      .filter(entry => homeOf(entry) === folder)
      .map(entry => ({ ...entry, file: relativePath(folder, path.resolve(root, entry.file)) }));
    return candidate(root, folder, own, open);
  });
  const main = found.filter(project => project.isConfigured || !isSideline(`${relativePath(root, project.root)}/`));
  if (found.length > 0 && found[0]!.root !== root) refuseSettingsAtRoot(root);
  return importedFirst(main.length > 0 ? main : found);
}

function candidate(root: string, folder: string, entries: Entry[], open: Open): Project[] {
  const isChosen = entries.length > 0 || (folder !== root && isFile(path.join(folder, CONFIG_FILE)));
  try {
    const project = open(folder, entries);
    return isChosen || mayHaveTools(project) ? [project] : [];
  } catch (error) {
    const usesMcp = dependencyNames(manifestIn(folder, root)).some(name => /mcp|modelcontextprotocol/.test(name));
    // A package that has nothing to do with MCP may be as broken as it likes.
    if (error instanceof UserError && !isChosen && !usesMcp && folder !== root) return [];
    throw withPackageName(error, root, folder);
  }
}

/** Generous, since the compiler has the last word. A package that only starts another's server is left out. */
function mayHaveTools(project: Project): boolean {
  const hasServer = (file: string): boolean => project.mentions(file, SERVER_WORD);
  if (project.editable.some(file => hasServer(file) || project.importsOwnFolder(file))) return true;
  const own = new Set(project.editable);
  if (!project.sources.some(file => !own.has(file) && hasServer(file))) return false;
  const linked = new Set(project.editable.flatMap(file => project.imports(file)).filter(file => !own.has(file)));
  return linked.size > 1 || project.editable.some(file => project.mentions(file, MAY_DEFINE_TOOLS));
}

/** Packages do not inherit settings, and a cap or a rule must never be ignored in silence. */
function refuseSettingsAtRoot(root: string): void {
  const stray = packageSettings(root).map(key => JSON.stringify(key));
  if (stray.length === 0) return;
  throw new UserError(
    `${CONFIG_FILE}: ${stray.join(', ')} would have no effect, since this workspace's root has no server of its own. Each package has its own ${CONFIG_FILE}.`,
  );
}

function importedFirst(projects: Project[]): Project[] {
  const seen = new Set<Project>();
  const visit = (project: Project): Project[] => {
    if (seen.has(project)) return [];
    seen.add(project);
    const read = new Set(project.sources);
    return [...projects.filter(other => other.editable.some(file => read.has(file))).flatMap(visit), project];
  };
  return projects.flatMap(visit);
}
