// Guesses which entry would reach the schemas that the slices cannot. It names only one that can run as it is.
import path from 'node:path';
import { WRANGLER_CONFIGS } from '../../adapters/workerd.js';
import { hasNothingToCompile, type Registration } from '../../model/catalog.js';
import { type EntryAdvice, needsEntry } from '../../model/reasons.js';
import { readJsonFile } from '../../project/json-file.js';
import { relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { BUILD_FOLDERS } from '../../project/resolve.js';
import { readTextFile } from '../../project/text-file.js';
import { hasDependents } from '../../project/workspace.js';
import { entryLabel, type EntryRun } from './entries.js';

const STDIO = /new [\w.]*StdioServerTransport\b|\bserveStdio\)?\(|transportType: ['"]stdio['"]/;
const ASIDE = /(^|\/)(examples?|demos?|scripts|docs|evals?|bench\w*)\//;
const MAIN = /\b(index|main|cli|stdio)\.\w+$/;
/** A parameter list whose first parameter, if any, is optional. */
const NO_ARGUMENTS = String.raw`\(\s*(?:\)|\w+\?|(?:\w+|\{[^}]*\})(?::[^=,)]+)?\s*=[^>])`;
const EXPORTED: RegExp[] = [
  new RegExp(
    String.raw`export (?:async )?(?:function|const) ((?:create|build|make|get|new|setup)\w*Server)(?: = (?:async )?)?${NO_ARGUMENTS}`,
  ),
  /export (?:const|\{[^}]*\bas) (POST)\b/,
  /export const (\w+)[^=]*= (?:createMcpHandler|new McpServer)\(/,
  /export (default) (?:createMcpHandler\(|\{[^}]*\bfetch\b)/,
  /export (?:async )?(?:function|const) (register\w*Tools)(?: = (?:async )?)?\(\w+(?:: McpServer)?\)/,
];
const VARIABLE = '([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)';
const STOPS = String.raw`[^}]{0,400}?(?:\bthrow\b|process\.exit\()`;
/** The ways in which code insists on a variable. The last group of each is its name. */
const REQUIRED = [
  String.raw`if \(!(?:process\.)?env\.${VARIABLE}\b(?=${STOPS})`,
  String.raw`process\.env\.${VARIABLE}!(?!=)`,
  String.raw`\b${VARIABLE}: z\s*\.(?:string|url)\((?![^:]*?\.(?:optional|default|nullish)\()`,
  String.raw`\b(?:require|must|assert)\w*Env\w*\(['"]${VARIABLE}['"]\)`,
  String.raw`(?:const|let) (\w+)[^=\n]*= (?:[\w.]+ (?:\?\?|\|\|) )?(?:process\.)?env\.${VARIABLE};?\s(?=[^]{0,400}?if \([^)]*!\1\b${STOPS})`,
].map(source => new RegExp(source, 'g'));

type Guess = Omit<Extract<EntryAdvice, { code: 'name-an-entry' }>, 'code' | 'command'>;

/** Undefined where the slices found tools, and reached every registration that an entry could. */
export function adviseEntry(
  project: Project,
  registrations: Registration[],
  runs: EntryRun[],
  command: string,
): EntryAdvice | undefined {
  const counted = registrations.filter(registration => !hasNothingToCompile(registration));
  const hasTools = counted.some(({ kind }) => kind === 'tool' || kind === 'conversion');
  if (hasTools && !counted.some(({ unreached }) => unreached && needsEntry(unreached))) return undefined;
  const failed = runs.find(({ listFailure }) => listFailure !== undefined);
  if (failed) return { code: 'entry-list-failed', entry: entryLabel(failed.entry), message: failed.listFailure! };
  if (runs.length > 0) return { code: 'add-another-entry' };
  return { code: 'name-an-entry', command, ...guessEntry(project) };
}

function guessEntry(project: Project): Guess {
  const isScript = (file: string): boolean => project.read(file).startsWith('#!');
  const likelihood = (file: string): number => (isScript(file) ? 2 : 0) + (MAIN.test(file) ? 1 : 0);
  const sources = project.editable
    .filter(file => !ASIDE.test(project.relative(file)))
    .sort((a, b) => likelihood(b) - likelihood(a));
  const imported = new Set(sources.flatMap(file => project.imports(file)));
  // A library's top files are imported by other packages, and start nothing when they are run.
  const isLibrary = hasDependents(project.root);
  const tops = sources.filter(file => !imported.has(file) && (!isLibrary || isScript(file)));
  const programs = [...declaredPrograms(project), ...tops];
  for (const file of programs) {
    const texts = textsLoadedBy(project, file);
    if (!texts.some(text => STDIO.test(text))) continue;
    const args = texts.some(text => /['"]--stdio['"]/.test(text)) ? ['--stdio'] : [];
    return { entry: asTyped(project, file), variables: requiredBy(texts), args };
  }
  const worker = workerMain(project);
  const exported = findExport(project, sources);
  const [file, name] = exported ?? (worker ? [worker, 'default'] : []);
  return file
    ? { entry: `${asTyped(project, file)}#${name}`, variables: requiredBy(textsLoadedBy(project, file)) }
    : {};
}

/** A command that runs at a workspace's root takes its entries relative to that. */
function asTyped({ workspace, root }: Project, file: string): string {
  return relativePath(workspace ?? root, file);
}

/** A Worker's main file comes first, but an export that needs no request is likelier to get past authentication. */
function findExport(project: Project, sources: string[]): [file: string, name: string] | undefined {
  const worker = workerMain(project);
  for (const pattern of EXPORTED) {
    for (const file of worker ? [worker, ...sources] : sources) {
      const name = pattern.exec(project.read(file))?.[1];
      if (name) return [file, name];
    }
  }
  return undefined;
}

function declaredPrograms(project: Project): string[] {
  const { bin = {} } = readJsonFile(path.join(project.root, 'package.json'), 'package.json') ?? {};
  return (typeof bin === 'string' ? [bin] : Object.values(bin ?? {})).flatMap(
    name => sourceOf(project, String(name)) ?? [],
  );
}

function workerMain(project: Project): string | undefined {
  const text = WRANGLER_CONFIGS.map(name => readTextFile(path.join(project.root, name))?.text).find(Boolean);
  const main = /(?:^|[\s{,])"?main"?\s*[:=]\s*["']([^"']+)/.exec(text ?? '')?.[1];
  return main && sourceOf(project, main);
}

/** The source that a file of the package is, or is built from. */
function sourceOf(project: Project, name: string): string | undefined {
  const stemOf = (file: string): string => path.posix.normalize(file).replace(/\.[cm]?[jt]sx?$/, '');
  const stem = stemOf(name);
  const [folder, ...rest] = stem.split('/');
  const stems = [...BUILD_FOLDERS, 'lib'].includes(folder!) ? [`src/${rest.join('/')}`, rest.join('/'), stem] : [stem];
  return stems.map(wanted => project.editable.find(file => stemOf(project.relative(file)) === wanted)).find(Boolean);
}

function textsLoadedBy(project: Project, main: string): string[] {
  const known = new Set(project.graph);
  const files = new Set([main]);
  for (const file of files) for (const imported of project.imports(file)) if (known.has(imported)) files.add(imported);
  return [...files].map(file => project.read(file));
}

function requiredBy(texts: string[]): string[] {
  const names = texts.flatMap(text =>
    REQUIRED.flatMap(pattern => Array.from(text.matchAll(pattern), match => match.at(-1)!)),
  );
  return [...new Set(names)].sort();
}
