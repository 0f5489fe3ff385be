// What may start a project's server, the likeliest first. Only running one shows whether it does.
import path from 'node:path';
import { parse as shellWords } from 'shell-quote';
import { parse as parseToml } from 'smol-toml';
import { TRANSPORT_EXPORTS, TRANSPORT_OPTION } from '../../../adapters/transports.js';
import { WRANGLER_CONFIGS } from '../../../adapters/workerd.js';
import { isJsonObject } from '../../../model/json.js';
import type { Entry } from '../../../project/config.js';
import { readJsonFile } from '../../../project/json-file.js';
import { leavesOf, manifestIn, scriptsIn } from '../../../project/manifests.js';
import { isFile, isSourceFile } from '../../../project/paths.js';
import type { Project } from '../../../project/project.js';
import { BUILD_FOLDERS } from '../../../project/resolve.js';
import { readTextFile } from '../../../project/text-file.js';
import { hasDependents } from '../../../project/workspace.js';
import { likeliestExport } from './exported.js';

const STDIO_EXPORT = new RegExp(
  [...TRANSPORT_EXPORTS].flatMap(([name, kind]) => (kind === 'stdio' ? [name] : [])).join('|'),
);
const ASIDE = /(^|\/)(examples?|demos?|scripts|docs|evals?|bench\w*)\//;
const MAIN = /\b(index|main|cli|stdio)\.\w+$/;

export interface Candidates {
  /** What package.json names, each from source and then as built. */
  declared: Entry[];
  /** Programs that show a stdio transport, whether package.json names them or not. */
  stdio: Entry[];
  exported: Entry[];
}

export function candidatesIn(project: Project): Candidates {
  const isScript = (file: string): boolean => project.read(file).startsWith('#!');
  const likelihood = (file: string): number => (isScript(file) ? 2 : 0) + (MAIN.test(file) ? 1 : 0);
  const sources = project.editable
    .filter(file => !ASIDE.test(project.relative(file)))
    .sort((a, b) => likelihood(b) - likelihood(a));
  const imported = new Set(sources.flatMap(file => project.imports(file)));
  // A library's top files are imported by other packages, and start nothing when they are run.
  const isLibrary = hasDependents(project.root);
  const tops = sources.filter(file => !imported.has(file) && (!isLibrary || isScript(file)));
  const declared = declaredPrograms(project, isLibrary);
  const programs = [...declared, ...tops.map(file => entryFor(project, file))];
  return {
    declared,
    stdio: programs.filter(({ file }) => showsStdio(project, path.resolve(project.root, file))),
    exported: exportedServer(project, sources),
  };
}

function entryFor(project: Project, file: string, rest: Partial<Entry> = {}): Entry {
  return { file: project.relative(file), args: [], env: {}, ...rest };
}

function declaredPrograms(project: Project, isLibrary: boolean): Entry[] {
  const { name, bin, main } = manifestIn(project.root);
  const bins = isJsonObject(bin) ? bin : {};
  const ownBin = bins[path.posix.basename(String(name))];
  const mcpBins = Object.keys(bins).flatMap(key => (key.includes('mcp') ? leavesOf(bins[key]) : []));
  const { start, mcp, dev } = scriptsIn(project.root);
  const commands = [
    ...leavesOf([ownBin, mcpBins, bin]).map(file => [file]),
    ...[mcp, start, dev].map(programOfScript),
    ...(isLibrary ? [] : leavesOf(main).map(file => [file])),
  ];
  return commands.flatMap(([file, ...args]) => {
    if (file === undefined) return [];
    const built = path.resolve(project.root, file);
    const forms = new Set([sourceOf(project, file) ?? built, built]);
    return [...forms].filter(isFile).map(form => entryFor(project, form, { args }));
  });
}

/** The last script file that a command line runs, with the words after it. */
function programOfScript(script = ''): string[] {
  const commands: string[][] = [[]];
  for (const word of shellWords(script, {})) {
    if (typeof word === 'string') commands.at(-1)!.push(word);
    else commands.push([]);
  }
  const words = commands.findLast(command => command.some(isSourceFile)) ?? [];
  return words.slice(words.findLastIndex(isSourceFile));
}

/** A Worker's main file comes first, but an export that needs no request is likelier to get past authentication. */
function exportedServer(project: Project, sources: string[]): Entry[] {
  const worker = workerMain(project);
  const found =
    likeliestExport(project, worker ? [worker, ...sources] : sources) ?? (worker && { file: worker, name: 'default' });
  return found ? [entryFor(project, found.file, { export: found.name })] : [];
}

function workerMain(project: Project): string | undefined {
  const name = WRANGLER_CONFIGS.find(config => isFile(path.join(project.root, config)));
  if (!name) return undefined;
  const file = path.join(project.root, name);
  try {
    const { main } = name.endsWith('.toml') ? parseToml(readTextFile(file)!.text) : readJsonFile(file, name)!;
    return typeof main === 'string' ? sourceOf(project, main) : undefined;
  } catch {
    // It is wrangler's to report.
    return undefined;
  }
}

/** The source that a file of the package is, or is built from. */
function sourceOf(project: Project, name: string): string | undefined {
  const stemOf = (file: string): string => path.posix.normalize(file).replace(/\.[cm]?[jt]sx?$/, '');
  const stem = stemOf(name);
  const [folder, ...rest] = stem.split('/');
  const stems = [...BUILD_FOLDERS, 'lib'].includes(folder!) ? [`src/${rest.join('/')}`, rest.join('/'), stem] : [stem];
  return stems.map(wanted => project.editable.find(file => stemOf(project.relative(file)) === wanted)).find(Boolean);
}

function showsStdio(project: Project, main: string): boolean {
  const known = new Set(project.graph);
  if (!known.has(main)) return false;
  const files = new Set([main]);
  for (const file of files) for (const imported of project.imports(file)) if (known.has(imported)) files.add(imported);
  const choosesStdio = (file: string): boolean =>
    project.mentions(file, new RegExp(TRANSPORT_OPTION)) && project.mentions(file, /\bstdio\b/);
  return [...files].some(file => project.mentions(file, STDIO_EXPORT) || choosesStdio(file));
}
