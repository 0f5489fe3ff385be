// Runs the pipeline on packages that depend on each other. Each is compiled on its own, into a folder of its own.
import path from 'node:path';
import { canNameEntry, type Registration } from '../model/catalog.js';
import type { Diagnostic } from '../model/diagnostics.js';
import type { RunOptions } from '../model/result.js';
import { loadConfig } from '../project/config.js';
import { packageFolders } from '../project/packages.js';
import type { Host, Project } from '../project/project.js';
import { hasDependents, inPackage } from '../project/workspace.js';
import { openProgram, outline } from './1-discover/index.js';
import { isNothingChecked } from './4-check/summary.js';
import type { AnalysisOptions } from './focus.js';
import { type Analyzed, type Compilation, PackageAnalyzer } from './index.js';
import { capsOfPackage, capsOfWorkspace } from './workspace-caps.js';

export interface AnalyzedPackage {
  /** With its role: a guest has the caps, `portable` and `onMiss` of its host. */
  project: Project;
  result: Analyzed;
}

export interface Compiled extends AnalyzedPackage {
  result: Compilation;
}

/** The project, knowing whether it is a host or a guest. The answer is the same wherever the command is run. */
export function withRole(project: Project): Project {
  const hosts = hostsOf(project);
  const [host] = hosts;
  if (!host) return project.draft({ takesGuests: hasDependents(project.root) });
  const { batch, portable, onMiss, arguments: args } = host.config;
  return project.draft({ hosts, config: { ...project.config, batch, portable, onMiss, arguments: args } });
}

/** Empty unless every server that the project reaches is built in another package. */
function hostsOf(project: Project): Host[] {
  if (project.sources.length === project.editable.length) return [];
  const { serverFiles } = outline(openProgram(project)).wiring;
  if (serverFiles.some(file => project.isEditable(file))) return [];
  const folderOf = packageFolders();
  const roots = new Set(serverFiles.map(file => folderOf(file) ?? project.root));
  if (roots.has(project.root)) return [];
  return [...roots].map(root => ({
    root,
    config: loadConfig(root),
    serverFiles: serverFiles.filter(file => folderOf(file) === root),
    takesGuests: hasDependents(root),
  }));
}

/** Compiles a package that may be a host or a guest. */
export async function compilePackage(
  project: Project,
  options: RunOptions,
  analyzer?: PackageAnalyzer,
): Promise<Compilation> {
  return compileInRole(withRole(project), options, analyzer);
}

/** For a project that `withRole` gave. */
export async function compileInRole(
  project: Project,
  options: RunOptions,
  analyzer = new PackageAnalyzer(),
): Promise<Compilation> {
  const result = await analyzer.compile(project, options);
  return withDiagnostics(result, capsOfPackage(project, result));
}

/** Analyzes a package that may be a host or a guest. */
export async function analyzePackage(
  opened: Project,
  options: AnalysisOptions,
  analyzer = new PackageAnalyzer(),
): Promise<AnalyzedPackage> {
  const project = withRole(opened);
  const result = await analyzer.analyze(project, options);
  return { project, result: withDiagnostics(result, capsOfPackage(project, result)) };
}

/** Analyzes each package, and keeps those that have a server or tools of their own. */
export async function analyzeProjects(projects: Project[], options: RunOptions = {}): Promise<AnalyzedPackage[]> {
  const all: AnalyzedPackage[] = [];
  for (const project of projects) all.push(await inPackage(project, () => analyzePackage(project, options)));
  return judgeTogether(all);
}

/** What can be decided only with every package of a workspace in sight. */
export function judgeTogether<Item extends AnalyzedPackage>(all: Item[]): Item[] {
  if (!all.some(({ project }) => project.workspace)) return all;
  // Where nothing was found, the advice of an app that can be run is all that there is to give.
  const isAllEmpty = all.every(({ result }) => isNothingChecked(result.catalog));
  const needed = all.filter(item => isNeeded(item, all) || (isAllEmpty && canNameEntry(item.result.catalog)));
  return (needed.length > 0 ? needed : all.slice(0, 1)).map(item => ({
    ...item,
    result: withDiagnostics(item.result, capsOfWorkspace(item, guestsOf(item, all))),
  }));
}

export function guestsOf({ project: host }: AnalyzedPackage, all: AnalyzedPackage[]): AnalyzedPackage[] {
  return all.filter(({ project }) => project.hosts?.some(({ root }) => root === host.root));
}

/** The same for a registration whichever package's run found it. */
function identityOf({ root }: Project, { site, kind, name, schemas, unreached }: Registration): string {
  const outcome = unreached?.code ?? schemas.map(({ json }) => json);
  return JSON.stringify([site && path.resolve(root, site), kind, name, outcome]);
}

/** The registrations of a guest that its hosts do not have by themselves. */
export function ownRegistrations(item: AnalyzedPackage, all: AnalyzedPackage[]): Registration[] {
  const hosts = all.filter(other => guestsOf(other, [item]).length > 0);
  const known = new Set(
    hosts.flatMap(({ project, result }) => result.catalog.registrations.map(one => identityOf(project, one))),
  );
  const isLocal = ({ location }: Registration): boolean =>
    item.project.isEditable(path.resolve(item.project.root, location.file));
  return item.result.catalog.registrations.filter(one => isLocal(one) || !known.has(identityOf(item.project, one)));
}

function isNeeded(item: AnalyzedPackage, all: AnalyzedPackage[]): boolean {
  const { project, result } = item;
  if (project.isConfigured) return true;
  if (project.hosts) return ownRegistrations(item, all).length > 0;
  const { wiring, sites } = result.facts;
  if (result.catalog.registrations.length === 0) {
    const hasServer = wiring.serverFiles.some(file => project.isEditable(file));
    const guests = guestsOf(item, all);
    return hasServer && (guests.length === 0 || guests.some(guest => isNeeded(guest, all)));
  }
  // A library of tools is compiled into each package that registers them.
  const readers = all.filter(other => other !== item && other.project.sources.some(file => project.isEditable(file)));
  const isReadElsewhere = (file: string): boolean => readers.some(other => other.project.sources.includes(file));
  return wiring.files.length > 0 || readers.length === 0 || !sites.every(({ file }) => isReadElsewhere(file));
}

function withDiagnostics<Result extends Analyzed>(result: Result, diagnostics: Diagnostic[]): Result {
  const count = (level: string): number => diagnostics.filter(({ severity }) => severity === level).length;
  return { ...result, diagnostics, summary: { ...result.summary, errors: count('error'), warnings: count('warning') } };
}
