// Which files are read, which are searched for tools, and which may be edited. Each set lies within the one before.
import path from 'node:path';
import { parse as shellWords } from 'shell-quote';
import { adaptersOf, SERVER_WORDS } from '../adapters/index.js';
import { FOLDER_NAME, isGeneratedText } from './generated/names.js';
import { isSideline, pathMatcher } from './list-sources.js';
import { leavesOf, manifestIn, scriptsIn } from './manifests.js';
import type { ModuleGraph } from './module-graph.js';
import { packageFolders } from './packages.js';
import { isDependency, isInside, isTypeScript } from './paths.js';
import type { Project } from './project.js';
import { BUILD_FOLDERS } from './resolve.js';
import { isWorkspaceRoot } from './workspace.js';

export interface FileSets {
  graph: string[];
  sources: string[];
  editable: string[];
  editableSet: Set<string>;
  /** The files that fit a computed path. */
  loadedByPath: Set<string>;
  loadersOfAnyPath: string[];
}

/** A cheap sign that a file has to do with an MCP server. It only narrows a choice; the compiler decides. */
export const SERVER_WORD = new RegExp(SERVER_WORDS.join('|'));

/** A compiler or a bundler ends its output so. */
const SOURCE_MAP_COMMENT = /^\/\/# sourceMappingURL=\S+\s*$(?![^])/m;

export function fileSets(project: Project, modules: ModuleGraph, startingFiles: string[]): FileSets {
  const { root, kind, config, git } = project;
  const starting = new Set(startingFiles.filter(file => !isGeneratedText(project.read(file))));
  const graph = [...modules.reach(project, [...starting])].sort();
  const isIncluded = config.include ? pathMatcher(config.include) : () => true;
  const isExcluded = pathMatcher(config.exclude);
  const packageOf = packageFolders();
  const isOwn = (file: string): boolean => isInside(root, file) && isInside(packageOf(file) ?? root, root);
  // A package that is imported only for its types adds no tool to this one.
  const loaded = graph.every(isOwn) ? undefined : project.loadedBy([...starting]);

  const isSearched = (file: string): boolean => {
    const name = project.relative(file);
    if (isExcluded(name)) return false;
    if (starting.has(file)) return true;
    if (isDependency(name.replaceAll('/', path.sep)) || isGeneratedText(project.read(file))) return false;
    if (!isOwn(file)) return loaded!.has(file);
    const isStaleCopy = kind === 'repository' && BUILD_FOLDERS.includes(name.split('/')[0]!) && git.ignores(file);
    return isIncluded(name) && !isStaleCopy;
  };
  const isEditable = (file: string): boolean => {
    // A plugin edits in memory.
    if (starting.has(file) || kind === 'bundle' || modules.answers) return true;
    if (kind === 'output') return false;
    const isNamed = config.include && isInside(root, file) && isIncluded(project.relative(file));
    return isNamed || (isOwn(file) ? !git.ignores(file) : isInside(root, file) && project.importsOwnFolder(file));
  };
  const sources = graph.filter(isSearched);
  const editable = sources.filter(isEditable);
  const loadsAnyPath = (file: string): boolean =>
    modules.parsed(project, file).computed.some(({ prefix }) => !/^\.\.?\/|^node:/.test(prefix));
  return {
    graph,
    sources,
    editable,
    editableSet: new Set(editable),
    loadedByPath: new Set(graph.flatMap(file => modules.computedTargets(project, file))),
    loadersOfAnyPath: graph.filter(loadsAnyPath),
  };
}

/** Leaves out examples and scripts, unless the package runs them, they are wired already, or they are all it has. */
export function withoutSidelines(project: Project, all: string[]): string[] {
  const files = withoutBuiltCopies(project, all);
  const { root, config } = project;
  const sidelines = new Set(files.filter(file => isSideline(project.relative(file))));
  if (sidelines.size === 0) return files;
  const hasServer = files.some(file => !sidelines.has(file) && project.mentions(file, SERVER_WORD));
  if (!hasServer && !isWorkspaceRoot(root)) return files;
  const { bin, main, exports } = manifestIn(root);
  const run = [
    ...leavesOf([bin, main, exports]),
    scriptsIn(root).start,
    ...config.entries.map(({ file }) => file),
  ].join(' ');
  const folder = `/${path.basename(config.outDir ?? FOLDER_NAME)}/`;
  const isKept = (file: string): boolean =>
    run.includes(project.relative(file).replace(/\.\w+$/, '.')) ||
    project.specifiers(file).some(specifier => specifier.includes(folder));
  return files.filter(file => !sidelines.has(file) || isKept(file));
}

/** Leaves out what a build made, such as a bundle in `bin`, where the sources that it was made from are there too. */
function withoutBuiltCopies(project: Project, files: string[]): string[] {
  const outputs = Object.values(scriptsIn(project.root)).flatMap(outputsOf);
  const isOutput = outputs.length > 0 ? pathMatcher(outputs) : () => false;
  const isBuilt = (file: string): boolean =>
    !isTypeScript(file) && (isOutput(project.relative(file)) || SOURCE_MAP_COMMENT.test(project.read(file)));
  const written = files.filter(file => !isBuilt(file));
  if (written.length === files.length) return files;
  const importsLibrary = (file: string): boolean =>
    !isSideline(project.relative(file)) &&
    project.specifiers(file).some(name => adaptersOf(name).length > 0 || name.includes(`/${FOLDER_NAME}/`));
  return written.some(importsLibrary) ? written : files;
}

/** What a script tells a bundler to write. */
function outputsOf(script: string | undefined): string[] {
  const words = shellWords(script ?? '').flatMap(word => (typeof word === 'string' ? word.split('=') : []));
  const named = words.filter((_, index) => /^--out-?(file|dir)$/i.test(words[index - 1] ?? ''));
  return named.filter(output => path.posix.normalize(`${output}/`) !== './');
}
